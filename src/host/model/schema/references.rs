//! Deciding, for each `$ref`, whether its target is written out in place.
//!
//! Ollama drops a property's `$ref`, so that is the rule. A target that contains itself, or would make the
//! schema grow too much, goes into a new `$defs` instead.

use crate::js::schema_ref::name_in;
use crate::js::{JsString, Payload, text};
use js_sys::Map;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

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
    WriteOut,
    /// Refer to this name in the new `$defs`.
    Refer(JsString),
    /// It leads back to itself without describing any member, so it says nothing.
    Omit,
}

/// A target that belongs in the new `$defs`.
pub struct Definition {
    pub name: JsString,
    pub target: Rc<RefTarget>,
    pub document: Payload,
}

/// A schema that a `$ref` may lead to.
#[derive(Default)]
pub struct RefTarget {
    pub schema: Payload,
    /// The `value_depth` at which it is being written out.
    pub open_at: Cell<Option<u32>>,
    pub was_written: Cell<bool>,
    index: usize,
    bytes: OnceCell<f64>,
    name: OnceCell<JsString>,
}

pub struct References {
    /// From a target's schema to its place in `targets`.
    indices: Map,
    targets: Vec<Rc<RefTarget>>,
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

    /// The same target for the same object.
    pub fn target(&mut self, schema: Payload) -> Rc<RefTarget> {
        if let Some(index) = self.indices.get(&schema).as_f64()
            && let Some(known) = self.targets.get(index as usize)
        {
            return known.clone();
        }
        let index = self.targets.len();
        self.indices.set(&schema, &(index as f64).into());
        let target = Rc::new(RefTarget {
            schema,
            index,
            ..RefTarget::default()
        });
        self.targets.push(target.clone());
        target
    }

    pub fn treatment(
        &mut self,
        reference: &Payload,
        target: &Rc<RefTarget>,
        place: SchemaPlace,
    ) -> Treatment {
        let open_at = target.open_at.get();
        if open_at == Some(place.value_depth) {
            return Treatment::Omit;
        }
        let weigh = || Payload::weigh(&target.schema, MAX_WEIGHED_DEPTH).unwrap_or(f64::INFINITY);
        let cost = if target.was_written.get() {
            *target.bytes.get_or_init(weigh)
        } else {
            0.0
        };
        if open_at.is_none() && place.depth < MAX_WRITTEN_DEPTH && cost <= self.bytes_left {
            self.bytes_left -= cost;
            return Treatment::WriteOut;
        }
        let name = target.name.get_or_init(|| {
            let name = text!("{}_{}", name_in(reference), target.index);
            self.unwritten.push(Definition {
                name: name.clone(),
                target: target.clone(),
                document: place.document.clone(),
            });
            name
        });
        Treatment::Refer(name.clone())
    }

    pub fn next_unwritten(&mut self) -> Option<Definition> {
        self.unwritten.pop()
    }
}
