//! From text to a JS value. Numbers are kept as written, so that a long id in `env` loses no digit.

use super::Checked;
use super::variables::Dialect;
use crate::js::strings::Strings;
use crate::js::{JsValue, Json};
use crate::{array, object, text};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use std::collections::BinaryHeap;
use toml::de::{DeTable, DeValue};

/// What the apps themselves accept. Guessing at a missing comma or quote could change a command line.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

const MAX_REPEATS_REPORTED: u32 = 20;

/// The error is a problem for the user.
pub fn read(text: &JsValue, problems: &JsValue) -> Checked<(JsValue, Dialect)> {
    if text.includes(&"\0") {
        return Err(
            object! { "message" => "This file seems to be UTF-16, or not text at all. Save it as UTF-8." },
        );
    }
    // Each of these leaves the lines where they were. A Markdown fence comes along with text from a README.
    let text = text.replaced(r"^\uFEFF+", &"").replaced(r"\r\n?", &"\n");
    let text = if text.matches(r"^\s*```") {
        text.replaced("```\\w*(?= *(\n|$))", &"")
    } else {
        text
    };
    if text.matches(r"^\s*https?://") {
        let entries = array![];
        text.capture_all(r"\S+")
            .for_each(|url| entries.push(&object! { "url" => url.at(0) }));
        return Ok((object! { "mcpServers" => entries }, Dialect::VsCode));
    }
    // Documentation often shows members without the braces around them.
    let is_fragment = text.matches(r#"^\s*"[^"\n]*"\s*:"#);
    let is_json = is_fragment || text.matches(r"^\s*(\{|/[/*]|\[\s*\{)");
    let whole = if is_fragment {
        text!("{{}\n}", text)
    } else {
        text
    };
    let source = Source {
        text: &whole.as_string().unwrap_or_default(),
        start: is_fragment.into(),
        problems,
    };
    if is_json {
        let parsed = jsonc_parser::parse_to_ast(source.text, &CollectOptions::default(), &JSONC)
            .map_err(|error| {
                source.syntax_error(
                    "Invalid JSON",
                    error.range().start,
                    &error.kind().to_string(),
                )
            })?;
        Ok((
            parsed
                .value
                .map(|value| source.json(&value))
                .unwrap_or_default(),
            Dialect::Common,
        ))
    } else {
        let table = DeTable::parse(source.text).map_err(|error| {
            source.syntax_error(
                "Invalid TOML",
                error.span().map_or(0, |span| span.start),
                error.message(),
            )
        })?;
        Ok((toml_table(table.get_ref()), Dialect::Codex))
    }
}

struct Source<'a> {
    text: &'a str,
    /// Where the user's own text begins.
    start: usize,
    problems: &'a JsValue,
}

impl Source<'_> {
    fn json(&self, value: &ast::Value) -> JsValue {
        match value {
            ast::Value::StringLit(string) => JsValue::from_str(&string.value),
            ast::Value::NumberLit(number) => JsValue::from_str(number.value),
            ast::Value::BooleanLit(flag) => flag.value.into(),
            ast::Value::NullKeyword(_) => JsValue::NULL,
            ast::Value::Array(items) => {
                let list = array![];
                items
                    .elements
                    .iter()
                    .for_each(|item| list.push(&self.json(item)));
                list
            }
            ast::Value::Object(members) => {
                let record = object! {};
                for member in &members.properties {
                    let key = JsValue::from_str(member.name.as_str());
                    if record.get_key(&key).is_record()
                        && self.problems.count() < MAX_REPEATS_REPORTED
                    {
                        let cause = text!("\"{}\" appears twice, and only this one is used.", key);
                        self.problems.push(&self.problem(
                            "Repeated name",
                            member.name.start(),
                            &cause,
                        ));
                    }
                    record.set_key(&key, &self.json(&member.value));
                }
                record
            }
        }
    }

    fn syntax_error(&self, title: &'static str, offset: usize, cause: &str) -> JsValue {
        let rest = JsValue::from_str(self.text.get(offset..).unwrap_or_default());
        let cause = JsValue::from_str(cause);
        let hint = if rest.matches("^[^\"\n]*[“”‘’]") {
            " Replace the curly quotes with straight ones."
        } else if cause.matches("escape|unicode|hex") {
            " In a Windows path, write each backslash twice."
        } else if rest.matches_strictly(r"^(?! )[\p{Zs}\p{Cf}]") {
            " There is an invisible character here: delete it."
        } else {
            ""
        };
        self.problem(title, offset, &text!("{}.{}", cause, hint))
    }

    fn problem(&self, title: &'static str, offset: usize, cause: &JsValue) -> JsValue {
        let (mut line, mut column) = (1_u32, 1_u32);
        for character in self
            .text
            .get(self.start..offset)
            .unwrap_or_default()
            .chars()
        {
            (line, column) = if character == '\n' {
                (line + 1, 1)
            } else {
                (line, column + 1)
            };
        }
        let message = text!("{} at line {}, column {}: {}", title, line, column, cause);
        object! { "message" => message, "line" => line, "column" => column }
    }
}

fn toml_table(table: &DeTable) -> JsValue {
    // The parser sorts keys by name; users expect the file's order.
    let members: Vec<_> = table.iter().collect();
    let mut order = BinaryHeap::new();
    for (index, (key, _)) in members.iter().enumerate() {
        order.push((u32::MAX - key.span().start as u32, index as u32));
    }
    let record = object! {};
    while let Some((key, value)) = order
        .pop()
        .and_then(|(_, index)| members.get(index as usize))
    {
        record.set_key(
            &JsValue::from_str(key.get_ref()),
            &toml_value(value.get_ref()),
        );
    }
    record
}

fn toml_value(value: &DeValue) -> JsValue {
    match value {
        DeValue::String(string) => JsValue::from_str(string),
        DeValue::Integer(integer) if integer.radix() == 10 => JsValue::from_str(integer.as_str()),
        DeValue::Float(float) => JsValue::from_str(float.as_str()),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Table(table) => toml_table(table),
        DeValue::Array(items) => {
            let list = array![];
            items
                .iter()
                .for_each(|item| list.push(&toml_value(item.get_ref())));
            list
        }
        // No setting is a date or a hexadecimal number: whichever holds one is reported as not being text.
        DeValue::Integer(_) | DeValue::Datetime(_) => object! {},
    }
}
