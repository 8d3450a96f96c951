//! Merging `allOf`, `anyOf` and `oneOf` into one object, which is what every API wants at the top of a schema.

use super::open::{any_value, is_false, push_distinct, union};
use crate::host::model::json::non_empty;
use crate::host::model::strings::joined;
use crate::js::{JsString, JsValue, Payload, array, object, text};
use crate::protocol::view::SchemaKeywordsView;

const MERGED_AWAY: [&str; 8] = [
    "allOf",
    "anyOf",
    "oneOf",
    "$ref",
    "not",
    "enum",
    "const",
    "unevaluatedProperties",
];
/// A longer list of alternatives is left out, which only loosens the schema.
const MAX_ALTERNATIVES: u32 = 256;

/// `schema` has been repaired, so it is valid, of bounded depth, and ours to change.
pub fn into_one_object(schema: &Payload) {
    schema.set("type", &"object");
    if !MERGED_AWAY
        .iter()
        .any(|key| !schema.get(key).is_undefined())
    {
        return;
    }
    let shape = ObjectShape::of(schema);
    if let Some(properties) = non_empty(shape.properties) {
        schema.set("properties", &properties);
    }
    if let Some(required) = non_empty(shape.required) {
        schema.set("required", &required.key_list());
    }
    if shape.invites_other_keys
        && !SchemaKeywordsView(schema)
            .additional_properties()
            .is_present()
    {
        schema.set("additionalProperties", &true);
    }
    for sentence in &shape.choices {
        add_to_description(schema, sentence);
    }
    for key in MERGED_AWAY {
        schema.remove(key);
    }
}

pub fn add_to_description(schema: &Payload, sentence: &JsString) {
    let description = text!("{} {}", schema.get("description").or(""), sentence);
    schema.set("description", &description.trim());
}

/// What a schema asks of an object.
struct ObjectShape {
    properties: Payload,
    /// The keys that are always required, as the keys of an object.
    required: Payload,
    /// No key outside `properties` is allowed.
    is_closed: bool,
    /// Keys outside `properties` are expected, and not just tolerated. A grammar must be told so.
    invites_other_keys: bool,
    /// Sentences that tell the model what the merge loses.
    choices: Vec<JsString>,
}

impl ObjectShape {
    fn empty() -> Self {
        Self {
            properties: object! {},
            required: object! {},
            is_closed: false,
            invites_other_keys: false,
            choices: Vec::new(),
        }
    }

    fn of(schema: &Payload) -> Self {
        let schema = SchemaKeywordsView(schema);
        let others = schema.additional_properties();
        let has_patterns = schema.pattern_properties().is_present();
        let mut shape = Self {
            properties: schema.properties().shallow_copy(),
            is_closed: is_false(&others) && !has_patterns,
            invites_other_keys: others.is_truthy()
                || has_patterns
                || schema.reference().is_present(),
            ..Self::empty()
        };
        for key in schema.required().items() {
            shape.required.set_key(&key, &JsValue::TRUE);
        }
        for branch in schema.all_of().items() {
            shape.also(Self::of(&branch));
        }
        for branches in [schema.any_of(), schema.one_of()] {
            shape.also(Self::one_of(&branches));
        }
        shape
    }

    /// Adds what must hold as well. Of two schemas for one property either alone is looser, so the first stays.
    fn also(&mut self, other: Self) {
        for key in other.properties.keys() {
            if !self.properties.get_key(&key).is_present() {
                self.properties
                    .set_key(&key, &other.properties.get_key(&key));
            }
        }
        for key in other.required.keys() {
            self.required.set_key(&key, &JsValue::TRUE);
        }
        self.is_closed |= other.is_closed;
        self.invites_other_keys |= other.invites_other_keys;
        self.choices.extend(other.choices);
    }

    fn one_of(branches: &Payload) -> Self {
        if branches.count() > MAX_ALTERNATIVES {
            return Self {
                invites_other_keys: true,
                ..Self::empty()
            };
        }
        let alternatives = branches.items().filter(may_be_object);
        let alternatives: Vec<_> = alternatives.map(|branch| Self::of(&branch)).collect();
        let Some(first) = alternatives.first() else {
            return Self::empty();
        };
        let shape = Self {
            is_closed: alternatives.iter().all(|it| it.is_closed),
            invites_other_keys: alternatives.iter().any(|it| it.invites_other_keys),
            choices: choice_between(&alternatives).into_iter().collect(),
            ..Self::empty()
        };
        for key in alternatives.iter().flat_map(|it| it.properties.keys()) {
            if !shape.properties.get_key(&key).is_present() {
                shape
                    .properties
                    .set_key(&key, &property_in_any(&key, &alternatives));
            }
        }
        for key in first.required.keys() {
            if alternatives
                .iter()
                .all(|it| it.required.get_key(&key).is_true())
            {
                shape.required.set_key(&key, &JsValue::TRUE);
            }
        }
        shape
    }
}

fn may_be_object(schema: &Payload) -> bool {
    let schema = SchemaKeywordsView(schema);
    !schema.types().is_present() || schema.names_type("object")
}

/// An alternative that is silent about a key, and is not closed, allows it any value.
fn property_in_any(key: &JsString, alternatives: &[ObjectShape]) -> Payload {
    let variants = array![];
    let mut is_free = false;
    for alternative in alternatives {
        match alternative.properties.get_key(key).present() {
            Some(schema) => push_distinct(&variants, &schema),
            None => is_free |= !alternative.is_closed,
        }
    }
    if is_free {
        push_distinct(&variants, &any_value());
    }
    union(variants)
}

fn choice_between(alternatives: &[ObjectShape]) -> Option<JsString> {
    let spelled = |it: &ObjectShape| text!("({})", joined(&it.required.key_list(), ", "));
    let has_demands = alternatives.iter().any(|it| it.required.keys().len() > 0);
    let sets = alternatives.iter().map(spelled).collect();
    has_demands.then(|| {
        text!(
            "Give one of these sets of fields: {}.",
            joined(&sets, " or ")
        )
    })
}
