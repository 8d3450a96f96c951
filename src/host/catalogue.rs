//! The tools of all servers, under the names that models know them by.

use super::link::Linked;
use super::lists::{ListKind, refresh_all};
use super::model::declaration::Declaration;
use super::model::format::ModelFormat;
use super::model::relevance;
use super::model::schema::SchemaCache;
use super::rank::Document;
use super::server::Server;
use super::{Host, names};
use crate::js::collections::as_list;
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, Payload, Result};
use crate::{array, error, object};
use std::rc::Rc;

/// One listing of one server.
#[derive(Default)]
pub struct Catalogue {
    entries: Vec<Rc<Entry>>,
    by_model_name: JsValue,
    by_own_name: JsValue,
}

pub struct Entry {
    pub model_name: JsValue,
    pub own_name: JsValue,
    pub tool: JsValue,
    pub for_model: bool,
    pub for_app: bool,
    document: Document,
    schemas: SchemaCache,
}

impl Catalogue {
    pub fn new(server: &Server, listed: &JsValue) -> Self {
        let (tools, by_model_name, by_own_name) = (array![], object! {}, object! {});
        for tool in listed.items() {
            // A call names only the tool, so of two with one name the second could never be told apart.
            if !by_own_name.get_key(&tool.get("name")).is_present() {
                by_own_name.set_key(&tool.get("name"), &tools.count().into());
                tools.push(&tool);
            }
        }
        let mut entries = Vec::new();
        let own_name = |tool: JsValue| tool.get("name").as_string().unwrap_or_default();
        let own_names: Vec<_> = tools.items().map(own_name).collect();
        let own_names: Vec<_> = own_names.iter().map(String::as_str).collect();
        let prefix = server.prefix.as_string().unwrap_or_default();
        let server_name = server.name.as_string().unwrap_or_default();
        for (tool, model_name) in tools.items().zip(names::tool_names(&prefix, &own_names)) {
            let model_name = JsValue::from(model_name);
            by_model_name.set_key(&model_name, &entries.len().into());
            let visibility = tool.get("_meta").get("ui").get("visibility");
            let sees = |who| !visibility.is_present() || as_list(&visibility).includes(&who);
            let (own_name, document) = (
                tool.get("name"),
                relevance::document(&server_name, &Payload::of(&tool)),
            );
            entries.push(Rc::new(Entry {
                model_name,
                own_name,
                tool,
                for_model: sees("model"),
                for_app: sees("app"),
                document,
                schemas: SchemaCache::default(),
            }));
        }
        Self {
            entries,
            by_model_name,
            by_own_name,
        }
    }

    pub fn by_model_name(&self, name: &JsValue) -> Option<Rc<Entry>> {
        self.entries
            .get(self.by_model_name.get_key(name).number()? as usize)
            .cloned()
    }

    pub fn by_own_name(&self, name: &JsValue) -> Option<Rc<Entry>> {
        self.entries
            .get(self.by_own_name.get_key(name).number()? as usize)
            .cloned()
    }
}

impl Linked {
    pub fn catalogue(&self) -> Rc<Catalogue> {
        self.link.catalogue.borrow().clone()
    }
}

#[derive(Clone)]
struct Row {
    server: Rc<Server>,
    entry: Rc<Entry>,
    enabled: bool,
}

impl Host {
    pub async fn tools(self: &Rc<Self>, format: &JsValue, options: &JsValue) -> Result {
        let format = ModelFormat::read(&Payload::of(format))?.api();
        self.check_open()?;
        refresh_all(&self.live_links(), ListKind::Tools).await;
        let tools = array![];
        for Row { entry, .. } in self.select(options, true)? {
            let (tool, name) = (
                Payload::of(&entry.tool),
                entry.model_name.as_string().unwrap_or_default(),
            );
            let parameters = entry
                .schemas
                .portable(&tool.get("inputSchema"), format.quirks());
            tools.push(&format.tool(&Declaration::new(&name, &tool, parameters)));
        }
        Ok(format.tools_field(Payload::of(&tools)).into())
    }

    pub fn catalogue(self: &Rc<Self>, options: &JsValue) -> Result {
        let entries = array![];
        for Row {
            server,
            entry,
            enabled,
        } in self.select(options, false)?
        {
            entries.push(&object! {
                "name" => entry.model_name,
                "server" => server.name,
                "tool" => entry.tool,
                "enabled" => enabled,
                "forModel" => entry.for_model,
                "alwaysAllowed" => server.approved.get_key(&entry.own_name).is_present(),
            });
        }
        Ok(entries)
    }

    fn select(self: &Rc<Self>, options: &JsValue, only_for_model: bool) -> Result<Vec<Row>> {
        let (query, limit) = (
            options.get("query").or(&""),
            options.get("limit").or(&f64::INFINITY).number(),
        );
        let (Some(limit @ 0.0..), true) = (limit, query.is_string()) else {
            return Err(error!(
                Usage,
                "query must be a string, and limit a number that is not negative."
            ));
        };
        let mut rows = Vec::new();
        for linked in self.live_links() {
            let filter = linked.server.filter();
            for entry in &linked.catalogue().entries {
                let enabled = filter.allows(&entry.own_name);
                if !only_for_model || enabled && entry.for_model {
                    rows.push(Row {
                        server: linked.server.clone(),
                        entry: entry.clone(),
                        enabled,
                    });
                }
            }
        }
        if !query.has_text() || only_for_model && limit >= rows.len() as f64 {
            rows.truncate(limit as usize);
            return Ok(rows);
        }
        let documents: Vec<_> = rows.iter().map(|row| &row.entry.document).collect();
        let best = relevance::best(
            &query.as_string().unwrap_or_default(),
            &documents,
            limit as usize,
        );
        Ok(best
            .into_iter()
            .filter_map(|position| rows.get(position).cloned())
            .collect())
    }
}
