//! Whether `$WORD` is a variable. Gemini CLI reads it as one and Claude Desktop does not, and their files look alike.
//! A dollar sign is also at home in a password (`P@$SW0RD`) and in a URL (`?$filter=`).

use super::placeholder::{Placeholder, PlaceholderForm, is_in_capitals};

#[derive(Debug, PartialEq)]
pub enum Reading {
    Variable,
    Text,
    /// It can be neither sent, in case it is a variable, nor named, in case it is a password.
    Unclear,
}

const NAME_ENDINGS: [&str; 14] = [
    "DIR", "HOME", "HOST", "KEY", "PASS", "PASSWORD", "PAT", "PATH", "PORT", "PWD", "SECRET",
    "TOKEN", "URL", "USER",
];

/// `before` and `after` are the text around the placeholder.
pub fn reading(before: &str, placeholder: &Placeholder, after: &str, is_supplied: bool) -> Reading {
    let name = placeholder.name;
    let is_percent_form = placeholder.form == PlaceholderForm::Percent;
    let is_glued = before.ends_with(|last: char| last.is_ascii_alphanumeric());
    let schemes = ["Bearer ", "bearer ", "Basic ", "Token ", "token "];
    let follows_scheme = schemes.iter().any(|scheme| before.ends_with(scheme));
    let starts_value = before.is_empty() || before.ends_with(['=', ';']) || follows_scheme;
    if before.ends_with('$') || is_percent_form && !starts_value {
        return Reading::Text;
    }
    if is_percent_form && after.starts_with('\\') {
        return Reading::Variable;
    }
    if is_supplied && (is_in_capitals(name) || !is_glued) {
        return Reading::Variable;
    }
    if after.is_empty() && follows_scheme {
        return Reading::Variable;
    }
    let begins_apart =
        before.is_empty() || before.ends_with([' ', '=', ':', '/', ',', ';', '"', '\'']);
    let ends_apart = after.is_empty()
        || after.starts_with([' ', ':', '/', '\\', '@', '&', ',', ';', '.', '"', '\'']);
    if !is_in_capitals(name) || !begins_apart || !ends_apart {
        return Reading::Text;
    }
    let has_digit = name.contains(|character: char| character.is_ascii_digit());
    let has_usual_ending = NAME_ENDINGS.iter().any(|ending| name.ends_with(ending));
    match (
        has_usual_ending,
        has_digit,
        name.contains('_') || is_percent_form,
    ) {
        (true, ..) | (_, false, true) => Reading::Variable,
        (_, true, false) => Reading::Text,
        _ => Reading::Unclear,
    }
}
