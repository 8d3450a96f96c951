//! Which JSON types a schema allows at one place within a value.

use super::open::is_false;
use super::patterns::matches_key;
use crate::host::model::strings::short_name;
use crate::js::schema_ref::{document_of, resolve};
use crate::js::{JsString, JsValue, Payload, ToJs, array, object};
use crate::protocol::block::one_or_many;
use crate::protocol::view::SchemaKeywordsView;

/// After so many schemas, or so deep, the answer for the rest is "any type".
const MAX_SCHEMAS_VISITED: u32 = 1000;
const MAX_DEPTH: u32 = 64;
const MAX_PATTERNS_TRIED: usize = 32;

/// A set of types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JsonTypes(u8);

impl JsonTypes {
    const NONE: Self = Self(0);
    const NULL: Self = Self(1);
    const BOOLEAN: Self = Self(2);
    const INTEGER: Self = Self(4);
    /// A number that is no integer.
    pub const FRACTION: Self = Self(8);
    pub const STRING: Self = Self(16).or(Self::EMPTY_STRING);
    const ARRAY: Self = Self(32);
    const OBJECT: Self = Self(64);
    /// Apart from other strings, since an `enum` of strings rarely has it.
    const EMPTY_STRING: Self = Self(128);
    const ANY: Self = Self(255);

    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "null" => Self::NULL,
            "boolean" => Self::BOOLEAN,
            "integer" => Self::INTEGER,
            "number" => Self::INTEGER.or(Self::FRACTION),
            "string" => Self::STRING,
            "array" => Self::ARRAY,
            "object" => Self::OBJECT,
            _ => return None,
        })
    }

    pub fn of_value(value: &Payload) -> Self {
        match value.number() {
            Some(number) if number.fract() == 0.0 => Self::INTEGER,
            Some(_) => Self::FRACTION,
            None if value.is("") => Self::EMPTY_STRING,
            None if value.is_string() => Self::STRING.without(Self::EMPTY_STRING),
            None if value.is_array() => Self::ARRAY,
            None if value.is_record() => Self::OBJECT,
            None if value.is_present() => Self::BOOLEAN,
            None => Self::NULL,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.and(other) != Self::NONE
    }

    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub enum PathStep {
    Key(JsString),
    Index(u32),
}

impl ToJs for PathStep {
    fn to_js(&self) -> JsValue {
        match self {
            Self::Key(key) => key.to_js(),
            Self::Index(index) => index.to_js(),
        }
    }
}

/// It may name types that the schema in fact rules out, but never leaves out one that it allows.
pub fn types_at(schema: &Payload, path: &[PathStep]) -> JsonTypes {
    TypeSearch::new().types(schema, schema, path, 0)
}

/// Whether the path ends in a property that the schema names, and that cannot have a value of this type.
pub fn is_parameter_refusing(schema: &Payload, path: &[PathStep], value: &Payload) -> bool {
    let mut search = TypeSearch::new();
    let allowed = search.types(schema, schema, path, 0);
    search.is_named && !allowed.overlaps(JsonTypes::of_value(value))
}

struct TypeSearch {
    visits_left: u32,
    patterns_left: usize,
    /// Whether some `properties` has the last step of the path.
    is_named: bool,
}

impl TypeSearch {
    fn new() -> Self {
        Self {
            visits_left: MAX_SCHEMAS_VISITED,
            patterns_left: MAX_PATTERNS_TRIED,
            is_named: false,
        }
    }

    fn types(
        &mut self,
        schema: &Payload,
        outer: &Payload,
        path: &[PathStep],
        depth: u32,
    ) -> JsonTypes {
        if is_false(schema) {
            return JsonTypes::NONE;
        }
        if self.visits_left == 0 || depth > MAX_DEPTH || !schema.is_record() {
            return JsonTypes::ANY;
        }
        self.visits_left -= 1;
        let document = document_of(schema, outer);
        let keywords = SchemaKeywordsView(schema);
        let mut types = match path {
            [] => declared_types(keywords).and(listed_types(keywords)),
            [step, rest @ ..] => {
                if let (PathStep::Key(key), []) = (step, rest) {
                    self.is_named |= keywords.properties().get_key(key).is_present();
                }
                let member = self.member_schema(keywords, step);
                self.types(&member, document, rest, depth + 1)
            }
        };
        let mut search = |schema: Payload, path| self.types(&schema, document, path, depth + 1);
        let referenced = resolve(document, &keywords.reference());
        for branch in referenced.into_iter().chain(keywords.all_of().items()) {
            types = types.and(search(branch, path));
        }
        for branches in [keywords.any_of(), keywords.one_of()] {
            let each = branches.items().map(|branch| search(branch, path));
            types = types.and(each.reduce(JsonTypes::or).unwrap_or(JsonTypes::ANY));
        }
        if path.is_empty() && keywords.is_nullable() {
            return types.or(JsonTypes::NULL);
        }
        types
    }

    /// Absent if the schema says nothing of that member, and `false` if there can be none.
    fn member_schema(&mut self, schema: SchemaKeywordsView, step: &PathStep) -> Payload {
        let declared = declared_types(schema);
        match step {
            PathStep::Key(key) if declared.overlaps(JsonTypes::OBJECT) => {
                let named = schema.properties().get_key(key).present();
                named.unwrap_or_else(|| self.unnamed_property_schema(schema, key))
            }
            PathStep::Index(index) if declared.overlaps(JsonTypes::ARRAY) => {
                let (first, rest) = schema.item_schemas();
                first.at(*index).or(rest)
            }
            _ => Payload::of(&false),
        }
    }

    /// The first pattern that matches. If none is known to, any that may, or else `additionalProperties`.
    fn unnamed_property_schema(&mut self, schema: SchemaKeywordsView, key: &JsString) -> Payload {
        let patterns = schema.pattern_properties();
        let possible = array![schema.additional_properties()];
        for pattern in patterns.keys() {
            if self.patterns_left == 0 {
                return Payload::default();
            }
            self.patterns_left -= 1;
            match matches_key(&pattern, key) {
                Some(true) => return patterns.get_key(&pattern),
                Some(false) => {}
                None => possible.push(&patterns.get_key(&pattern)),
            }
        }
        object! { "anyOf" => possible }
    }
}

fn declared_types(schema: SchemaKeywordsView) -> JsonTypes {
    let named = |name: Payload| JsonTypes::named(&short_name(&name)?);
    let each = one_or_many(schema.types()).map(|name| named(name).unwrap_or(JsonTypes::ANY));
    each.reduce(JsonTypes::or).unwrap_or(JsonTypes::ANY)
}

/// The types of the values in `enum` and `const`.
fn listed_types(schema: SchemaKeywordsView) -> JsonTypes {
    let constant = Some(schema.constant()).filter(|value| !value.is_undefined());
    let values = schema.values().items().chain(constant);
    let each = values.map(|value| JsonTypes::of_value(&value));
    each.reduce(JsonTypes::or).unwrap_or(JsonTypes::ANY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_is_a_number_but_a_fraction_is_no_integer() {
        let named = |name| JsonTypes::named(name).unwrap();
        assert!(named("number").overlaps(named("integer")));
        assert!(!named("integer").overlaps(JsonTypes::FRACTION));
        assert_eq!(JsonTypes::named("string[]"), None);
    }
}
