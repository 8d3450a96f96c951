//! JSON with comments and trailing commas, which is what the apps accept. Guessing at a missing comma or quote could
//! change a command line.

use super::position::syntax_error;
use crate::config::json::Json;
use crate::config::output::Problem;

const TITLE: &str = "Invalid JSON";

/// Each byte of the result is where it was in `text`, but for the brace that is put before bare members.
pub fn to_json(text: &str, add_braces: bool) -> Result<String, Problem> {
    let mut json = match add_braces {
        true => ["{", text, "\n}"].concat(),
        false => text.into(),
    };
    // It stops at a slash that begins no comment, which the check below then reports.
    let _ = json_strip_comments::strip(&mut json);
    let Err(error) = Json::parse(&json) else {
        return Ok(json);
    };
    let (offset, cause) = explain(&json, &error);
    Err(syntax_error(
        TITLE,
        text,
        offset.saturating_sub(add_braces.into()),
        &cause,
    ))
}

/// serde_json says where it gave up. This says where the text needs changing.
fn explain(json: &str, error: &serde_json::Error) -> (usize, String) {
    if error.is_eof() {
        let cause = format!(
            "the text ends too early, at a depth of {}",
            open_brackets(json)
        );
        return (json.trim_end().len(), cause);
    }
    let earlier_lines = json
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let line_start: usize = earlier_lines.map(str::len).sum();
    let offset = json.floor_char_boundary((line_start + error.column()).saturating_sub(1));
    let (before, rest) = json.split_at(offset);

    let message = error.to_string();
    let (cause, _) = message.rsplit_once(" at line ").unwrap_or_default();
    let (offset, cause) = match cause {
        "expected ident" => (
            before.trim_end_matches(char::is_alphabetic).len(),
            "text needs quotes",
        ),
        "invalid escape" => (before.rfind('\\').unwrap_or(offset), cause),
        "expected `,` or `}`" | "expected `,` or `]`" if rest.starts_with(['"', '{']) => {
            (before.trim_end().len(), "expected a comma")
        }
        _ => (offset, cause),
    };
    (offset, cause.into())
}

fn open_brackets(json: &str) -> usize {
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    depth
}
