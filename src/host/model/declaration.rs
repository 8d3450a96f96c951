//! A tool as a model is told of it.

use super::strings::readable;
use crate::js::{JsString, Payload, object};

pub struct ToolDeclaration {
    pub name: JsString,
    pub description: Option<JsString>,
    /// Already repaired.
    pub parameters: Payload,
}

impl ToolDeclaration {
    pub fn new(name: &str, tool: &Payload, parameters: Payload) -> Self {
        let description = readable(&tool.get("description"));
        Self {
            name: name.into(),
            description: description.or_else(|| readable(&tool.get("title"))),
            parameters,
        }
    }

    pub fn to_json(&self) -> Payload {
        object! { "name" => self.name, "description" => self.description, "parameters" => self.parameters }
    }
}
