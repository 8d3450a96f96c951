//! The results, content blocks and messages of MCP, as far as a model is shown them.

use super::json::one_or_many;
use crate::js::{JsString, Payload};

/// A tool's result, or the `tool_result` block of a sampling request.
pub struct ResultBody<'a>(pub &'a Payload);

impl ResultBody<'_> {
    pub fn blocks(&self) -> impl Iterator<Item = Block> + use<> {
        one_or_many(self.0.get("content")).map(Block)
    }

    pub fn structured(&self) -> Payload {
        self.0.get("structuredContent")
    }

    pub fn is_error(&self) -> bool {
        self.0.get("isError").is_true()
    }
}

/// A message of a prompt, or of a sampling request.
pub struct RoleMessage<'a>(pub &'a Payload);

impl RoleMessage<'_> {
    pub fn is_assistant(&self) -> bool {
        self.0.get("role").is("assistant")
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> + use<> {
        ResultBody(self.0).blocks()
    }
}

/// A content block. A bare string counts as a text block.
pub struct Block(pub Payload);

pub enum BlockKind {
    Text(Payload),
    /// An image or a sound.
    File {
        mime_type: Payload,
        base64: Payload,
    },
    Resource(ResourceBody),
    Link {
        uri: Payload,
        name: Payload,
        description: Payload,
    },
    /// Its `type`.
    Other(Payload),
}

impl Block {
    pub fn kind(&self) -> BlockKind {
        let (block, kind) = (&self.0, self.0.get("type"));
        if block.is_string() {
            BlockKind::Text(block.clone())
        } else if kind.is("text") {
            BlockKind::Text(block.get("text"))
        } else if kind.is_any(&["image", "audio"]) {
            BlockKind::File {
                mime_type: block.get("mimeType"),
                base64: block.get("data"),
            }
        } else if let Some(resource) = block.get("resource").record() {
            BlockKind::Resource(ResourceBody(resource))
        } else if kind.is("resource_link") {
            BlockKind::Link {
                uri: block.get("uri"),
                name: block.get("name"),
                description: block.get("description"),
            }
        } else {
            BlockKind::Other(kind)
        }
    }

    /// Its text, or its base64.
    pub fn body(&self) -> Option<JsString> {
        match self.kind() {
            BlockKind::Text(body) | BlockKind::File { base64: body, .. } => body.text(),
            BlockKind::Resource(resource) => resource.text().or_else(|| resource.blob().text()),
            BlockKind::Link { .. } | BlockKind::Other(_) => None,
        }
    }

    /// Whether its audience is the user alone. An embedded resource may carry the annotations itself.
    pub fn is_for_user_only(&self) -> bool {
        let names_only_user = |holder: &Payload| {
            let audience = holder.get("annotations").get("audience");
            let names = |who| one_or_many(audience.clone()).any(|named| named.is(who));
            names("user") && !names("assistant")
        };
        names_only_user(&self.0) || names_only_user(&self.0.get("resource"))
    }
}

/// The contents of a resource, as read or as embedded in a block.
pub struct ResourceBody(pub Payload);

impl ResourceBody {
    pub fn uri(&self) -> Payload {
        self.0.get("uri")
    }

    pub fn mime_type(&self) -> Payload {
        self.0.get("mimeType")
    }

    pub fn text(&self) -> Option<JsString> {
        self.0.get("text").text()
    }

    pub fn blob(&self) -> Payload {
        self.0.get("blob")
    }
}
