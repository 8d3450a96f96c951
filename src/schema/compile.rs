//! Turns a schema into nodes, one subschema at a time.

use super::budget::MAX_DEPTH;
use super::node::{ANYTHING, Id, NOTHING, Node};
use super::pattern::Patterns;
use super::reference::Reference;
use super::walk::kind;
use super::{Formats, Schema};
use crate::js::{self, Error, JsValue, Json, Result};
use crate::{error, object};

/// `enum` and `const` count twice, since they are read again, and a `$ref` can lead into one.
const MAX_BYTES: f64 = 16e6;
const MAX_NODES: usize = 100_000;

/// A subschema, and what it inherits from those around it.
#[derive(Clone)]
pub struct Source {
    pub json: JsValue,
    /// The URI that its references are relative to.
    pub base: JsValue,
    pub resource: Id,
    pub draft7: bool,
}

pub struct Compiler {
    pub formats: Formats,
    pub bytes: f64,
    pub nodes: Vec<Node>,
    /// By node. Those past the end of `nodes` are still to be compiled.
    pub sources: Vec<Source>,
    /// A `Map` from the object of a subschema to its node.
    ids: JsValue,
    /// Nodes by the URI of their `$id` or anchor.
    pub named: JsValue,
    /// By anchor name, then by resource: the node with that `$dynamicAnchor`.
    pub dynamic_anchors: JsValue,
    pub references: Vec<Reference>,
    pub patterns: Patterns,
}

pub fn compile(schema: &JsValue, formats: Formats) -> Result<Schema> {
    let bytes = add_bytes(0.0, schema)?;
    // A copy as JSON: nothing in it is shared, throws when read, or changes later.
    let json = js::stringify(schema).and_then(|text| js::parse_json(&text)).unwrap_or_default();
    let base = js::literal("https://schema.invalid/root").clone();
    let outside = Source { json: object! {}, base, resource: NOTHING + 1, draft7: false };
    let mut compiler = Compiler {
        formats,
        bytes,
        nodes: Vec::new(),
        sources: vec![outside.clone(), outside.clone()],
        ids: js::construct("Map", &[])?,
        named: object! {},
        dynamic_anchors: object! {},
        references: Vec::new(),
        patterns: Patterns::new(),
    };
    let root = compiler.subschema(&outside, "root", &json)?;
    // References wait until every `$id` is known. One may lead to a place that no keyword did.
    loop {
        if let Some(source) = compiler.sources.get(compiler.nodes.len()) {
            compiler.compile_next(source.clone())?;
        } else if let Some(reference) = compiler.references.pop() {
            compiler.link(&reference)?;
        } else {
            return Ok(Schema { nodes: compiler.nodes, root, patterns: compiler.patterns });
        }
    }
}

impl Compiler {
    /// The node that `json`, found under `keyword` of `parent`, has or will have.
    pub fn subschema(&mut self, parent: &Source, keyword: &'static str, json: &JsValue) -> Result<Id> {
        if let Some(accepts) = json.as_bool() {
            return Ok(if accepts { ANYTHING } else { NOTHING });
        }
        if !json.is_record() {
            return Err(malformed(keyword, json));
        }
        if let Some(id) = self.ids.ask("get", &[json]).number() {
            return Ok(id as Id);
        }
        let id = self.sources.len();
        if id > MAX_NODES {
            return Err(too_large());
        }
        self.ids.ask("set", &[json, &id]);
        self.sources.push(Source { json: json.clone(), ..parent.clone() });
        Ok(id)
    }

    fn compile_next(&mut self, mut source: Source) -> Result<()> {
        let id = self.nodes.len();
        let kinds = if id == NOTHING { 0 } else { kind::ANY };
        let mut node = Node { kinds, resource: 0, assertions: Vec::new(), applicators: Vec::new() };
        if id > NOTHING {
            self.identify(id, &mut source)?;
            node.resource = source.resource;
            self.read_keywords(&source, &mut node)?;
            if let Some(stored) = self.sources.get_mut(id) {
                *stored = source;
            }
        }
        self.nodes.push(node);
        Ok(())
    }
}

pub fn add_bytes(total: f64, json: &JsValue) -> Result<f64> {
    json.weigh(MAX_DEPTH).map(|bytes| total + bytes).filter(|total| *total <= MAX_BYTES).ok_or_else(too_large)
}

pub fn malformed(keyword: &'static str, value: &JsValue) -> Error {
    error!(
        Validation,
        "The schema is malformed: its {} cannot be {}. Correct the schema.",
        keyword,
        quote(value)
    )
}

pub fn too_large() -> Error {
    error!(Limit, "The schema is too large, nests too deeply or contains itself. Simplify it, or use $ref.")
}

/// A part of the schema as JSON, short enough for a message.
pub fn quote(value: &JsValue) -> JsValue {
    js::excerpt(&js::stringify(value).unwrap_or_default())
}
