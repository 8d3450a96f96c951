//! What is known of a schema while it is being compiled.

use super::subschema::Subschema;
use crate::js::{JsString, Payload, Result, ToJs};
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
    pub base: JsString,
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
}

impl Compiler {
    pub fn new(formats: Formats, outside: &Subschema) -> Self {
        Self {
            formats,
            bytes: 0.0,
            // These stand for `true` and `false`.
            nodes: vec![Node::ACCEPTING, Node::REFUSING],
            sources: vec![outside.clone(), outside.clone()],
            ids: Map::new(),
            named: Payload::object(),
            dynamic_anchors: Payload::object(),
            references: Vec::new(),
            patterns: Patterns::new(),
        }
    }

    /// The node that `json`, found under `keyword` of `parent`, has or will have.
    pub fn subschema(
        &mut self,
        parent: &Subschema,
        keyword: &'static str,
        json: &Payload,
    ) -> Result<NodeId> {
        if !json.is_record() {
            return match json.as_bool() {
                Some(false) => Ok(NOTHING),
                None if !is_empty(json) => Err(malformed(keyword, json)),
                _ => Ok(ANYTHING),
            };
        }
        if let Some(known) = self.ids.get(json).unchecked_ref::<Payload>().number() {
            return Ok(known as NodeId);
        }
        let id = self.sources.len();
        if id > MAX_NODES {
            return Err(too_large());
        }
        self.ids.set(json, &id.to_js());
        self.sources.push(parent.child(json));
        Ok(id)
    }

    /// Fails once the schema is over its limit.
    pub fn add_bytes(&mut self, json: &Payload) -> Result<()> {
        self.bytes += Payload::weigh(json, MAX_DEPTH).unwrap_or(f64::INFINITY);
        match self.bytes <= MAX_BYTES {
            true => Ok(()),
            false => Err(too_large()),
        }
    }
}

/// PHP writes an empty object as `[]`, Go as `null`, and Lua an empty list as `{}`.
pub fn is_empty(json: &Payload) -> bool {
    json.is_null() || is_empty_json(json)
}
