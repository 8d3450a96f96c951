//! Dialects, `$id`s and anchors, and the references that lead to them. Nothing is ever fetched.

use super::compiler::{Compiler, Reference};
use super::subschema::Subschema;
use crate::js::schema_ref::split_reference;
use crate::js::{self, JsString, JsValue, Payload, ToJs, Url, same, text};
use crate::schema::fault::{dangling_reference, malformed, too_large, unknown_dialect};
use crate::schema::kind;
use crate::schema::node::{Application, Applicator, NodeId};
use wasm_bindgen::JsCast;

const MAX_URI_LENGTH: u32 = 2048;
/// The group is present for draft-07.
const DIALECTS: &str =
    r"^(?:https?://)?json-schema\.org/(?:(draft[-/]0?7/)|draft[-/]2020-12/)?schema/?#?$";

/// Where a URI reference leads.
struct ReferenceTarget {
    document: JsString,
    fragment: Payload,
    /// An anchor is one token. A pointer starts with an empty one, which names the document.
    tokens: Payload,
}

impl Compiler {
    /// Reads the dialect and the names of a subschema.
    pub fn identify(&mut self, id: NodeId, source: &mut Subschema) {
        let uri = source.get("$id");
        if (id == source.resource || uri.is_some())
            && let Some(dialect) = source.get("$schema")
        {
            match js::captures(&dialect, DIALECTS) {
                Some(groups) => source.draft7 = groups.at(1).is_present(),
                None => self.fail(unknown_dialect(&dialect)),
            }
        }
        if let Some(uri) = uri
            && !(source.draft7 && source.get("$ref").is_some())
        {
            let Some(address) = self.resolve(&uri, &source.base) else {
                return self.fail(malformed("$id", &uri));
            };
            if !same(&address.document, &source.base) {
                (source.base, source.resource) = (address.document.into(), id);
            }
            if !address.fragment.is("") {
                self.name(source, &address.fragment, id);
            }
        }
        if id == source.resource {
            self.name(source, js::literal(""), id);
        }
        if let Some(anchor) = source.get("$anchor") {
            self.name(source, &anchor, id);
        }
        if let Some(anchor) = source.get("$dynamicAnchor").and_then(Payload::text) {
            self.name(source, &anchor, id);
            let offers = self.dynamic_anchors.get_key(&anchor).or(Payload::object());
            offers.set_key(&source.resource.to_js(), &id.to_js());
            self.dynamic_anchors.set_key(&anchor, &offers);
        }
    }

    fn name(&self, source: &Subschema, anchor: &JsValue, id: NodeId) {
        let uri = text!("{}#{}", *source.base, *anchor);
        self.named.set_key(&uri, &id.to_js());
    }

    /// Adds a reference to the node that makes it.
    pub fn link(&mut self, reference: &Reference) {
        if self.follow(reference).is_none() {
            self.fail(dangling_reference(&reference.uri));
        }
    }

    fn follow(&mut self, reference: &Reference) -> Option<()> {
        let from = self.sources.get(reference.from)?.clone();
        let address = self.resolve(&reference.uri, &from.base)?;
        let mut tokens = address.tokens.items();
        let name = text!("{}#{}", address.document, tokens.next()?);
        let start = self.named.get_key(&name).number()?;
        let start = self.sources.get(start as NodeId)?.clone();
        let mut target = start.json.clone();
        for token in tokens {
            target = target.get_key(&token);
        }
        if target.is_undefined() {
            return None;
        }
        let is_dynamic =
            reference.dynamic && same(&target.get("$dynamicAnchor"), &address.fragment);
        let application = if is_dynamic {
            Application::Dynamic(self.dynamic_anchors.get_key(&address.fragment))
        } else {
            Application::All
        };
        let schemas = [self.subschema(&start, "$ref", &target)].to_vec();
        let node = self.nodes.get_mut(reference.from)?;
        node.settled = if from.is_nullable { kind::NULL } else { 0 };
        node.applicators.insert(
            0,
            Applicator {
                kinds: kind::ANY,
                application,
                schemas,
            },
        );
        Some(())
    }

    fn resolve(&mut self, uri: &Payload, base: &JsString) -> Option<ReferenceTarget> {
        let parts = uri.is_string().then(|| split_reference(uri))?;
        let path = parts.at(0);
        let document = if path.is("") {
            base.clone()
        } else {
            Url::parse(path.unchecked_ref(), Some(base))?.href()
        };
        if document.length() > MAX_URI_LENGTH {
            self.fail(too_large());
        }
        Some(ReferenceTarget {
            document,
            fragment: parts.at(1),
            tokens: parts.at(2),
        })
    }
}
