//! YAML, as JSON in which every scalar but null is a string, as it was written.

use super::position::hint;
use crate::config::output::Problem;
use crate::yaml::{self, Yaml};
use serde::{Serialize, Serializer};

const TITLE: &str = "Invalid YAML";

pub fn to_json(text: &str) -> Result<String, Problem> {
    if text.len() > yaml::MAX_BYTES {
        return Err(Problem::of_file(
            "This text is over 256 kB, too long for a config file in YAML.",
        ));
    }
    check_pasted_characters(text)?;
    // The parser refuses a tab on a line that is otherwise empty, and the apps do not.
    let lines = text
        .lines()
        .map(|line| if line.trim().is_empty() { "" } else { line });
    let document = yaml::parse(&lines.collect::<Vec<_>>().join("\n")).map_err(|error| {
        let line = text.lines().nth(error.line - 1).unwrap_or_default();
        let rest: String = line.chars().skip(error.column - 1).collect();
        let cause = format!("{}.{}", error.cause, hint(&rest, error.cause));
        Problem::at(TITLE, error.line, error.column, &cause)
    })?;
    serde_json::to_string(&YamlAsJson(&document)).map_err(|_| Problem::of_file(TITLE))
}

/// To YAML, a no-break space from a web page is part of a key, which would move `enabled: false` out of its entry.
fn check_pasted_characters(text: &str) -> Result<(), Problem> {
    for (index, line) in text.lines().enumerate() {
        let content = line.trim_start_matches([' ', '-']);
        let after_key = content.trim_start_matches(|character| !" :\"'#".contains(character));
        let mut places = [Some(content), after_key.strip_prefix(':')]
            .into_iter()
            .flatten();
        if let Some(rest) = places.find(|rest| rest.starts_with('\u{A0}')) {
            let column = line.chars().count() - rest.chars().count() + 1;
            let cause = "there is a no-break space here. Replace it with a plain one.";
            return Err(Problem::at(TITLE, index + 1, column, cause));
        }
    }
    Ok(())
}

/// YAML takes them for part of the text, so a rule against `“erase”` would match no tool.
fn without_curly_quotes(text: &str) -> &str {
    let between = |(open, close): (&str, &str)| text.strip_prefix(open)?.strip_suffix(close);
    [("“", "”"), ("‘", "’")]
        .into_iter()
        .find_map(between)
        .unwrap_or(text)
}

struct YamlAsJson<'a>(&'a Yaml);

impl Serialize for YamlAsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            value if value.is_null() => serializer.serialize_unit(),
            Yaml::Plain(text) => serializer.serialize_str(without_curly_quotes(text)),
            Yaml::Text(text) => serializer.serialize_str(text),
            Yaml::List(items) => serializer.collect_seq(items.iter().map(|item| YamlAsJson(item))),
            Yaml::Map(members) => serializer.collect_map(
                members
                    .iter()
                    .map(|(key, value)| (without_curly_quotes(key), YamlAsJson(value))),
            ),
        }
    }
}
