//! What calling a tool needs from its definition, noted when tools are listed.

use super::lists::keep;
use super::{Client, param_headers};
use crate::js::{self, Boxed, JsValue, Json, Result, on_drop};
use crate::protocol::{Request, Topic, method};
use crate::rpc::Call;
use crate::schema::{Formats, Schema};
use crate::{error, object};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::JsCast;

#[derive(Default)]
pub(super) struct ToolIndex {
    /// By tool name: `{ outputSchema, headers, taskSupport }`, copied so that the app may edit its list.
    /// A tool with none of these has `true`.
    notes: RefCell<JsValue>,
    /// A note's `compiled` is a position here; `None` is a schema that cannot be used.
    schemas: RefCell<Vec<Option<Rc<Schema>>>>,
    /// The generation of the tools at the last whole listing.
    listed_at: Cell<Option<u32>>,
    listings: Cell<u32>,
    is_listing: Cell<bool>,
}

impl ToolIndex {
    pub fn note(&self, name: &JsValue) -> JsValue {
        self.notes.borrow().clone().get_key(name)
    }

    /// For a tool that the server runs but does not list, so that each call does not list again.
    pub fn note_unlisted(&self, name: &JsValue) {
        if !self.note(name).is_present() {
            self.notes.borrow().clone().set_key(name, &JsValue::TRUE);
        }
    }

    /// Counts whole listings, so that a call can tell whether one has happened since it began.
    pub fn listings(&self) -> u32 {
        self.listings.get()
    }
}

impl Client {
    /// Gives the usable tools. `whole_at` is the generation at which a listing of every page began.
    pub(super) fn index_tools(&self, tools: &JsValue, whole_at: Option<u32>) -> JsValue {
        let (index, notes) = (&self.tools, object! {});
        let mirrors_params =
            self.session.mirrors_params() && tools.mentions(param_headers::KEYWORD);
        let usable = keep(tools, &mut |tool| {
            self.is_named(tool, "tools", "name")
                && self
                    .note_tool(tool, &notes, mirrors_params)
                    .map_err(|fault| {
                        let template = "The tool {} was left out, because {}.";
                        self.session.app.warn(error!(
                            Protocol,
                            template,
                            js::excerpt(&tool.get("name")),
                            fault
                        ));
                    })
                    == Ok(())
        });
        if whole_at.is_some() {
            index.schemas.take();
            index.listed_at.set(whole_at);
            index.listings.set(index.listings() + 1);
            index.notes.replace(notes);
        } else {
            let earlier = index.notes.take().or(&object! {});
            for name in usable.items().map(|tool| tool.get("name")) {
                earlier.set_key(&name, &notes.get_key(&name));
            }
            index.notes.replace(earlier);
        }
        usable
    }

    fn note_tool(
        &self,
        tool: &JsValue,
        notes: &JsValue,
        mirrors_params: bool,
    ) -> std::result::Result<(), &'static str> {
        let input = tool.get("inputSchema");
        if !input.is_record() {
            if input.is_present() {
                return Err("its inputSchema is not an object");
            }
            tool.set("inputSchema", &object! { "type" => "object" });
            let template =
                "The tool {} has no inputSchema, so it is taken to accept any arguments.";
            self.session
                .app
                .warn(error!(Protocol, template, js::excerpt(&tool.get("name"))));
        }
        let headers = if mirrors_params {
            param_headers::find(&input)?
        } else {
            JsValue::UNDEFINED
        };
        let note = if tool.has("outputSchema")
            || tool.has("execution")
            || mirrors_params && headers.is_present()
        {
            object! {
                "outputSchema" => tool.get("outputSchema").deep_copy().unwrap_or_default(),
                "headers" => headers,
                "taskSupport" => tool.get("execution").get("taskSupport"),
            }
        } else {
            JsValue::TRUE
        };
        notes.set_key(&tool.get("name"), &note);
        Ok(())
    }

    pub(super) fn are_tools_known(&self) -> bool {
        self.tools.listed_at.get() == Some(self.session.generation(Topic::Tools))
    }

    /// Lists the tools for the client's own use, unless that has happened since `listings`. Calls that need
    /// it at the same time share one listing.
    pub(super) fn relist_tools<'a>(
        &'a self,
        call: &'a Rc<Call>,
        listings: u32,
    ) -> Boxed<'a, Result<()>> {
        Box::pin(async move {
            let (index, changes) = (&self.tools, &self.session.app.changes);
            changes.until(|| !index.is_listing.get()).await;
            if index.listings() == listings {
                index.is_listing.set(true);
                let _done = on_drop(|| {
                    index.is_listing.set(false);
                    changes.notify();
                });
                if self.are_tools_known() {
                    self.session.outdate(Topic::Tools);
                }
                self.list(call, Request::new(&method::LIST_TOOLS, object! {}))
                    .await?;
            }
            Ok(())
        })
    }

    /// The tool's output schema, compiled on first use. `None` if it has none that can be used.
    pub(super) fn output_schema(&self, name: &JsValue) -> Result<Option<Rc<Schema>>> {
        let (note, schemas) = (self.tools.note(name), &self.tools.schemas);
        if let Some(position) = note.get("compiled").number() {
            return Ok(schemas.borrow().get(position as usize).cloned().flatten());
        } else if !note.has("outputSchema") {
            return Ok(None);
        }
        let compiled = Schema::compile(note.get("outputSchema").unchecked_ref(), Formats::Annotate)
            .map(Rc::new);
        if let Some(error) = compiled
            .as_ref()
            .err()
            .filter(|error| error.is(crate::error::Kind::Limit))
        {
            return Err(error.clone());
        }
        note.set("compiled", &{ schemas.borrow().len() });
        schemas.borrow_mut().push(compiled.clone().ok());
        Ok(compiled
            .inspect_err(|error| self.warn_unchecked(name, error))
            .ok())
    }

    pub(super) fn warn_unchecked(&self, name: &JsValue, cause: &js::Error) {
        let template = "Results of the tool {} are not checked against an outputSchema. {}";
        self.session
            .app
            .warn(error!(Validation, template, name, cause.message()).with("cause", cause));
    }
}
