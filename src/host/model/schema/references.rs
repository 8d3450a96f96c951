//! Deciding, for each `$ref`, whether its target is written out in place.
//!
//! Ollama drops a property's `$ref`, so that is the rule. A target that contains itself, or would make the
//! schema grow too much, goes into a new `$defs` instead.

use crate::js::schema_ref::name_in;
use crate::js::{JsString, Payload, text};
use js_sys::Map;

/// How many bytes the second and later copies of targets may add to one schema.
const MAX_REPEATED_BYTES: f64 = 16_384.0;
/// Deeper than this, references are no longer written out.
const MAX_WRITTEN_DEPTH: u32 = 32;
const MAX_WEIGHED_DEPTH: f64 = 256.0;

/// Where a schema lies.
#[derive(Clone, Copy)]
pub struct SchemaPlace<'a> {
    /// What `#` means here.
    pub document: &'a Payload,
    /// How many schemas lie around it.
    pub depth: u32,
    /// How many objects and arrays lie around the value that it describes.
    pub value_depth: u32,
}

impl<'a> SchemaPlace<'a> {
    pub fn top(document: &'a Payload) -> Self {
        Self {
            document,
            depth: 0,
            value_depth: 0,
        }
    }

    pub fn of_member(self) -> Self {
        Self {
            value_depth: self.value_depth + 1,
            ..self
        }
    }
}

pub enum Treatment {
    /// Write it out, between [`References::enter`] and [`References::leave`].
    WriteOut(usize),
    /// Refer to this name in the new `$defs`.
    Refer(JsString),
    /// It leads back to itself without describing any member, so it says nothing.
    Omit,
}

/// A target that belongs in the new `$defs`.
#[derive(Clone)]
pub struct Definition {
    pub index: usize,
    pub name: JsString,
    pub schema: Payload,
    pub document: Payload,
}

#[derive(Default)]
struct TargetState {
    /// The `value_depth` at which it is being written out.
    open_at: Option<u32>,
    was_written: bool,
    bytes: Option<f64>,
    name: Option<JsString>,
}

pub struct References {
    /// From a target to its place in `targets`.
    indices: Map,
    targets: Vec<TargetState>,
    unwritten: Vec<Definition>,
    bytes_left: f64,
}

impl References {
    pub fn new() -> Self {
        Self {
            indices: Map::new(),
            targets: Vec::new(),
            unwritten: Vec::new(),
            bytes_left: MAX_REPEATED_BYTES,
        }
    }

    pub fn index_of(&mut self, target: &Payload) -> usize {
        if let Some(index) = self.indices.get(target).as_f64() {
            return index as usize;
        }
        self.indices
            .set(target, &(self.targets.len() as f64).into());
        self.targets.push(TargetState::default());
        self.targets.len() - 1
    }

    pub fn treatment(
        &mut self,
        reference: &Payload,
        target: &Payload,
        place: SchemaPlace,
    ) -> Treatment {
        let index = self.index_of(target);
        let Some(state) = self.targets.get_mut(index) else {
            return Treatment::Omit;
        };
        if state.open_at == Some(place.value_depth) {
            return Treatment::Omit;
        }
        let weigh = || Payload::weigh(target, MAX_WEIGHED_DEPTH).unwrap_or(f64::INFINITY);
        let cost = if state.was_written {
            *state.bytes.get_or_insert_with(weigh)
        } else {
            0.0
        };
        if state.open_at.is_none() && place.depth < MAX_WRITTEN_DEPTH && cost <= self.bytes_left {
            self.bytes_left -= cost;
            return Treatment::WriteOut(index);
        }
        let name = state.name.get_or_insert_with(|| {
            let name = text!("{}_{}", name_in(reference), index);
            self.unwritten.push(Definition {
                index,
                name: name.clone(),
                schema: target.clone(),
                document: place.document.clone(),
            });
            name
        });
        Treatment::Refer(name.clone())
    }

    pub fn enter(&mut self, index: usize, place: SchemaPlace) {
        if let Some(state) = self.targets.get_mut(index) {
            state.open_at = Some(place.value_depth);
            state.was_written = true;
        }
    }

    pub fn leave(&mut self, index: usize) {
        if let Some(state) = self.targets.get_mut(index) {
            state.open_at = None;
        }
    }

    pub fn next_unwritten(&mut self) -> Option<Definition> {
        self.unwritten.pop()
    }
}
