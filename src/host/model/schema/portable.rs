//! A tool's input schema as a model is shown it.

use super::open::any_object;
use super::repair::{Quirks, Repairer};
use crate::host::model::json::is_intact;
use crate::js::Payload;
use crate::protocol::view::SchemaKeywordsView;
use std::cell::RefCell;

/// A schema that an API with these quirks accepts.
pub fn portable(schema: &Payload, quirks: Quirks) -> Payload {
    let repaired = Repairer::new(quirks).document(schema);
    if is_intact(&repaired) {
        repaired
    } else {
        any_object()
    }
}

/// Whether a model that is shown this schema sees any parameter in it.
pub fn has_parameters(schema: &Payload) -> bool {
    let shown = portable(schema, Quirks::NONE);
    SchemaKeywordsView(&shown).properties().keys().len() > 0
}

/// An object that leads from each stand-in that [`portable`] may use to the key that it replaced.
pub fn original_keys(schema: &Payload) -> Payload {
    let mut repairer = Repairer::new(Quirks {
        plain_keys: true,
        ..Quirks::NONE
    });
    repairer.document(schema);
    repairer.original_keys
}

/// Keeps one tool's last repaired schema, since an app asks for its tools before every request.
#[derive(Default)]
pub struct SchemaCache(RefCell<Option<(Quirks, Payload)>>);

impl SchemaCache {
    /// A copy that the app may keep and change.
    pub fn portable(&self, schema: &Payload, quirks: Quirks) -> Payload {
        let known = self.0.take().filter(|(known, _)| *known == quirks);
        let (_, repaired) = known.unwrap_or_else(|| (quirks, portable(schema, quirks)));
        let copy = Payload::copy_of(&repaired).unwrap_or_else(|_| any_object());
        self.0.replace(Some((quirks, repaired)));
        copy
    }
}
