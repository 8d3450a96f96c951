//! A content block of MCP, as far as a model is shown it.

use super::json::one_or_many;
use crate::js::{JsString, Payload};
use crate::protocol::view::{ContentView, ResourceContentsView};

/// A bare string counts as a text block.
pub struct Block(pub Payload);

pub enum BlockKind {
    Text(Payload),
    /// An image or a sound.
    File,
    Resource(Payload),
    Link,
    Other,
}

impl Block {
    /// The blocks in the `content` of a result or a message.
    pub fn all_in(content: Payload) -> impl Iterator<Item = Self> {
        one_or_many(content).map(Self)
    }

    pub fn view(&self) -> ContentView<'_> {
        ContentView(&self.0)
    }

    pub fn kind(&self) -> BlockKind {
        let kind = self.view().kind();
        if self.0.is_string() {
            BlockKind::Text(self.0.clone())
        } else if kind.is("text") {
            BlockKind::Text(self.view().text())
        } else if kind.is_any(&["image", "audio"]) {
            BlockKind::File
        } else if let Some(resource) = self.view().resource().record() {
            BlockKind::Resource(resource)
        } else if kind.is("resource_link") {
            BlockKind::Link
        } else {
            BlockKind::Other
        }
    }

    /// Its text, or its base64.
    pub fn body(&self) -> Option<JsString> {
        match self.kind() {
            BlockKind::Text(text) => text.text(),
            BlockKind::File | BlockKind::Other => self.view().data().text(),
            BlockKind::Resource(resource) => {
                let resource = ResourceContentsView(&resource);
                resource.text().or_else(|| resource.blob().text())
            }
            BlockKind::Link => None,
        }
    }

    /// Whether its audience is the user alone. An embedded resource may carry the annotations itself.
    pub fn is_for_user_only(&self) -> bool {
        let names_only_user = |holder: &Payload| {
            let audience = ContentView(holder).audience().present();
            let names = |who| {
                audience
                    .iter()
                    .any(|all| one_or_many(all.clone()).any(|named| named.is(who)))
            };
            names("user") && !names("assistant")
        };
        names_only_user(&self.0) || names_only_user(&self.view().resource())
    }
}
