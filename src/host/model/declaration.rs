//! A tool as a model is told of it.

use super::strings::readable;
use crate::js::{JsString, Payload, object};

pub struct ToolDeclaration {
    pub name: JsString,
    pub description: Option<JsString>,
    /// Already repaired.
    pub parameters: Payload,
}

/// What a model may be told of a server's tool.
pub struct ToolDefinition {
    pub name: Payload,
    pub title: Payload,
    pub description: Payload,
    pub input_schema: Payload,
}

impl ToolDefinition {
    pub fn read(tool: &Payload) -> Self {
        Self {
            name: tool.get("name"),
            title: tool.get("title").or(tool.get("annotations").get("title")),
            description: tool.get("description"),
            input_schema: tool.get("inputSchema"),
        }
    }
}

impl ToolDeclaration {
    pub fn new(name: &str, tool: &ToolDefinition, parameters: Payload) -> Self {
        Self {
            name: name.into(),
            description: readable(&tool.description).or_else(|| readable(&tool.title)),
            parameters,
        }
    }

    pub fn to_json(&self) -> Payload {
        object! { "name" => self.name, "description" => self.description, "parameters" => self.parameters }
    }
}
