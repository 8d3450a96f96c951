//! TOML, as JSON in which a number is a string of its digits.

use super::position::syntax_error;
use crate::config::output::Problem;
use serde::{Serialize, Serializer};
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

const TITLE: &str = "Invalid TOML";

// The parser builds the whole tree, at over 700 bytes for a table, and drops it by recursion.
const MAX_BYTES: usize = 512 * 1024;
const MAX_TABLES: usize = 20_000;
const MAX_DEPTH: usize = 64;

pub fn to_json(text: &str) -> Result<String, Problem> {
    if text.len() > MAX_BYTES {
        return Err(Problem::of_file(
            "This text is over 512 kB, too long for a config file in TOML.",
        ));
    }
    check_nesting(text)?;
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        syntax_error(TITLE, text, offset, error.message())
    })?;
    let document = DeValue::Table(table.into_inner());
    serde_json::to_string(&TomlAsJson(&document)).map_err(|_| Problem::of_file(TITLE))
}

/// The parser limits brackets and dotted keys each by itself, but the two multiply.
fn check_nesting(text: &str) -> Result<(), Problem> {
    let mut depths_of_brackets = Vec::new();
    let (mut depth, mut tables) = (0, 0);
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => (depth, tables) = (depth + 1, tables + 1),
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                (depth, tables) = (depth + 1, tables + 1);
                depths_of_brackets.push(depth);
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => {
                depth = depths_of_brackets.pop().map_or(0, |inside| inside - 1);
            }
            TokenKind::Comma => depth = depths_of_brackets.last().copied().unwrap_or(0),
            TokenKind::Newline if depths_of_brackets.is_empty() => depth = 0,
            _ => {}
        }
        let refuse = |cause| Err(syntax_error(TITLE, text, token.span().start(), cause));
        if depth > MAX_DEPTH {
            return refuse("it nests past a depth of 64");
        }
        if tables > MAX_TABLES {
            return refuse("it has over 20,000 tables and lists");
        }
    }
    Ok(())
}

struct TomlAsJson<'a>(&'a DeValue<'a>);

impl Serialize for TomlAsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            DeValue::String(text) => serializer.serialize_str(text),
            DeValue::Integer(integer) if integer.radix() == 10 => {
                serializer.serialize_str(integer.as_str())
            }
            DeValue::Float(float) => serializer.serialize_str(float.as_str()),
            DeValue::Boolean(flag) => serializer.serialize_bool(*flag),
            DeValue::Array(items) => {
                serializer.collect_seq(items.iter().map(|item| TomlAsJson(item.get_ref())))
            }
            DeValue::Table(table) => {
                // The parser sorts keys by name, and users expect the file's order.
                let mut members: Vec<_> = table.iter().collect();
                members.sort_unstable_by_key(|(key, _)| key.span().start);
                let members = members.into_iter();
                serializer.collect_map(
                    members.map(|(key, value)| (key.get_ref(), TomlAsJson(value.get_ref()))),
                )
            }
            // No setting is a date or a hexadecimal number: whichever holds one is reported as not being text.
            DeValue::Integer(_) | DeValue::Datetime(_) => serializer.collect_seq([[(); 0]]),
        }
    }
}
