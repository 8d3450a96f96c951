//! Turns a schema into nodes, one subschema at a time.

use super::budget::MAX_DEPTH;
use super::node::{ANYTHING, Applicator, Id, NOTHING, Node, Rule};
use super::pattern::Patterns;
use super::reference::Reference;
use super::walk::{key_bits, kind};
use super::{Formats, Schema};
use crate::js::{self, Error, JsValue, Json, Result, ToJs};
use crate::{array, error, object};

/// `enum` and `const` count twice, since they are read again, and a `$ref` can lead into one.
const MAX_BYTES: f64 = 16e6;
pub const MAX_NODES: usize = 100_000;

/// A subschema, and what it inherits from those around it.
#[derive(Clone)]
pub struct Source {
    pub json: JsValue,
    /// The URI that its references are relative to.
    pub base: JsValue,
    pub resource: Id,
    pub draft7: bool,
    key_bits: i32,
}

impl Source {
    /// Of some fifty keywords a subschema has a few, and most of the others are ruled out without a call.
    pub fn get(&self, keyword: &'static str) -> Option<JsValue> {
        let hash = keyword.len() as u32 + u32::from(*keyword.as_bytes().first()?);
        if self.key_bits.wrapping_shr(hash) & 1 == 0 {
            return None;
        }
        Some(self.json.get(keyword)).filter(JsValue::is_present)
    }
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
    /// The first fault. It is kept here because an early return from each keyword costs a kilobyte.
    pub fault: Option<Error>,
}

pub fn compile(schema: &JsValue, formats: Formats) -> Result<Schema> {
    let mut bytes = 0.0;
    if !add_bytes(&mut bytes, schema) {
        return Err(too_large());
    }
    // A copy as JSON: nothing in it is shared, throws when read, or changes later.
    let json = js::stringify(schema)
        .and_then(|text| js::parse_json(&text))
        .unwrap_or_default();
    let base = crate::js::untyped::literal("https://schema.invalid/root").clone();
    let outside = Source {
        json: object! {},
        base,
        resource: NOTHING + 1,
        draft7: false,
        key_bits: 0,
    };
    let mut compiler = Compiler {
        formats,
        bytes,
        nodes: Vec::new(),
        sources: vec![outside.clone(), outside.clone()],
        ids: js::map(),
        named: object! {},
        dynamic_anchors: object! {},
        references: Vec::new(),
        patterns: Patterns::new(),
        fault: None,
    };
    let root = compiler.subschema(&outside, "root", &json);
    // References wait until every `$id` is known. One may lead to a place that no keyword did.
    loop {
        if let Some(fault) = compiler.fault {
            return Err(fault);
        } else if let Some(source) = compiler.sources.get(compiler.nodes.len()) {
            compiler.compile_next(source.clone());
        } else if let Some(reference) = compiler.references.pop() {
            compiler.link(&reference);
        } else {
            share_settled_kinds(&compiler.nodes);
            let root = [Applicator {
                kinds: kind::ANY,
                rule: Rule::All,
                schemas: [root].to_vec(),
            }];
            return Ok(Schema {
                nodes: compiler.nodes,
                root,
                patterns: compiler.patterns,
            });
        }
    }
}

/// Tells each list of property names which kinds need no trial. That is known only once references are linked.
fn share_settled_kinds(nodes: &[Node]) {
    for node in nodes {
        for Applicator { rule, schemas, .. } in &node.applicators {
            if let Rule::Properties { names, .. } = rule {
                let settled = names.get("settled");
                for &schema in schemas {
                    settled.push(&nodes[schema].settled.to_js());
                }
            }
        }
    }
}

impl Compiler {
    /// The node that `json`, found under `keyword` of `parent`, has or will have.
    pub fn subschema(&mut self, parent: &Source, keyword: &'static str, json: &JsValue) -> Id {
        let id = self.sources.len();
        if let Some(accepts) = json.as_bool() {
            return if accepts { ANYTHING } else { NOTHING };
        } else if self.fault.is_some() {
            return ANYTHING;
        } else if !json.is_record() {
            self.fail(malformed(keyword, json));
        } else if let Some(known) = self.ids.ask("get", array![json]).number() {
            return known as Id;
        } else if id > MAX_NODES {
            self.fail(too_large());
        }
        self.ids.ask("set", array![json, id]);
        self.sources.push(Source {
            json: json.clone(),
            ..parent.clone()
        });
        id
    }

    pub fn fail(&mut self, fault: Error) {
        self.fault.get_or_insert(fault);
    }

    fn compile_next(&mut self, mut source: Source) {
        let id = self.nodes.len();
        let kinds = if id == NOTHING { 0 } else { kind::ANY };
        let mut node = Node {
            kinds,
            settled: kinds,
            resource: 0,
            assertions: Vec::new(),
            applicators: Vec::new(),
        };
        if id > NOTHING {
            source.key_bits = key_bits(&source.json);
            self.identify(id, &mut source);
            node.resource = source.resource;
            self.read_keywords(&source, &mut node);
            if let Some(stored) = self.sources.get_mut(id) {
                *stored = source;
            }
        }
        self.nodes.push(node);
    }
}

/// Whether the total is still within the limit.
pub fn add_bytes(total: &mut f64, json: &JsValue) -> bool {
    *total += json.weigh(MAX_DEPTH).unwrap_or(f64::INFINITY);
    *total <= MAX_BYTES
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
    error!(
        Limit,
        "The schema is too large, nests too deeply or contains itself. Simplify it, or use $ref."
    )
}

/// A part of the schema as JSON, short enough for a message.
pub fn quote(value: &JsValue) -> JsValue {
    js::excerpt(&js::stringify(value).unwrap_or_default()).into()
}
