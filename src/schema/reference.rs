//! Dialects, `$id`s and anchors, and the references that lead to them. Nothing is ever fetched.

use super::compile::{Compiler, Source, malformed, quote, too_large};
use super::node::{Applicator, Id, Rule};
use super::walk::kind;
use crate::js::strings::{replace_all, search};
use crate::js::{self, JsValue, Json, ToJs};
use crate::{array, error, object, text};

const MAX_URI_LENGTH: f64 = 2048.0;
const DIALECTS: &str =
    r"^(?:https?://)?json-schema\.org/(?:(draft[-/]0?7/)|draft[-/]2020-12/)?schema/?#?$";

pub struct Reference {
    pub from: Id,
    pub uri: JsValue,
    pub dynamic: bool,
}

impl Compiler {
    /// Reads the dialect and the names of a subschema.
    pub fn identify(&mut self, id: Id, source: &mut Source) {
        let uri = source.get("$id");
        if (id == source.resource || uri.is_some())
            && let Some(dialect) = source.get("$schema")
        {
            let found = search(DIALECTS, &dialect);
            source.draft7 = found.at(1).is_present();
            if !found.is_present() {
                let template = "The schema's dialect {} is not supported. Use JSON Schema 2020-12 or draft-07.";
                self.fail(error!(Unsupported, template, quote(&dialect)));
            }
        }
        if let Some(uri) = uri
            && !(source.draft7 && source.get("$ref").is_some())
        {
            let Some((document, anchor)) = self.resolve(&uri, &source.base) else {
                return self.fail(malformed("$id", &uri));
            };
            if !document.same(&source.base) {
                (source.base, source.resource) = (document, id);
            }
            if !anchor.is("") {
                self.name(source, &anchor, id);
            }
        }
        if id == source.resource {
            self.name(source, crate::js::untyped::literal(""), id);
        }
        if let Some(anchor) = source.get("$anchor") {
            self.name(source, &anchor, id);
        }
        if let Some(anchor) = source.get("$dynamicAnchor").filter(JsValue::is_string) {
            self.name(source, &anchor, id);
            let offers = self.dynamic_anchors.get_key(&anchor).or(&object! {});
            offers.set_key(&source.resource.to_js(), &id.to_js());
            self.dynamic_anchors.set_key(&anchor, &offers);
        }
    }

    fn name(&self, source: &Source, anchor: &JsValue, id: Id) {
        self.named
            .set_key(&text!("{}#{}", source.base, anchor), &id.to_js());
    }

    /// Adds a reference to the node that makes it.
    pub fn link(&mut self, reference: &Reference) {
        if let Some((rule, target)) = self.follow(reference)
            && let Some(node) = self.nodes.get_mut(reference.from)
        {
            node.settled = 0;
            node.applicators.insert(
                0,
                Applicator {
                    kinds: kind::ANY,
                    rule,
                    schemas: [target].to_vec(),
                },
            );
        } else {
            let template = "The schema's $ref {} leads nowhere. Other documents are never fetched: put the target in $defs.";
            self.fail(error!(Validation, template, quote(&reference.uri)));
        }
    }

    fn follow(&mut self, reference: &Reference) -> Option<(Rule, Id)> {
        let base = self.sources.get(reference.from)?.base.clone();
        let (document, fragment) = self.resolve(&reference.uri, &base)?;
        // An anchor is one token. A pointer starts with an empty one, which names the document.
        let mut tokens = fragment.ask("split", array!["/"]).items();
        let start = self
            .named
            .get_key(&text!("{}#{}", document, tokens.next()?))
            .number()?;
        let start = self.sources.get(start as Id)?.clone();
        let mut target = start.json.clone();
        for token in tokens {
            target = target.get_key(&replace_all(&replace_all(&token, "~1", "/"), "~0", "~"));
            if target.is_undefined() {
                return None;
            }
        }
        let id = self.subschema(&start, "$ref", &target);
        let is_dynamic = reference.dynamic && target.get("$dynamicAnchor").same(&fragment);
        Some((
            if is_dynamic {
                Rule::Dynamic(self.dynamic_anchors.get_key(&fragment))
            } else {
                Rule::All
            },
            id,
        ))
    }

    /// The document that `uri` names, and its decoded fragment.
    fn resolve(&mut self, uri: &JsValue, base: &JsValue) -> Option<(JsValue, JsValue)> {
        if !uri.is_string() {
            return None;
        }
        let parts = search("^([^#]*)#?([^]*)", uri);
        let (path, fragment) = (parts.at(1), parts.at(2));
        let document = if path.is("") {
            base.clone()
        } else {
            js::parse_url(&path, base)?.get("href")
        };
        if document.get("length").number()? > MAX_URI_LENGTH {
            self.fail(too_large());
        }
        // Generators often leave a `%` in a name unescaped.
        Some((
            document,
            js::global("decodeURIComponent")
                .call(array![fragment])
                .unwrap_or(fragment),
        ))
    }
}
