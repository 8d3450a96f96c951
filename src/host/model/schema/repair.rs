//! Writing a valid copy of a schema, keyword by keyword. What is invalid, or would be refused, is left out.

use super::draft::Draft;
use super::keywords::Keyword;
use super::merge::into_one_object;
use super::open::{any_value, fill_in, is_false};
use super::patterns::{is_fancy, is_fit_for_grammar, is_valid_pattern};
use super::references::{RefTarget, References, SchemaPlace, Treatment};
use super::types::JsonTypes;
use crate::host::model::json::{is_intact, non_empty};
use crate::host::model::strings::{readable, short_name};
use crate::host::names::property_stand_in;
use crate::js::schema_ref::{document_of, resolve};
use crate::js::{JsString, JsValue, Payload, literal, object, same, text};
use crate::protocol::block::one_or_many;

/// A schema that lies deeper takes any value.
const MAX_DEPTH: u32 = 64;
const MAX_KEY_LENGTH: u32 = 1000;
/// llama.cpp writes a rule for each repetition, and refuses a grammar that needs 2,000 for one value.
const MAX_COUNT_IN_GRAMMAR: f64 = 999.0;

/// What only some APIs refuse.
#[derive(Clone, Copy, PartialEq)]
pub struct Quirks {
    /// The schema may be turned into a grammar, so patterns must be simple and counts small. Any key
    /// `$ref` is then taken for a reference, wherever it stands.
    pub fits_grammar: bool,
    /// A property key may have only letters, digits and `_.-`.
    pub plain_keys: bool,
}

impl Quirks {
    pub const NONE: Self = Self {
        fits_grammar: false,
        plain_keys: false,
    };

    /// For a framework, behind which any API may be.
    pub const ALL: Self = Self {
        fits_grammar: true,
        plain_keys: true,
    };
}

pub struct Repairer {
    quirks: Quirks,
    references: References,
    /// From each stand-in to the key that it replaced.
    pub original_keys: Payload,
    /// Counts the changes that let more values through. Under `not` or `oneOf` they would let fewer through.
    loosenings: u32,
}

impl Repairer {
    pub fn new(quirks: Quirks) -> Self {
        Self {
            quirks,
            references: References::new(),
            original_keys: object! {},
            loosenings: 0,
        }
    }

    pub fn document(&mut self, document: &Payload) -> Payload {
        let whole = self.references.target(document.clone());
        let repaired = self.target(&whole, SchemaPlace::top(document));
        let definitions = object! {};
        while let Some(definition) = self.references.next_unwritten() {
            let place = SchemaPlace::top(&definition.document);
            let schema = self.target(&definition.target, place);
            definitions.set_key(&definition.name, &or_any_value(schema));
        }
        into_one_object(&repaired);
        fill_in(&repaired);
        repaired.with_field("$defs", &non_empty(definitions))
    }

    fn target(&mut self, target: &RefTarget, place: SchemaPlace) -> Payload {
        target.open_at.set(Some(place.value_depth));
        target.was_written.set(true);
        let repaired = self.schema(&target.schema, place);
        target.open_at.set(None);
        repaired
    }

    fn subschema(&mut self, schema: &Payload, place: SchemaPlace) -> Payload {
        or_any_value(self.schema(schema, place))
    }

    /// Always an object, and an empty one if any value will do.
    fn schema(&mut self, schema: &Payload, outer: SchemaPlace) -> Payload {
        if is_false(schema) {
            return object! { "not" => object! {} };
        }
        if !schema.is_record() || outer.depth > MAX_DEPTH {
            self.loosenings += u32::from(!schema.is_true());
            return object! {};
        }
        let place = SchemaPlace {
            document: document_of(schema, outer.document),
            depth: outer.depth + 1,
            ..outer
        };
        let loosenings_before = self.loosenings;
        let mut draft = Draft {
            schema: object! {},
            ..Draft::default()
        };
        for key in schema.keys() {
            if let Some(value) = self.keyword(&key, schema.get_key(&key), &mut draft, place) {
                draft.schema.set_key(&key, &value);
            }
        }
        self.loosenings += u32::from(draft.settle_tuple());
        let (repaired, has_loosened) = draft.finish();
        self.loosenings += u32::from(has_loosened);
        if self.loosenings > loosenings_before {
            // These would now apply to more members than they did.
            for key in ["unevaluatedProperties", "unevaluatedItems", "maxContains"] {
                repaired.remove(key);
            }
        }
        repaired
    }

