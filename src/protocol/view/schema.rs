//! A tool's or a form's JSON Schema, where it is read without being compiled.

use crate::js::{Payload, view};

view! {
    /// Each is as the schema has it, so it may be absent or invalid.
    SchemaKeywordsView {
        /// One name, or a list of them.
        types: Payload = "type",
        /// OpenAPI's spelling.
        is_nullable: bool = "nullable",
        description: Payload = "description",
        format: Payload = "format",
        default: Payload = "default",
        constant: Payload = "const",
        values: Payload = "enum",
        properties: Payload = "properties",
        required: Payload = "required",
        pattern_properties: Payload = "patternProperties",
        additional_properties: Payload = "additionalProperties",
        /// A schema, or in draft 7 a list of them.
        items: Payload = "items",
        prefix_items: Payload = "prefixItems",
        additional_items: Payload = "additionalItems",
        min_items: Option<f64> = "minItems",
        reference: Payload = "$ref",
        all_of: Payload = "allOf",
        any_of: Payload = "anyOf",
        one_of: Payload = "oneOf",
    }
}

impl SchemaKeywordsView<'_> {
    pub fn names_type(self, name: &'static str) -> bool {
        self.types().is(name) || self.types().items().any(|named| named.is(name))
    }

    /// The schemas of the first items, and that of the rest, in either dialect.
    pub fn item_schemas(self) -> (Payload, Payload) {
        match self.items() {
            first if first.is_array() => (first, self.additional_items()),
            rest => (self.prefix_items(), rest),
        }
    }
}
