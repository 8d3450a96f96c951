//! A tool as a model is told of it.

use super::strings::readable;
use crate::js::{JsString, Payload, object};
use crate::protocol::view::ToolView;

pub struct ToolDeclaration {
    pub name: JsString,
    pub description: Option<JsString>,
    /// Already repaired.
    pub parameters: Payload,
}

impl ToolDeclaration {
    pub fn new(name: &str, tool: ToolView, parameters: Payload) -> Self {
        Self {
            name: name.into(),
            description: readable(&tool.description()).or_else(|| readable(&tool.title())),
            parameters,
        }
    }

    pub fn to_json(&self) -> Payload {
        object! { "name" => self.name, "description" => self.description, "parameters" => self.parameters }
    }
}
