//! One listing of one server's tools, under the names that models know them by.

use super::client::SchemaCheck;
use super::interop::digest::digest;
use super::model::reader::READ_TOOL;
use super::model::relevance;
use super::model::schema::SchemaCache;
use super::name_map::NameMap;
use super::names;
use super::rank::Document;
use super::rules::consent::Visibility;
use crate::js::{Payload, Result, object};
use crate::protocol::block::one_or_many;
use std::cell::OnceCell;
use std::rc::Rc;

/// Names are copied into wasm memory, which never shrinks. The specification suggests at most 128.
pub const MAX_TOOL_NAME: u32 = 1024;

pub struct ToolEntry {
    pub server: Rc<str>,
    pub model_name: String,
    pub own_name: String,
    pub definition: Payload,
    pub visibility: Visibility,
    pub schemas: SchemaCache,
    /// Its `inputSchema` and `outputSchema`, compiled when first needed.
    pub input_check: OnceCell<Result<SchemaCheck>>,
    pub output_check: OnceCell<Result<SchemaCheck>>,
    document: OnceCell<Document>,
    digest: OnceCell<Result<String>>,
    shown: OnceCell<Payload>,
}

impl ToolEntry {
    fn new(server: Rc<str>, model_name: String, own_name: String, definition: Payload) -> Rc<Self> {
        Rc::new(Self {
            server,
            model_name,
            own_name,
            visibility: visibility_of(&definition),
            definition,
            schemas: SchemaCache::default(),
            input_check: OnceCell::new(),
            output_check: OnceCell::new(),
            document: OnceCell::new(),
            digest: OnceCell::new(),
            shown: OnceCell::new(),
        })
    }

    /// Reading a server's resources, as the tool that the user is asked about.
    pub fn reader(server: &str) -> Rc<Self> {
        let properties = object! { "uri" => object! { "type" => "string" } };
        let definition = object! {
            "name" => READ_TOOL,
            "description" => "Reads one of this server's resources.",
            "inputSchema" => object! { "type" => "object", "properties" => properties },
            "annotations" => object! { "readOnlyHint" => true },
        };
        Self::new(
            server.into(),
            READ_TOOL.into(),
            READ_TOOL.into(),
            definition,
        )
    }

    pub fn document(&self) -> &Document {
        self.document
            .get_or_init(|| relevance::document(&self.server, &self.definition))
    }

    /// The app's copy of the definition: what it does to this changes no call.
    pub fn shown(&self) -> &Payload {
        self.shown
            .get_or_init(|| Payload::copy_of(&self.definition).unwrap_or_default())
    }

    /// What consent is bound to.
    pub fn digest(&self) -> Result<&String> {
        let digest = self.digest.get_or_init(|| digest(&self.definition));
        digest.as_ref().map_err(Clone::clone)
    }

    pub fn has_digest(&self, digest: &str) -> bool {
        self.digest().is_ok_and(|own| own == digest)
    }

    pub fn is_defined_like(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || other.digest().is_ok_and(|digest| self.has_digest(digest))
    }

    pub fn claims_read_only(&self) -> bool {
        self.definition
            .get("annotations")
            .get("readOnlyHint")
            .is_true()
    }
}

pub struct ToolCatalogue {
    /// The tools as the server gave them.
    pub listed: Payload,
    pub has_overlong_name: bool,
    by_model_name: NameMap<Rc<ToolEntry>>,
    by_own_name: NameMap<Rc<ToolEntry>>,
}

impl ToolCatalogue {
    pub fn new(server: &str, prefix: &str, listed: Payload) -> Self {
        let seen = NameMap::default();
        let mut tools = Vec::new();
        let mut has_overlong_name = false;
        for definition in listed.items() {
            let Some(name) = definition.get("name").text() else {
                continue;
            };
            if name.length() > MAX_TOOL_NAME {
                has_overlong_name = true;
                continue;
            }
            let name = String::from(name);
            // A call names only the tool, so of two with one name the second could never be told apart.
            if !seen.has(&name) {
                seen.insert(&name, ());
                tools.push((name, definition));
            }
        }
        let own_names: Vec<_> = tools.iter().map(|(name, _)| name.as_str()).collect();
        let model_names = names::tool_names(prefix, &own_names);
        let server = Rc::<str>::from(server);
        let (by_model_name, by_own_name) = (NameMap::default(), NameMap::default());
        for ((own_name, definition), model_name) in tools.into_iter().zip(model_names) {
            let entry = ToolEntry::new(server.clone(), model_name, own_name, definition);
            by_model_name.insert(&entry.model_name, entry.clone());
            by_own_name.insert(&entry.own_name, entry.clone());
        }
        Self {
            listed,
            has_overlong_name,
            by_model_name,
            by_own_name,
        }
    }

    /// In the server's order.
    pub fn entries(&self) -> impl Iterator<Item = Rc<ToolEntry>> + use<> {
        self.by_own_name.values()
    }

    pub fn by_model_name(&self, name: &str) -> Option<Rc<ToolEntry>> {
        self.by_model_name.get(name)
    }

    pub fn by_own_name(&self, name: &str) -> Option<Rc<ToolEntry>> {
        self.by_own_name.get(name)
    }
}

fn visibility_of(definition: &Payload) -> Visibility {
    let named = definition.get("_meta").get("ui").get("visibility");
    // A tool that does not say is for both.
    let names = |who| !named.is_present() || one_or_many(named.clone()).any(|item| item.is(who));
    Visibility {
        model: names("model"),
        app: names("app"),
    }
}

/// Whether two listings hold the same. The engine writes JSON faster than wasm could walk it.
pub fn is_same_list(left: &Payload, right: &Payload) -> bool {
    let written = || Some((left.stringify().ok()?, right.stringify().ok()?));
    left.count() == right.count()
        && written().is_some_and(|(left, right)| crate::js::same(&left, &right))
}
