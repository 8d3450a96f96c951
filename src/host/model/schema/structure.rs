//! The keywords that say how a value is built.

use crate::js::Payload;
use crate::protocol::block::one_or_many;
use crate::protocol::view::view;

view! {
    /// Each is as the schema has it, so it may be absent or invalid.
    Structure {
        /// One name, or a list of them.
        types: Payload = "type",
        properties: Payload = "properties",
        required: Payload = "required",
        pattern_properties: Payload = "patternProperties",
        additional_properties: Payload = "additionalProperties",
        /// A schema, or in draft 7 a list of them.
        items: Payload = "items",
        prefix_items: Payload = "prefixItems",
        additional_items: Payload = "additionalItems",
        reference: Payload = "$ref",
        all_of: Payload = "allOf",
        any_of: Payload = "anyOf",
        one_of: Payload = "oneOf",
    }
}

impl Structure<'_> {
    pub fn names_type(self, name: &'static str) -> bool {
        one_or_many(self.types()).any(|named| named.is(name))
    }
}
