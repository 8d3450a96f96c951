//! Dialects, `$id`s and anchors, and the references that lead to them. Nothing is ever fetched.

use super::compiler::{Compiler, Reference};
use super::subschema::Subschema;
use crate::js::schema_ref::split_reference;
use crate::js::{self, Error, JsString, JsValue, Payload, Result, ToJs, Url, same, text};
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
    pub fn identify(&mut self, id: NodeId, source: &mut Subschema) -> Result<()> {
        let uri = source.get("$id");
        if (id == source.resource || uri.is_some())
            && let Some(dialect) = source.get("$schema")
        {
            let groups =
                js::captures(&dialect, DIALECTS).ok_or_else(|| unknown_dialect(&dialect))?;
            source.draft7 = groups.at(1).is_present();
        }
        if let Some(uri) = uri
            && !(source.draft7 && source.get("$ref").is_some())
        {
            let address = resolve(&uri, &source.base, || malformed("$id", &uri))?;
            if !same(&address.document, &source.base) {
                (source.base, source.resource) = (address.document, id);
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
        Ok(())
    }

    fn name(&self, source: &Subschema, anchor: &JsValue, id: NodeId) {
        let uri = text!("{}#{}", source.base, *anchor);
        self.named.set_key(&uri, &id.to_js());
    }

    /// Adds a reference to the node that makes it.
    pub fn link(&mut self, reference: &Reference) -> Result<()> {
        let dangling = || dangling_reference(&reference.uri);
        let address = resolve(&reference.uri, &reference.base, dangling)?;
        let (start, target) = self.find(&address).ok_or_else(dangling)?;
        let is_dynamic =
            reference.dynamic && same(&target.get("$dynamicAnchor"), &address.fragment);
        let application = if is_dynamic {
            Application::Dynamic(self.dynamic_anchors.get_key(&address.fragment))
        } else {
            Application::All
        };
        let applicator = Applicator {
            kinds: kind::ANY,
            application,
            schemas: vec![self.subschema(&start, "$ref", &target)?],
        };
        let node = self.nodes.get_mut(reference.from).ok_or_else(dangling)?;
        node.applicators.insert(0, applicator);
        Ok(())
    }

    /// The named subschema at which an address starts, and the JSON that it leads to from there.
    fn find(&self, address: &ReferenceTarget) -> Option<(Subschema, Payload)> {
        let mut tokens = address.tokens.items();
        let name = text!("{}#{}", address.document, tokens.next()?);
        let start = self.named.get_key(&name).number()?;
        let start = self.sources.get(start as NodeId)?.clone();
        let target = tokens.fold(start.json.clone(), |json, token| json.get_key(&token));
        (!target.is_undefined()).then_some((start, target))
    }
}

/// `invalid` gives the error for what is not a URI reference.
fn resolve(uri: &Payload, base: &JsString, invalid: impl Fn() -> Error) -> Result<ReferenceTarget> {
    if !uri.is_string() {
        return Err(invalid());
    }
    let parts = split_reference(uri);
    let path = parts.at(0);
    let document = if path.is("") {
        base.clone()
    } else {
        let url = Url::parse(path.unchecked_ref(), Some(base));
        url.ok_or_else(invalid)?.href()
    };
    if document.length() > MAX_URI_LENGTH {
        return Err(too_large());
    }
    Ok(ReferenceTarget {
        document,
        fragment: parts.at(1),
        tokens: parts.at(2),
    })
}
