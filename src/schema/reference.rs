//! Dialects, `$id`s and anchors, and the references that lead to them. Nothing is ever fetched.

use super::compile::{Compiler, Source, malformed, quote, too_large};
use super::node::{Applicator, Id, Rule};
use super::pattern::search;
use super::walk::kind;
use crate::js::{self, JsValue, Json, Result, ToJs};
use crate::{array, error, object, text};

const MAX_URI_LENGTH: f64 = 2048.0;
const DIALECTS: &str = r"^(?:https?://)?json-schema\.org/(?:(draft[-/]0?7/)|draft[-/]2020-12/)?schema/?#?$";

pub struct Reference {
    pub from: Id,
    pub uri: JsValue,
    pub dynamic: bool,
}

impl Compiler {
    /// Reads the dialect and the names of a subschema.
    pub fn identify(&mut self, id: Id, source: &mut Source) -> Result<()> {
        let json = source.json.clone();
        let (dialect, uri) = (json.get("$schema"), json.get("$id"));
        if dialect.is_present() && (id == source.resource || uri.is_present()) {
            source.draft7 = is_draft7(&dialect)?;
        }
        if id == source.resource {
            self.name(&source.base, &"", id);
        }
        if uri.is_present() && !(source.draft7 && json.get("$ref").is_present()) {
            let (document, anchor) = resolve(&uri, &source.base)?.ok_or_else(|| malformed("$id", &uri))?;
            if !document.same(&source.base) {
                self.name(&document, &"", id);
                (source.base, source.resource) = (document, id);
            }
            if anchor.is_truthy() {
                self.name(&source.base, &anchor, id);
            }
        }
        let dynamic_anchor = json.get("$dynamicAnchor");
        for anchor in [&json.get("$anchor"), &dynamic_anchor] {
            if anchor.is_string() {
                self.name(&source.base, anchor, id);
            }
        }
        if dynamic_anchor.is_string() {
            let offers = self.dynamic_anchors.get_key(&dynamic_anchor).or(&object! {});
            offers.set_key(&source.resource.to_js(), &id.to_js());
            self.dynamic_anchors.set_key(&dynamic_anchor, &offers);
        }
        Ok(())
    }

    fn name(&self, document: &JsValue, anchor: &impl ToJs, id: Id) {
        self.named.set_key(&js::fill("{}#{}", array![document, anchor]), &id.to_js());
    }

    /// Adds a reference to the node that makes it.
    pub fn link(&mut self, reference: &Reference) -> Result<()> {
        let unresolved = || {
            error!(
                Validation,
                "The schema's $ref {} leads nowhere. Other documents are never fetched: put the target in $defs.",
                quote(&reference.uri)
            )
        };
        let base = &self.sources.get(reference.from).ok_or_else(unresolved)?.base;
        let (document, fragment) = resolve(&reference.uri, base)?.ok_or_else(unresolved)?;
        let is_pointer = fragment.ask("startsWith", array!["/"]).is_true();
        let name = if is_pointer { text!("{}#", document) } else { text!("{}#{}", document, fragment) };
        let start = self.named.get_key(&name).number().and_then(|id| self.sources.get(id as Id));
        let start = start.ok_or_else(unresolved)?.clone();

        let mut target = start.json.clone();
        for token in fragment.ask("split", array!["/"]).items().skip(1) {
            target = target
                .get_key(&token.ask("replaceAll", array!["~1", "/"]).ask("replaceAll", array!["~0", "~"]));
            if target.is_undefined() {
                return Err(unresolved());
            }
        }
        let rule = if reference.dynamic && target.get("$dynamicAnchor").same(&fragment) {
            Rule::Dynamic(self.dynamic_anchors.get_key(&fragment))
        } else {
            Rule::All
        };
        let schemas = [self.subschema(&start, "$ref", &target)].to_vec();
        if let Some(node) = self.nodes.get_mut(reference.from) {
            node.settled = 0;
            node.applicators.insert(0, Applicator { kinds: kind::ANY, rule, schemas });
        }
        Ok(())
    }
}

fn is_draft7(dialect: &JsValue) -> Result<bool> {
    let found = search(DIALECTS, dialect);
    if !found.is_present() {
        let template = "The schema's dialect {} is not supported. Use JSON Schema 2020-12 or draft-07.";
        return Err(error!(Unsupported, template, quote(dialect)));
    }
    Ok(found.at(1).is_present())
}

/// The document that `uri` names, and its decoded fragment.
fn resolve(uri: &JsValue, base: &JsValue) -> Result<Option<(JsValue, JsValue)>> {
    let parts = search("^([^#]*)#?([^]*)", uri);
    let path = parts.at(1);
    let document =
        if path.is("") { Some(base.clone()) } else { js::parse_url(&path, base).map(|url| url.get("href")) };
    let Some(document) = document.filter(|_| uri.is_string()) else { return Ok(None) };
    if document.get("length").number() > Some(MAX_URI_LENGTH) {
        return Err(too_large());
    }
    // Generators often leave a `%` in a name unescaped.
    let fragment = js::global("decodeURIComponent").call(array![parts.at(2)]).unwrap_or(parts.at(2));
    Ok(Some((document, fragment)))
}