    /// The value to keep under the keyword's own name.
    fn keyword(
        &mut self,
        name: &JsString,
        value: Payload,
        draft: &mut Draft,
        place: SchemaPlace,
    ) -> Option<Payload> {
        let keyword = Keyword::of(&short_name(name).unwrap_or_default());
        draft.structural_keywords += u32::from(keyword.is_structural());
        let loosenings_before = self.loosenings;
        let kept = match keyword {
            Keyword::Plumbing => return None,
            Keyword::Text => return readable(&value).map(Payload::from),
            Keyword::Type => valid_type(value),
            Keyword::Flag => value.as_bool().map(|_| value),
            Keyword::Count
                if self.quirks.fits_grammar && value.number() > Some(MAX_COUNT_IN_GRAMMAR) =>
            {
                draft.sentences.push(text!("Its {} is {}.", name, value));
                None
            }
            Keyword::Count | Keyword::Bound | Keyword::Divisor => value
                .number()
                .filter(|number| keyword.accepts_number(*number))
                .map(|_| value),
            Keyword::Values if value.count() == 0 => None,
            Keyword::Unknown if !value.is_present() => None,
            Keyword::Values | Keyword::Value | Keyword::Unknown => self.data(&value),
            Keyword::Pattern => self.pattern(value, draft),
            Keyword::Reference => {
                draft.referenced = self.referenced(&value, place);
                self.loosenings += u32::from(draft.referenced.is_none());
                return None;
            }
            Keyword::Consequence => Some(self.subschema(&value, place)),
            Keyword::Condition => {
                Some(self.schema(&value, place)).filter(|_| self.loosenings == loosenings_before)
            }
            Keyword::Branches => self.list(&value, place),
            Keyword::OneOf => {
                let branches = self.list(&value, place);
                if self.loosenings > loosenings_before {
                    draft.loosened_one_of = branches;
                    return None;
                }
                branches
            }
            Keyword::Required => self.key_list(&value, draft),
            Keyword::Dependencies => self.dependencies(&value, draft, place),
            Keyword::Properties => self.properties(&value, draft, place),
            Keyword::PatternProperties => self.pattern_properties(&value, draft, place),
            Keyword::Leftovers if value.as_bool().is_some() => Some(value),
            Keyword::Leftovers => Some(or_true(self.schema(&value, place.of_member()))),
            // Draft 7 wrote a tuple this way.
            Keyword::Items if value.is_array() => {
                draft.old_style_tuple = self.list(&value, place.of_member());
                return None;
            }
            Keyword::Items | Keyword::Member => {
                draft.forbids_more_items |= keyword == Keyword::Items && is_false(&value);
                Some(self.subschema(&value, place.of_member()))
            }
            Keyword::PrefixItems => self.list(&value, place.of_member()),
        };
        self.loosenings += u32::from(kept.is_none());
        kept
    }

    /// A copy of a value that is no schema, unless it would be misread.
    fn data(&self, value: &Payload) -> Option<Payload> {
        let seems_to_refer = self.quirks.fits_grammar && value.mentions("$ref").unwrap_or(true);
        Payload::copy_of(value)
            .ok()
            .filter(|copy| is_intact(copy) && !seems_to_refer)
    }

    fn list(&mut self, schemas: &Payload, place: SchemaPlace) -> Option<Payload> {
        non_empty(
            schemas
                .items()
                .map(|schema| self.subschema(&schema, place))
                .collect(),
        )
    }

