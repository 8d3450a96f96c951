//! Input schemas that a model API accepts. One that it refuses fails the whole request.
//!
//! A change here only ever loosens a schema. Arguments are still validated against the server's own.

use super::root;
use crate::host::names;
use crate::js::collections::is_list;
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, KeySet, values_of};
use crate::{array, object, text};

/// What only some APIs refuse.
#[derive(Clone, Copy, Default)]
pub struct Quirks {
    /// Lookaround and Unicode classes in a pattern.
    pub plain_patterns: bool,
    /// Property keys with other characters than letters, digits and `_.-`.
    pub plain_keys: bool,
}

const FANCY_PATTERN: &str = r"\(\?<?[=!]|\\[pP]\{";

/// What a keyword's value is. Anything else, such as `default` or `enum`, is data and is never looked into.
#[derive(Clone, Copy)]
enum Keyword {
    Type,
    Properties,
    Required,
    Items,
    Pattern,
    PatternProperties,
    Reference,
    Exclusive,
    Subschemas,
    NamedSubschemas,
}

const KEYWORDS: [(&str, Keyword); 26] = [
    ("type", Keyword::Type),
    ("properties", Keyword::Properties),
    ("required", Keyword::Required),
    ("items", Keyword::Items),
    ("pattern", Keyword::Pattern),
    ("patternProperties", Keyword::PatternProperties),
    ("$ref", Keyword::Reference),
    ("exclusiveMinimum", Keyword::Exclusive),
    ("exclusiveMaximum", Keyword::Exclusive),
    ("anyOf", Keyword::Subschemas),
    ("oneOf", Keyword::Subschemas),
    ("allOf", Keyword::Subschemas),
    ("not", Keyword::Subschemas),
    ("if", Keyword::Subschemas),
    ("then", Keyword::Subschemas),
    ("else", Keyword::Subschemas),
    ("prefixItems", Keyword::Subschemas),
    ("contains", Keyword::Subschemas),
    ("additionalProperties", Keyword::Subschemas),
    ("propertyNames", Keyword::Subschemas),
    ("unevaluatedItems", Keyword::Subschemas),
    ("unevaluatedProperties", Keyword::Subschemas),
    ("$defs", Keyword::NamedSubschemas),
    ("definitions", Keyword::NamedSubschemas),
    ("dependentSchemas", Keyword::NamedSubschemas),
    ("dependencies", Keyword::NamedSubschemas),
];

thread_local! {
    static KEYS: KeySet = KeySet::new(KEYWORDS.iter().map(|(key, _)| *key));
}

/// A copy that the caller may keep and change.
pub fn portable(schema: &JsValue, quirks: Quirks) -> JsValue {
    convert(schema, quirks, &JsValue::UNDEFINED)
}

/// Puts the server's own keys back in arguments that were written for the portable schema.
pub fn restore_keys(arguments: &JsValue, schema: &JsValue, quirks: Quirks) -> JsValue {
    let originals = object! {};
    if quirks.plain_keys {
        convert(schema, quirks, &originals);
    }
    if originals.keys().next().is_none() {
        arguments.clone()
    } else {
        rename(arguments, &originals)
    }
}

fn rename(value: &JsValue, names: &JsValue) -> JsValue {
    if !value.is_object() {
        return value.clone();
    }
    let is_record = value.is_record();
    let renamed = if is_record {
        object! {}
    } else {
        array![]
    };
    for key in value.keys() {
        renamed.set_key(
            &names.get_key(&key).or(&key),
            &rename(&value.get_key(&key), names),
        );
    }
    renamed
}

fn convert(schema: &JsValue, quirks: Quirks, originals: &JsValue) -> JsValue {
    let copy = schema
        .deep_copy()
        .ok()
        .filter(Json::is_record)
        .unwrap_or_else(|| object! {});
    root::flatten(&copy);
    KEYS.with(|keys| {
        Walk {
            quirks,
            keys,
            originals,
        }
        .schema(&copy)
    });
    copy
}

