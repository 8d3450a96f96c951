//! What is known of a schema while it is being compiled.

use super::subschema::Subschema;
use crate::js::{Error, Payload, ToJs};
use crate::protocol::is_empty_json;
use crate::schema::fault::{malformed, too_large};
use crate::schema::format::Formats;
use crate::schema::limit::MAX_DEPTH;
use crate::schema::node::{ANYTHING, NOTHING, Node, NodeId};
use crate::schema::pattern::Patterns;
use js_sys::Map;
use wasm_bindgen::JsCast;

/// `enum` and `const` count twice, since they are read again, and a `$ref` can lead into one.
const MAX_BYTES: f64 = 16e6;
pub const MAX_NODES: usize = 100_000;

/// A `$ref` or `$dynamicRef` that is still to be followed.
pub struct Reference {
    pub from: NodeId,
    pub uri: Payload,
    pub dynamic: bool,
}

pub struct Compiler {
    pub formats: Formats,
    bytes: f64,
    pub nodes: Vec<Node>,
    /// By node. Those past the end of `nodes` are still to be compiled.
    pub sources: Vec<Subschema>,
    /// Nodes by the object of their subschema.
    ids: Map,
    /// Nodes by the URI of their `$id` or anchor.
    pub named: Payload,
    /// By anchor name, then by resource: the node with that `$dynamicAnchor`.
    pub dynamic_anchors: Payload,
    pub references: Vec<Reference>,
    pub patterns: Patterns,
    /// The first fault. It is kept here because an early return from each keyword costs a kilobyte.
    pub fault: Option<Error>,
}

impl Compiler {
    pub fn new(formats: Formats, outside: &Subschema) -> Self {
        Self {
            formats,
            bytes: 0.0,
            nodes: Vec::new(),
            // These stand for `true` and `false`.
            sources: vec![outside.clone(), outside.clone()],
            ids: Map::new(),
            named: Payload::object(),
            dynamic_anchors: Payload::object(),
            references: Vec::new(),
            patterns: Patterns::new(),
            fault: None,
        }
    }

    /// The node that `json`, found under `keyword` of `parent`, has or will have.
    pub fn subschema(
        &mut self,
        parent: &Subschema,
        keyword: &'static str,
        json: &Payload,
    ) -> NodeId {
        let id = self.sources.len();
        if !json.is_record() {
            if json.as_bool().is_none() && !is_empty(json) {
                self.fail(malformed(keyword, json));
            }
            return if json.as_bool() == Some(false) {
                NOTHING
            } else {
                ANYTHING
            };
        } else if self.fault.is_some() {
            return ANYTHING;
        } else if let Some(known) = self.ids.get(json).unchecked_ref::<Payload>().number() {
            return known as NodeId;
        } else if id > MAX_NODES {
            self.fail(too_large());
        }
        self.ids.set(json, &id.to_js());
        self.sources.push(parent.child(json));
        id
    }

    pub fn fail(&mut self, fault: Error) {
        self.fault.get_or_insert(fault);
    }

    /// Whether the schema is still within its limit.
    pub fn add_bytes(&mut self, json: &Payload) -> bool {
        self.bytes += Payload::weigh(json, MAX_DEPTH).unwrap_or(f64::INFINITY);
        self.bytes <= MAX_BYTES
    }
}

/// PHP writes an empty object as `[]`, Go as `null`, and Lua an empty list as `{}`.
pub fn is_empty(json: &Payload) -> bool {
    json.is_null() || is_empty_json(json)
}
