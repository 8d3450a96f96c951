//! The frontmatter that a user approved in the entry must be the one that the model gets in `SKILL.md`.

use super::integrity::Discrepancy;
use crate::yaml::{self, Yaml};
use serde_json::{Map, Value};
use std::rc::Rc;

/// How much of the start of a file is searched for it.
pub const MAX_FRONTMATTER_LENGTH: u32 = 128 * 1024;

pub fn check_frontmatter(
    start_of_file: &str,
    promised: &Map<String, Value>,
) -> Result<(), Discrepancy> {
    let written = between_fences(start_of_file).and_then(|text| yaml::parse(text).ok());
    match written.as_deref() {
        Some(Yaml::Map(members)) if has_same_members(members, promised) => Ok(()),
        _ => Err(Discrepancy::Frontmatter),
    }
}

fn between_fences(file: &str) -> Option<&str> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let (first, rest) = file.trim_start_matches('\u{FEFF}').split_once('\n')?;
    let lines = rest
        .split_inclusive('\n')
        .take_while(|line| !is_fence(line));
    let (inside, from_fence) = rest.split_at(lines.map(str::len).sum());
    (is_fence(first) && !from_fence.is_empty()).then_some(inside)
}

fn has_same_members(written: &[(String, Rc<Yaml>)], promised: &Map<String, Value>) -> bool {
    let is_promised = |(key, value): &(String, Rc<Yaml>)| {
        promised.get(key).is_some_and(|other| is_same(value, other))
    };
    written.len() == promised.len() && written.iter().all(is_promised)
}

/// Versions of YAML disagree on what `yes` or `1.0` is, so a bare scalar may be its own text or what either makes of it.
fn is_same(written: &Yaml, promised: &Value) -> bool {
    match (written, promised) {
        (_, Value::Null) => written.is_null(),
        (Yaml::Plain(text), Value::String(other)) => text == other,
        // Whether a block at the very end keeps its line break depends on where a server cut the frontmatter out.
        (Yaml::Text(text), Value::String(other)) => {
            text == other || text.strip_suffix('\n') == Some(other)
        }
        (Yaml::Plain(text), Value::Bool(flag)) => {
            let words = if *flag {
                ["true", "yes", "on"]
            } else {
                ["false", "no", "off"]
            };
            words.iter().any(|word| word.eq_ignore_ascii_case(text))
        }
        (Yaml::Plain(text), Value::Number(number)) => match (as_number(text), number.as_f64()) {
            // The two were parsed from different digits, and may differ in the last bit.
            (Some(left), Some(right)) => (left - right).abs() <= right.abs() * 2.0 * f64::EPSILON,
            _ => false,
        },
        (Yaml::List(items), Value::Array(others)) => {
            items.len() == others.len()
                && items
                    .iter()
                    .zip(others)
                    .all(|(item, other)| is_same(item, other))
        }
        (Yaml::Map(members), Value::Object(others)) => has_same_members(members, others),
        _ => false,
    }
}

fn as_number(text: &str) -> Option<f64> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return u64::from_str_radix(digits, radix)
                .ok()
                .map(|number| number as f64);
        }
    }
    // Spelt as JSON, since the standard library's reader of floats would add 10 kB.
    let sign = if text.starts_with('-') { "-" } else { "" };
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let significant = digits.trim_start_matches('0');
    let zero = if significant.starts_with(|first: char| first.is_ascii_digit()) {
        ""
    } else {
        "0"
    };
    let json = [sign, zero, significant.trim_end_matches('.')].concat();
    serde_json::from_str(&json)
        .ok()
        .filter(|_| digits.contains(|digit: char| digit.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn agrees(file: &str, promised: Value) -> bool {
        check_frontmatter(file, promised.as_object().unwrap()).is_ok()
    }

    #[test]
    fn each_kind_of_value_is_compared() {
        for (written, same, other) in [
            ("1.0", json!(1), json!(2)),
            ("+007", json!(7), json!("7")),
            (".5", json!(0.5), json!(5)),
            ("0x1F", json!(31), json!(0)),
            (".", json!("."), json!(0)),
            ("'1'", json!("1"), json!(1)),
            ("True", json!(true), json!(false)),
            ("no", json!("no"), json!(true)),
            ("", Value::Null, json!("a")),
            (">\n  a\n  b", json!("a b\n"), json!("a\nb\n")),
            (
                "[a, {b: 1}]",
                json!(["a", { "b": 1 }]),
                json!(["a", { "b": 1, "c": 2 }]),
            ),
        ] {
            let file = format!("---\nkey: {written}\n---\nBody");
            assert!(agrees(&file, json!({ "key": same })), "{written}");
            assert!(!agrees(&file, json!({ "key": other })), "{written}");
        }
    }

    #[test]
    fn a_file_saved_on_windows_agrees() {
        assert!(agrees(
            "\u{FEFF}--- \r\na: |\r\n  b\r\n  ---\r\n---",
            json!({ "a": "b\n---\n" })
        ));
    }

    #[test]
    fn nothing_can_be_added_repeated_or_left_open() {
        for file in [
            "---\na: 1\nallowed-tools: Bash\n---\n",
            "---\na: 2\na: 1\n---\n",
            "---\na: 1\n",
            "\n---\na: 1\n---\n",
            "---\n---\n",
        ] {
            assert!(!agrees(file, json!({ "a": 1 })), "{file}");
        }
    }
}
