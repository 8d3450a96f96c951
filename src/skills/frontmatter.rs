//! The frontmatter that a user approved in the entry must be the one that the model gets in `SKILL.md`.

use crate::js::{JsString, JsValue, Payload};
use crate::yaml::{self, Yaml};
use wasm_bindgen::prelude::wasm_bindgen;

/// How much of the start of a file is searched for it.
const MAX_LENGTH: u32 = 128 * 1024;

#[wasm_bindgen]
extern "C" {
    /// It reads YAML's `+1`, `.5`, `0x1F` and `0o7` too.
    #[wasm_bindgen(js_name = Number)]
    fn to_number(text: &str) -> f64;
}

pub fn has_frontmatter(file: &JsString, promised_json: &str) -> bool {
    let start = String::from(file.slice(0, MAX_LENGTH));
    let written = between_fences(&start).and_then(|text| yaml::parse(text).ok());
    match (written, Payload::parse(&promised_json.into())) {
        (Some(written), Ok(promised)) => is_same(&written, &promised),
        _ => false,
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

fn is_same(written: &Yaml, promised: &Payload) -> bool {
    match written {
        _ if promised.is_null() => written.is_null(),
        Yaml::Plain(text) => may_mean(text, promised),
        // Whether a block at the very end keeps its line break depends on where a server cut the frontmatter out.
        Yaml::Text(text) => promised
            .as_string()
            .is_some_and(|other| *text == other || text.strip_suffix('\n') == Some(&other)),
        Yaml::List(items) => {
            let others = promised.items();
            promised.is_array()
                && items.len() == others.len()
                && items
                    .iter()
                    .zip(others)
                    .all(|(item, other)| is_same(item, &other))
        }
        Yaml::Map(members) => {
            let promised_for = |key| promised.get_key(&JsValue::from_str(key));
            promised.is_record()
                && members.len() == promised.keys().len()
                && members
                    .iter()
                    .all(|(key, value)| is_same(value, &promised_for(key)))
        }
    }
}

/// Versions of YAML disagree on what `yes` or `1.0` is, so a bare scalar may be its own text or what either makes of it.
fn may_mean(text: &str, promised: &Payload) -> bool {
    let is_any = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    match (promised.as_bool(), promised.number()) {
        (Some(true), _) => is_any(["true", "yes", "on"]),
        (Some(false), _) => is_any(["false", "no", "off"]),
        (_, Some(number)) => !text.trim().is_empty() && to_number(text) == number,
        _ => promised.as_string().is_some_and(|other| other == text),
    }
}
