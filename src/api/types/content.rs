//! The blocks that results and messages are made of.

use super::open::{null_as_false, one_or_many, open_struct};
use super::resources::{Resource, ResourceContents};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One block of a tool's result, a prompt or a sampling message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Content {
    /// Plain text.
    Text(Text),
    /// A picture.
    Image(Media),
    /// A sound.
    Audio(Media),
    /// A resource that can be read.
    ResourceLink(Resource),
    /// A resource's contents.
    Resource(EmbeddedResource),
    /// In sampling, a model's call of a tool.
    ToolUse(ToolUse),
    /// In sampling, what such a call gave.
    ToolResult(ToolResult),
    /// A block of a newer type, or one that lacks what its type needs, as it came.
    #[serde(untagged)]
    Other(Value),
}

impl Content {
    /// A block of text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Text {
            text: text.into(),
            ..Text::default()
        })
    }

    /// The text, if this is a block of text.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(block) => Some(&block.text),
            _ => None,
        }
    }
}

/// Empty text.
impl Default for Content {
    fn default() -> Self {
        Self::Text(Text::default())
    }
}

pub fn joined_text(blocks: &[Content]) -> String {
    let texts: Vec<&str> = blocks.iter().filter_map(Content::as_text).collect();
    texts.join("\n")
}

open_struct! {
    /// A block of text.
    Text {
        /// The text itself.
        text: String,
    }
}

open_struct! {
    /// A picture or a sound.
    Media {
        /// The bytes, in base64.
        data: String,
        /// Such as `image/png`.
        mime_type: String,
    }
}

open_struct! {
    /// A resource's contents, as a block.
    EmbeddedResource {
        /// The contents.
        resource: ResourceContents,
    }
}

open_struct! {
    /// A model's call of a tool.
    ToolUse {
        /// What its [`ToolResult`] refers to.
        id: String,
        /// The tool's name.
        name: String,
        /// The arguments.
        input: Value,
    }
}

open_struct! {
    /// What a model's call of a tool gave.
    ToolResult {
        /// The id of the [`ToolUse`].
        tool_use_id: String,
        /// The blocks, each of which can be read as a [`Content`].
        // Not that type, with which a server could nest blocks until the stack ran out.
        #[serde(default, deserialize_with = "one_or_many")]
        content: Vec<Value>,
        /// Whether the tool failed.
        #[serde(default, deserialize_with = "null_as_false")]
        is_error: bool,
    }
}

/// Who says a message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// The user.
    User,
    /// The model.
    #[default]
    Assistant,
    /// A role that the protocol does not have.
    #[serde(untagged)]
    Other(String),
}
