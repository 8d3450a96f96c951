//! JSON with comments and trailing commas, which is what the apps accept. Guessing at a missing comma or quote could
//! change a command line.

use super::position::syntax_error;
use super::tidy::is_invisible;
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
    if Json::parse(&json).is_ok() {
        return Ok(json);
    }
    json = with_plain_spaces(&json);
    // A trailing comma shows only now, if one of those spaces followed it.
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
            before
                .trim_end_matches(|letter: char| letter.is_ascii_alphabetic())
                .len(),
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

/// A web page indents with no-break spaces. Outside strings they can mean nothing else.
fn with_plain_spaces(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    for (character, is_in_string) in characters(json) {
        if is_invisible(character) && !is_in_string {
            (0..character.len_utf8()).for_each(|_| plain.push(' '));
        } else {
            plain.push(character);
        }
    }
    plain
}

fn open_brackets(json: &str) -> usize {
    characters(json).fold(0, |depth, character| match character {
        ('{' | '[', false) => depth + 1,
        ('}' | ']', false) => depth.saturating_sub(1),
        _ => depth,
    })
}

/// Each character, and whether it is in a string.
fn characters(json: &str) -> impl Iterator<Item = (char, bool)> {
    let (mut is_in_string, mut is_escaped) = (false, false);
    json.chars().map(move |character| {
        is_in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        (character, is_in_string)
    })
}
