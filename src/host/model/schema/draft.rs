//! The repairs that depend on several keywords of one schema.

use super::merge::{add_to_description, into_one_object};
use super::open::{fill_in, open_tuple};
use crate::js::{JsString, Payload, array, text};

/// A schema while its keywords are read, with what can be settled only once all of them have been.
#[derive(Default)]
pub struct Draft {
    pub schema: Payload,
    pub structural_keywords: u32,
    /// The repaired target of its `$ref`.
    pub referenced: Option<Payload>,
    pub loosened_one_of: Option<Payload>,
    pub old_style_tuple: Option<Payload>,
    pub forbids_more_items: bool,
    pub pattern_in_words: Option<JsString>,
    pub lost_pattern_properties: bool,
    pub has_stand_ins: bool,
}

impl Draft {
    /// Writes a tuple of any draft as one of 2020-12. Gives false if this is no tuple.
    pub fn settle_tuple(&self) -> bool {
        let schema = &self.schema;
        let rest = if let Some(members) = &self.old_style_tuple {
            schema.set("prefixItems", members);
            schema.get("additionalItems")
        } else if self.forbids_more_items {
            Payload::of(&false)
        } else {
            schema.get("items")
        };
        let is_tuple = schema.has("prefixItems");
        if is_tuple {
            schema.remove("additionalItems");
            open_tuple(schema, rest);
        }
        is_tuple
    }

    pub fn finish(self) -> Payload {
        let schema = &self.schema;
        if let Some(branches) = &self.loosened_one_of {
            schema.set("anyOf", branches);
        }
        if self.lost_pattern_properties {
            schema.set("additionalProperties", &true);
        }
        if self.has_stand_ins {
            schema.remove("propertyNames");
        }
        let schema = self.with_wrapped_schema();
        if let Some(pattern) = &self.pattern_in_words {
            add_to_description(
                &schema,
                &text!("Must match the regular expression {}", pattern),
            );
        }
        fill_in(&schema);
        schema
    }

    /// Takes in the target of a `$ref`, or the one branch of an `allOf`, which is how draft 7 described a `$ref`.
    fn with_wrapped_schema(&self) -> Payload {
        let schema = &self.schema;
        let branches = schema.get("allOf");
        match &self.referenced {
            Some(target) if self.structural_keywords == 0 => target.merged(schema),
            Some(target) => {
                schema.set("allOf", &branches.or(array![]).with_item(target));
                if target.get("type").is("object") && !target.has("$ref") {
                    into_one_object(schema);
                }
                schema.clone()
            }
            None if self.structural_keywords == 1 && branches.count() == 1 => {
                branches.at(0).merged(&schema.without("allOf"))
            }
            None => schema.clone(),
        }
    }
}
