//! A content block of MCP, as far as a model is shown it.

use super::view::{ContentView, ResourceContentsView};
use crate::js::{JsString, Payload, captures, regexp};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// js-sys would take the part through wasm memory.
    type SearchedText;
    #[wasm_bindgen(method)]
    fn includes(this: &SearchedText, part: &JsString) -> bool;
}

const JSON_WITHIN: &str =
    r#"^\s*(?:"|(?:-?\d[\d.e+-]*|true|false|null)\s*$)|^[^\[{]{0,200}([\[{][^]*[\]}])"#;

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

    /// Its own text, or that of the resource that it embeds.
    pub fn text(&self) -> Option<JsString> {
        match self.kind() {
            BlockKind::Text(text) => text.text(),
            BlockKind::Resource(resource) => ResourceContentsView(&resource).text(),
            _ => None,
        }
    }

    /// Its text, or its base64.
    pub fn body(&self) -> Option<JsString> {
        let blob = || ResourceContentsView(&self.view().resource()).blob();
        self.text().or_else(|| self.view().data().or(blob()).text())
    }

    /// The JSON that its text is, or has after a few words or in a fence.
    pub fn json(&self) -> Option<Payload> {
        let text = self.text()?;
        // An exception for each of many lines of prose would cost more than all the rest.
        let json = captures(&text, JSON_WITHIN)?;
        Payload::parse(&json.at(1).or(text).text()?).ok()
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

/// The items of an array. Anything else that is present counts as one item.
pub fn one_or_many(value: Payload) -> impl Iterator<Item = Payload> {
    if value.is_array() {
        return value.items();
    }
    value.present().into_iter().collect::<Payload>().items()
}

/// A string stands for itself, less the start of a `data:` URL. Any other value is its JSON.
pub fn spelling(value: &Payload) -> Option<JsString> {
    match value.clone().text() {
        Some(text) => Some(text.replace_by_pattern(&regexp("^data:[^,]{0,256};base64,", ""), "")),
        None => value.canonical_json(true).ok(),
    }
}

/// A copy of a block's JSON may have come through doubles, and have its long integers rounded.
pub fn spellings_of(json: &Payload) -> impl Iterator<Item = JsString> + use<> {
    let rounded = (!json.is_string()).then(|| json.canonical_json(false).ok());
    spelling(json).into_iter().chain(rounded.flatten())
}

pub fn includes(text: &JsString, part: &JsString) -> bool {
    text.unchecked_ref::<SearchedText>().includes(part)
}
