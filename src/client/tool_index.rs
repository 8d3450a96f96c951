//! What calling a tool needs from its definition, noted when tools are listed.

use super::param_headers::{self, Valid};
use crate::context::ClientContext;
use crate::js::{self, Changes, JsValue, Payload, Result, Table, error, object};
use crate::protocol::is_empty_json;
use crate::protocol::view::{SchemaKeywordsView, ToolView, view};
use crate::schema::{Formats, Schema};
use js_sys::{Array, Map};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use wasm_bindgen::JsCast;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TaskSupport {
    Forbidden,
    Optional,
    Required,
}

view! {
    /// What a snapshot adds to the fields of a tool.
    StoredNoteView { header_paths: Payload = "headers" }
}

/// A copy, so that the app may edit its list.
pub struct ToolNote {
    output_schema: Payload,
    /// See [`param_headers::find`].
    pub header_paths: Payload,
    pub task_support: TaskSupport,
    compiled: OnceCell<Result<Schema>>,
}

impl ToolNote {
    /// `tool` is a definition, or what [`to_json`](Self::to_json) wrote.
    fn read(tool: &Payload, header_paths: Payload) -> Self {
        let support = ToolView(tool).task_support();
        let output_schema = Payload::copy_of(&ToolView(tool).output_schema()).unwrap_or_default();
        Self {
            // An empty list is what PHP writes for "none".
            output_schema: if output_schema.is_array() && output_schema.count() == 0 {
                Payload::default()
            } else {
                output_schema
            },
            header_paths,
            task_support: match () {
                _ if support.is("required") => TaskSupport::Required,
                _ if support.is("optional") => TaskSupport::Optional,
                _ => TaskSupport::Forbidden,
            },
            compiled: OnceCell::new(),
        }
    }

    fn to_json(&self) -> Payload {
        let support = match self.task_support {
            TaskSupport::Forbidden => "forbidden",
            TaskSupport::Optional => "optional",
            TaskSupport::Required => "required",
        };
        object! {
            "outputSchema" => self.output_schema,
            "headers" => self.header_paths,
            "execution" => object! { "taskSupport" => support },
        }
    }

    /// The output schema, compiled on first use. `on_unusable` hears once why it cannot be used.
    pub fn schema(&self, on_unusable: &dyn Fn(&js::Error)) -> Option<&Schema> {
        if !self.output_schema.is_present() {
            return None;
        }
        let is_first_use = self.compiled.get().is_none();
        let compiled = self
            .compiled
            .get_or_init(|| Schema::compile(&self.output_schema, Formats::Annotate));
        if is_first_use && let Err(error) = compiled {
            on_unusable(error);
        }
        compiled.as_ref().ok()
    }
}

#[derive(Default)]
pub struct ToolIndex {
    /// From each tool's name to the id of its note, or to 0 if it needs none.
    ids: Map,
    notes: Table<Rc<ToolNote>>,
    /// The generation of the tools at the last whole listing.
    pub listed_at: Cell<Option<u32>>,
    listings: Cell<u32>,
    pub is_listing: Cell<bool>,
    pub listing_ended: Changes,
}

impl ToolIndex {
    pub fn has(&self, name: &JsValue) -> bool {
        self.ids.has(name)
    }

    pub fn note(&self, name: &JsValue) -> Option<Rc<ToolNote>> {
        self.notes.get(self.id_of(name))
    }

    fn id_of(&self, name: &JsValue) -> u32 {
        self.ids.get(name).unchecked_into_f64() as u32
    }

    pub fn set(&self, name: &JsValue, note: Option<ToolNote>) {
        let id = note.map_or(0, |note| {
            self.notes.remove(self.id_of(name));
            self.notes.insert(Rc::new(note))
        });
        self.ids.set(name, &id.into());
    }

    /// Counts whole listings, so that a call can tell whether one has happened since it began.
    pub fn listings(&self) -> u32 {
        self.listings.get()
    }

    /// Makes way for a listing of every page, which began at this generation.
    pub fn start_afresh(&self, generation: u32) {
        self.ids.clear();
        drop(self.notes.take());
        self.listed_at.set(Some(generation));
        self.listings.set(self.listings() + 1);
    }

    /// `has_headers` says whether to look for arguments that are mirrored in headers.
    pub fn add(
        &self,
        context: &ClientContext,
        tool: &Payload,
        name: &Payload,
        has_headers: bool,
    ) -> Valid<()> {
        let schema = input_schema(context, tool, name)?;
        let paths = match has_headers {
            true => param_headers::find(&schema)?,
            false => None,
        };
        let needs_note = paths.is_some()
            || ToolView(tool).output_schema().is_present()
            || ToolView(tool).task_support().is_present();
        let note = needs_note.then(|| ToolNote::read(tool, paths.unwrap_or_default()));
        self.set(name, note);
        Ok(())
    }

    /// For a snapshot: each tool's note by name, or `true` for a tool that needs none.
    pub fn to_json(&self) -> Payload {
        let json = Payload::object();
        let names: Payload = Array::from(&self.ids.keys()).unchecked_into();
        for name in names.items() {
            let note = self.note(&name).map(|note| note.to_json());
            json.set_key(&name, &note.unwrap_or_else(|| Payload::of(&true)));
        }
        json
    }

    pub fn restore(&self, json: &Payload, generation: u32) {
        self.listed_at.set(Some(generation));
        for name in json.keys() {
            let note = json.get_key(&name).record();
            self.set(
                &name,
                note.map(|note| ToolNote::read(&note, StoredNoteView(&note).header_paths())),
            );
        }
    }
}

/// The tool's input schema, mended where its meaning is plain.
fn input_schema(context: &ClientContext, tool: &Payload, name: &Payload) -> Valid<Payload> {
    let schema = ToolView(tool).input_schema();
    if schema.is_record() {
        let properties = SchemaKeywordsView(&schema).properties();
        if properties.is_array() && properties.count() == 0 {
            schema.set("properties", &Payload::object());
        }
        return Ok(schema);
    } else if !schema.is_present() {
        let template = "The tool {} has no inputSchema, so it is taken to accept any arguments.";
        context.warn(error!(Protocol, template, js::excerpt(name)));
    } else if !is_empty_json(&schema) {
        return Err("its inputSchema is not an object");
    }
    let anything = object! { "type" => "object" };
    tool.set("inputSchema", &anything);
    Ok(anything)
}
