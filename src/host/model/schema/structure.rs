//! The keywords that say how a value is built.

use crate::js::Payload;
use crate::protocol::block::one_or_many;

/// Each is as the schema has it, so it may be absent or invalid.
pub struct Structure {
    /// One name, or a list of them.
    pub types: Payload,
    pub properties: Payload,
    pub required: Payload,
    pub pattern_properties: Payload,
    pub additional_properties: Payload,
    /// A schema, or in draft 7 a list of them.
    pub items: Payload,
    pub prefix_items: Payload,
    pub additional_items: Payload,
    pub reference: Payload,
    pub all_of: Payload,
    /// The lists of `anyOf` and `oneOf`.
    pub alternatives: [Payload; 2],
}

impl Structure {
    pub fn of(schema: &Payload) -> Self {
        Self {
            types: schema.get("type"),
            properties: schema.get("properties"),
            required: schema.get("required"),
            pattern_properties: schema.get("patternProperties"),
            additional_properties: schema.get("additionalProperties"),
            items: schema.get("items"),
            prefix_items: schema.get("prefixItems"),
            additional_items: schema.get("additionalItems"),
            reference: schema.get("$ref"),
            all_of: schema.get("allOf"),
            alternatives: [schema.get("anyOf"), schema.get("oneOf")],
        }
    }

    pub fn names_type(&self, name: &'static str) -> bool {
        one_or_many(self.types.clone()).any(|named| named.is(name))
    }
}
