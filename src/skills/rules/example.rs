//! An entry for tests.

use super::entry::Skill;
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
    Skill::parse(&entry.to_string()).unwrap()
}
