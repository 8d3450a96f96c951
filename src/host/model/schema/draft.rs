//! The repairs that depend on several keywords of one schema.

use super::merge::{add_to_description, into_one_object};
use super::open::{fill_in, open_tuple};
use crate::js::{JsString, Payload, array};
use crate::protocol::view::SchemaKeywordsView;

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
    /// They tell the model of the keywords that were left out.
    pub sentences: Vec<JsString>,
    pub lost_pattern_properties: bool,
    pub has_stand_ins: bool,
}

impl Draft {
    /// Writes a tuple of any draft as one of 2020-12. Gives false if this is no tuple.
    pub fn settle_tuple(&self) -> bool {
        let given = SchemaKeywordsView(&self.schema);
        let (prefix, rest) = match &self.old_style_tuple {
            Some(members) => (members.clone(), given.additional_items()),
            None if !given.prefix_items().is_present() => return false,
            None if self.forbids_more_items => (given.prefix_items(), Payload::of(&false)),
            None => (given.prefix_items(), given.items()),
        };
        open_tuple(&self.schema, &prefix, rest);
        true
    }

    /// The schema, and whether this last step has loosened it.
    pub fn finish(self) -> (Payload, bool) {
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
        let has_loosened = remove_crossed_limits(&schema);
        for sentence in &self.sentences {
            add_to_description(&schema, sentence);
        }
        fill_in(&schema);
        (schema, has_loosened)
    }

    /// Takes in the target of a `$ref`, or the one branch of an `allOf`, which is how draft 7 described a `$ref`.
    fn with_wrapped_schema(&self) -> Payload {
        let schema = &self.schema;
        let branches = SchemaKeywordsView(schema).all_of();
        match &self.referenced {
            Some(target) if self.structural_keywords == 0 => target.merged(schema),
            Some(target) => {
                schema.set("allOf", &branches.or(array![]).with_item(target));
                let target = SchemaKeywordsView(target);
                if target.types().is("object") && !target.reference().is_present() {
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

/// Leaves out an upper limit that is below its lower one, for which llama.cpp takes memory without end.
fn remove_crossed_limits(schema: &Payload) -> bool {
    let mut has_removed = false;
    for (least, most) in [("minLength", "maxLength"), ("minItems", "maxItems")] {
        let limits = schema.get(least).number().zip(schema.get(most).number());
        if limits.is_some_and(|(lower, upper)| upper < lower) {
            schema.remove(most);
            has_removed = true;
        }
    }
    has_removed
}
