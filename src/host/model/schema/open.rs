//! Saying "anything" in ways that every API reads as that.
//!
//! OpenAI refuses an object without `properties` and an array without `items`. llama.cpp reads `properties: {}`
//! as an object that must be empty and `{}` as an object, refuses `true`, and lets `items` override `prefixItems`.

use crate::js::{JsValue, Payload, array, object, same};
use crate::protocol::view::SchemaKeywordsView;

const SCALAR_TYPES: [&str; 5] = ["string", "number", "integer", "boolean", "null"];

pub fn any_value() -> Payload {
    object! { "description" => "Any value" }
}

pub fn any_object() -> Payload {
    object! { "type" => "object", "properties" => object! {}, "additionalProperties" => true }
}

pub fn is_false(schema: &Payload) -> bool {
    same(schema, &JsValue::FALSE)
}

/// A schema that takes what any of these does. The list is not empty.
pub fn union(variants: Payload) -> Payload {
    if variants.count() == 1 {
        variants.at(0)
    } else {
        object! { "anyOf" => variants }
    }
}

pub fn push_distinct(variants: &Payload, schema: &Payload) {
    if !variants.items().any(|variant| variant.equals(schema)) {
        variants.push(schema);
    }
}

/// Adds the `properties` or `items` that the schema's type calls for.
pub fn fill_in(schema: &Payload) {
    let given = SchemaKeywordsView(schema);
    if given.names_type("object") && !given.properties().is_present() {
        schema.set("properties", &object! {});
        let others = given.additional_properties().or(true);
        schema.set("additionalProperties", &others);
    }
    if given.names_type("array") && !given.items().is_present() {
        schema.set("items", &any_value());
    }
}

/// Gives a tuple an `items` that all of its members fit. `rest` is the schema for those past `prefix`.
pub fn open_tuple(schema: &Payload, prefix: &Payload, rest: Payload) {
    schema.set("prefixItems", prefix);
    schema.remove("additionalItems");
    let length = f64::from(prefix.count());
    let variants = array![];
    // Only their types: whole copies would double the size with each tuple within a tuple.
    for member in prefix.items() {
        let name = member.get("type");
        let outline = if name.is_any(&SCALAR_TYPES) {
            object! { "type" => name }
        } else {
            any_value()
        };
        push_distinct(&variants, &outline);
    }
    let is_bounded = schema
        .get("maxItems")
        .number()
        .is_some_and(|most| most <= length);
    if is_false(&rest) && !is_bounded {
        schema.set("maxItems", &length);
    } else if !is_bounded {
        push_distinct(&variants, &rest.record().unwrap_or_else(any_value));
    }
    schema.set("items", &union(variants));
}
