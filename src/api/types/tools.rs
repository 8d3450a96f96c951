//! Tools and their results.

use super::content::{Content, joined_text};
use super::open::{Object, null_as_false, one_or_many, open_struct};
use crate::api::error::{Error, Result};
use crate::error::Kind;
use serde::de::DeserializeOwned;
use serde_json::Value;

open_struct! {
    /// Something that a server can do.
    Tool {
        /// What it is called by.
        name: String,
    }
    optional {
        /// A name for people.
        title: Option<String>,
        /// What it does, for a model.
        description: Option<String>,
        /// The JSON Schema of its arguments.
        input_schema: Object,
        /// The JSON Schema of its structured result.
        output_schema: Option<Object>,
        /// How it behaves.
        annotations: ToolAnnotations,
    }
}

open_struct! {
    /// How a tool behaves, by the server's own account. Do not rely on it unless you trust the server.
    ToolAnnotations {}
    optional {
        /// A name for people.
        title: Option<String>,
        /// It changes nothing.
        read_only_hint: Option<bool>,
        /// It may delete or overwrite.
        destructive_hint: Option<bool>,
        /// A second call with the same arguments changes nothing more.
        idempotent_hint: Option<bool>,
        /// It reaches things outside the server, such as the web.
        open_world_hint: Option<bool>,
    }
}

open_struct! {
    /// What a tool gave.
    CallToolResult {
        /// The result for a model or a person.
        #[serde(default, deserialize_with = "one_or_many")]
        content: Vec<Content>,
        /// Whether the tool failed. The content then says why.
        #[serde(default, deserialize_with = "null_as_false")]
        is_error: bool,
        /// The result for a program.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        structured_content: Option<Value>,
    }
}

impl CallToolResult {
    /// The blocks of text, with a line break between them.
    pub fn text(&self) -> String {
        joined_text(&self.content)
    }

    /// The structured content, as your own type.
    ///
    /// It fails with [`Validation`](Kind::Validation) if the tool failed, gave none, or gave one that does not fit.
    /// If you need nothing else of the result, [`Call::structured`](crate::Call::structured) costs less.
    pub fn structured<T: DeserializeOwned>(&self) -> Result<T> {
        let problem = match &self.structured_content {
            _ if self.is_error => format!("The tool failed: {}", self.text()),
            None => "The tool gave no structured content.".to_owned(),
            Some(content) => return T::deserialize(content).map_err(structure_misfit),
        };
        Err(Error::new(Kind::Validation, problem))
    }
}

/// One block of text.
impl From<String> for CallToolResult {
    fn from(text: String) -> Self {
        Self {
            content: vec![Content::text(text)],
            ..Self::default()
        }
    }
}

/// One block of text.
impl From<&str> for CallToolResult {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// Structured content, and the same as text.
impl From<Value> for CallToolResult {
    fn from(content: Value) -> Self {
        let as_text = Self::from(content.to_string());
        Self {
            structured_content: Some(content),
            ..as_text
        }
    }
}

pub(crate) fn structure_misfit(cause: serde_json::Error) -> Error {
    let problem = format!("The tool's structured content does not fit: {cause}");
    Error::new(Kind::Validation, problem)
}
