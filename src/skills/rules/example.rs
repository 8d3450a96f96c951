//! An entry for tests.

use super::entry::{Skill, WrittenFile, WrittenResources, WrittenSkill};
use super::integrity::Measure;
use serde_json::{Value, json};

pub const ROOT: &str = "skill://acme/refunds";

pub fn file(path: &str, content: &str) -> Value {
    let mut measure = Measure::default();
    measure.add(content.as_bytes());
    json!({ "uri": format!("{ROOT}/{path}"), "digest": measure.digest(), "size": content.len() })
}

pub fn entry() -> Value {
    json!({
        "uri": format!("{ROOT}/SKILL.md"),
        "frontmatter": { "name": "refunds", "description": "Pays back" },
        "resources": [file("SKILL.md", "a"), file("forms/eu%20form.md", "b"), file("forms/old/us.md", "c")],
    })
}

pub fn skill(entry: &Value) -> Skill {
    Skill::new(written(entry)).unwrap()
}

pub fn written(entry: &Value) -> WrittenSkill {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_string();
    let file = |file: &Value| WrittenFile {
        uri: text(&file["uri"]),
        digest: text(&file["digest"]),
        size: file["size"].as_f64(),
    };
    WrittenSkill {
        uri: text(&entry["uri"]),
        name: text(&entry["frontmatter"]["name"]),
        description: text(&entry["frontmatter"]["description"]),
        frontmatter_json: entry["frontmatter"].to_string(),
        resources: match &entry["resources"] {
            Value::Array(files) => WrittenResources::Files(files.iter().map(file).collect()),
            other if other == "dynamic" => WrittenResources::Dynamic,
            _ => WrittenResources::Other,
        },
    }
}