    fn referenced(&mut self, reference: &Payload, place: SchemaPlace) -> Option<Payload> {
        let target = self.references.target(resolve(place.document, reference)?);
        match self.references.treatment(reference, &target, place) {
            Treatment::WriteOut => Some(self.target(&target, place)),
            Treatment::Refer(name) => {
                // A definition is repaired later, so it has to count as loosened now.
                self.loosenings += 1;
                let types = valid_type(target.schema.get("type"));
                Some(object! { "$ref" => text!("#/$defs/{}", name), "type" => types })
            }
            Treatment::Omit => None,
        }
    }

    fn pattern(&self, pattern: Payload, draft: &mut Draft) -> Option<Payload> {
        if is_valid_pattern(&pattern) && (!self.quirks.fits_grammar || is_fit_for_grammar(&pattern))
        {
            return Some(pattern);
        }
        let sentence = text!("Must match the regular expression {}", readable(&pattern)?);
        draft.sentences.push(sentence);
        None
    }

    fn properties(
        &mut self,
        schemas: &Payload,
        draft: &mut Draft,
        place: SchemaPlace,
    ) -> Option<Payload> {
        let repaired = schemas.is_record().then(Payload::object)?;
        for key in schemas.keys() {
            let schema = self.subschema(&schemas.get_key(&key), place.of_member());
            repaired.set_key(&self.key(key, draft), &schema);
        }
        Some(repaired)
    }

    fn pattern_properties(
        &mut self,
        schemas: &Payload,
        draft: &mut Draft,
        place: SchemaPlace,
    ) -> Option<Payload> {
        let repaired = schemas.is_record().then(Payload::object)?;
        for pattern in schemas.keys() {
            if !is_valid_pattern(&pattern) || self.quirks.fits_grammar && is_fancy(&pattern) {
                draft.lost_pattern_properties = true;
                return None;
            }
            repaired.set_key(
                &pattern,
                &self.subschema(&schemas.get_key(&pattern), place.of_member()),
            );
        }
        Some(repaired)
    }

    fn dependencies(
        &mut self,
        demands: &Payload,
        draft: &mut Draft,
        place: SchemaPlace,
    ) -> Option<Payload> {
        let repaired = demands.is_record().then(Payload::object)?;
        for key in demands.keys() {
            let demand = demands.get_key(&key);
            let demand = match self.key_list(&demand, draft) {
                Some(keys) => keys,
                None => self.subschema(&demand.record()?, place),
            };
            repaired.set_key(&self.key(key, draft), &demand);
        }
        Some(repaired)
    }

    /// The distinct strings of a list. Draft 3 put `required: true` on the property, which gives `None`.
    fn key_list(&mut self, keys: &Payload, draft: &mut Draft) -> Option<Payload> {
        let distinct = keys.is_array().then(Payload::object)?;
        for key in keys.items().filter_map(Payload::text) {
            distinct.set_key(&self.key(key, draft), &JsValue::TRUE);
        }
        Some(distinct.key_list())
    }

    fn key(&mut self, key: JsString, draft: &mut Draft) -> JsString {
        let may_be_refused =
            self.quirks.plain_keys || self.quirks.fits_grammar && same(&key, literal("$ref"));
        let start = may_be_refused.then(|| String::from(key.slice(0, MAX_KEY_LENGTH)));
        let Some(stand_in) = start.as_deref().and_then(property_stand_in) else {
            return key;
        };
        let stand_in = JsString::from(stand_in);
        self.original_keys.set_key(&stand_in, &key);
        draft.has_stand_ins = true;
        stand_in
    }
}

fn or_any_value(schema: Payload) -> Payload {
    non_empty(schema).unwrap_or_else(any_value)
}

fn or_true(schema: Payload) -> Payload {
    non_empty(schema).unwrap_or_else(|| Payload::of(&true))
}

/// One unknown name spoils the whole list: to drop only that would rule out whatever it meant.
fn valid_type(value: Payload) -> Option<Payload> {
    let distinct = object! {};
    for name in one_or_many(value.clone()) {
        JsonTypes::named(&short_name(&name)?)?;
        distinct.set_key(&name, &JsValue::TRUE);
    }
    if value.is_string() {
        Some(value)
    } else {
        non_empty(distinct.key_list())
    }
}