struct Walk<'a> {
    quirks: Quirks,
    keys: &'a KeySet,
    /// Receives the original of each key that is replaced.
    originals: &'a JsValue,
}

impl Walk<'_> {
    fn schema(&self, node: &JsValue) {
        for (key, keyword) in self.keys.found_in(node).filter_map(|row| KEYWORDS.get(row)) {
            self.keyword(node, *keyword, key, &node.get(key));
        }
    }

    fn each(&self, schemas: &JsValue) {
        values_of(schemas)
            .items()
            .for_each(|schema| self.schema(&schema));
    }

    fn keyword(&self, node: &JsValue, keyword: Keyword, key: &'static str, value: &JsValue) {
        match keyword {
            Keyword::Type if value.is_any(&["string", "number", "integer", "boolean"]) => {}
            Keyword::Type => {
                let allows = |name| value.is(name) || value.is_object() && value.includes(&name);
                if allows("object") && !node.get("properties").is_record() {
                    node.set("properties", &object! {});
                }
                if allows("array") && !node.has("items") {
                    node.set("items", &object! {});
                }
            }
            Keyword::Properties => {
                self.each(value);
                if self.quirks.plain_keys && !names::are_plain_properties(value) {
                    let renamed = object! {};
                    value.keys().for_each(|name| {
                        renamed.set_key(&self.plain_key(&name), &value.get_key(&name))
                    });
                    node.set(key, &renamed);
                }
            }
            // Draft 3 put `required: true` on the property.
            Keyword::Required if !is_list(value) => node.remove(key),
            Keyword::Required if self.quirks.plain_keys && !names::are_plain_properties(value) => {
                let renamed = array![];
                value
                    .items()
                    .for_each(|name| renamed.push(&self.plain_key(&name)));
                node.set(key, &renamed);
            }
            // Draft 7 wrote a tuple this way.
            Keyword::Items if is_list(value) => {
                self.each(value);
                node.set("prefixItems", value);
                node.set("items", &object! {});
                node.remove("additionalItems");
            }
            Keyword::Pattern if self.quirks.plain_patterns && value.matches(FANCY_PATTERN) => {
                node.remove(key);
                let told = text!(
                    "{} Must match the regular expression {}",
                    node.get("description").or(&""),
                    value
                );
                node.set("description", &told.trimmed());
            }
            Keyword::PatternProperties
                if self.quirks.plain_patterns
                    && value.keys().any(|key| key.matches(FANCY_PATTERN)) =>
            {
                node.remove(key);
                node.remove("additionalProperties");
            }
            Keyword::Reference if value.matches("^#/") => node.set(key, &self.pointer(value)),
            // Draft 4 made these flags on `minimum` and `maximum`.
            Keyword::Exclusive if value.number().is_none() => node.remove(key),
            Keyword::Subschemas if is_list(value) => self.each(value),
            Keyword::Items | Keyword::Subschemas => self.schema(value),
            Keyword::PatternProperties | Keyword::NamedSubschemas => self.each(value),
            Keyword::Required | Keyword::Pattern | Keyword::Reference | Keyword::Exclusive => {}
        }
    }

    fn plain_key(&self, key: &JsValue) -> JsValue {
        if names::are_plain_properties(&array![key]) {
            return key.clone();
        }
        let alias = names::for_property(key);
        if self.originals.is_present() {
            self.originals.set_key(&alias, key);
        }
        alias
    }

    /// Follows what was moved or renamed.
    fn pointer(&self, reference: &JsValue) -> JsValue {
        let moved = root::moved(reference)
            .replaced(r"(?<!/properties)/items/(?=\d+(/|$))", &"/prefixItems/");
        let steps = moved.ask("split", array!["/"]);
        let mut index = 1;
        while self.quirks.plain_keys && index + 1 < steps.count() {
            if steps.at(index).is("properties") {
                index += 1;
                steps.set_key(
                    &index.into(),
                    &self.plain_key(&root::unescape(&steps.at(index))),
                );
            }
            index += 1;
        }
        steps.joined("/")
    }
}
