//! Problems that point into the text.

use super::tidy::is_invisible;
use crate::config::output::Problem;

pub fn problem_at(title: &str, text: &str, offset: usize, cause: &str) -> Problem {
    let (before, _) = text.split_at(text.floor_char_boundary(offset));
    let line = before.bytes().filter(|byte| *byte == b'\n').count() + 1;
    let (_, start_of_line) = before.rsplit_once('\n').unwrap_or(("", before));
    Problem::at(title, line, start_of_line.chars().count() + 1, cause)
}

pub fn syntax_error(title: &str, text: &str, offset: usize, cause: &str) -> Problem {
    let (_, rest) = text.split_at(text.floor_char_boundary(offset));
    problem_at(
        title,
        text,
        offset,
        &format!("{cause}.{}", hint(rest, cause)),
    )
}

/// `rest` is the text from the error on.
pub fn hint(rest: &str, cause: &str) -> &'static str {
    let before_quote = rest.split(['"', '\n']).next().unwrap_or_default();
    if before_quote.contains(['“', '”', '‘', '’']) {
        " Replace the curly quotes with straight ones."
    } else if rest.starts_with('\'') {
        " Use double quotes."
    } else if ["escape", "unicode", "hex"]
        .iter()
        .any(|word| cause.contains(word))
    {
        " In a Windows path, write each backslash twice."
    } else if rest.starts_with('\t') {
        " There is a tab here. Use spaces."
    } else if cause.contains("cannot start") {
        " Put the value between quotes."
    } else if rest.starts_with(is_invisible) {
        " There is an invisible character here: delete it."
    } else if cause == "trailing characters" {
        " Paste one config at a time, with nothing after it."
    } else {
        ""
    }
}
