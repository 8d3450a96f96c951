//! The ways to write a placeholder.

use crate::config::app::App;
use crate::config::shell::is_in_identifier;

const MAX_NAME_BYTES: usize = 256;

#[derive(Debug, PartialEq)]
pub struct Placeholder<'a> {
    /// Its length in the text.
    pub length: usize,
    /// With its prefix, as in `env:NAME`.
    pub name: &'a str,
    pub default: Option<&'a str>,
    pub form: PlaceholderForm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlaceholderForm {
    /// It can be nothing but a placeholder.
    Marked,
    /// `$NAME`, which may as well be part of a password.
    Dollar,
    /// Windows' `%NAME%`, which may too.
    Percent,
}

impl<'a> Placeholder<'a> {
    /// The placeholder that `text` begins with.
    pub fn at_start_of(text: &'a str, app: App) -> Option<Self> {
        if text.starts_with("${{") {
            Self::between(text, "${{", "}}")
        } else if text.starts_with("${") {
            Self::braced(text)
        } else if text.starts_with("{env:") || text.starts_with("{file:") {
            Self::between(text, "{", "}")
        } else if app == App::LibreChat && text.starts_with("{{") {
            Self::between(text, "{{", "}}").filter(|found| is_identifier(found.name))
        } else if let Some(name) = text.strip_prefix("$env:") {
            // PowerShell. With anything after it, it is more likely part of a script.
            is_identifier(name).then_some(Self::plain(text.len(), name))
        } else if app.has_bare_variables() {
            Self::bare(text)
        } else {
            None
        }
    }

    /// The name that a user would supply it under.
    pub fn short_name(&self) -> &'a str {
        let prefixes = ["env:", "input:", "localEnv:", "secrets.", "inputs."];
        let short = prefixes
            .iter()
            .find_map(|prefix| self.name.strip_prefix(prefix));
        short.unwrap_or(self.name)
    }

    fn plain(length: usize, name: &'a str) -> Self {
        Self {
            length,
            name,
            default: None,
            form: PlaceholderForm::Marked,
        }
    }

    fn between(text: &'a str, open: &str, close: &str) -> Option<Self> {
        let inside = text.strip_prefix(open)?;
        let (name, rest) = inside.split_at(inside.find(|character| !is_in_name(character))?);
        let length = open.len() + name.len() + close.len();
        let found = Self::plain(length, name.trim());
        (rest.starts_with(close) && is_name(found.name)).then_some(found)
    }

    fn braced(text: &'a str) -> Option<Self> {
        let length = closing_brace(text)? + 1;
        let (name, default) = split_default(text.get(2..length - 1)?);
        is_name(name).then_some(Self {
            default,
            ..Self::plain(length, name)
        })
    }

    fn bare(text: &'a str) -> Option<Self> {
        let (sign, rest) = text.split_at_checked(1)?;
        let after = rest.trim_start_matches(is_in_identifier);
        let name = rest.strip_suffix(after)?;
        // In a URL, `%` starts an escape.
        let is_closed = matches!(after.as_bytes(), [b'%'] | [b'%', b'\\' | b'/' | b';', ..]);
        let (form, length) = match sign {
            "$" => (PlaceholderForm::Dollar, name.len() + 1),
            "%" if is_closed => (PlaceholderForm::Percent, name.len() + 2),
            _ => return None,
        };
        is_identifier(name).then_some(Self {
            form,
            ..Self::plain(length, name)
        })
    }
}

/// A default may hold placeholders, but theirs may not.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, sign) in text.match_indices(['$', '}']) {
        if sign == "}" {
            depth -= 1;
        } else if text.get(at..at + 2) == Some("${") {
            depth += 1;
        }
        match depth {
            0 => return Some(at),
            3 => return None,
            _ => {}
        }
    }
    None
}

/// `${NAME:-default}`, and its relatives from shells and frameworks, whose default is often a real key.
fn split_default(inside: &str) -> (&str, Option<&str>) {
    if let Some((name, default)) = inside.split_once(":-").or(inside.split_once(":=")) {
        return (name, Some(default));
    }
    if let Some((name, _complaint)) = inside.split_once(":?") {
        return (name, None);
    }
    match inside.split_once(':') {
        Some((name, default)) if is_in_capitals(name) && name != "ENV" => (name, Some(default)),
        _ => (inside, None),
    }
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || !character.is_ascii() || "_-.:/\\~ ()".contains(character)
}

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len()) && name.chars().all(is_in_name)
}

fn is_identifier(name: &str) -> bool {
    let starts_well = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    starts_well && is_name(name) && name.chars().all(is_in_identifier)
}

pub fn is_in_capitals(name: &str) -> bool {
    let is_capital = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
    name.len() > 1
        && name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.bytes().all(is_capital)
}
