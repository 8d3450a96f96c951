//! The host's tool for what a cut left out, and for the resources that results link to.
//!
//! Its definition says nothing of what is connected, so an API can cache it for a whole conversation.

use super::arguments::Arguments;
use super::content::{has_media, text_of};
use super::declaration::ToolDeclaration;
use super::long_text::{LongText, RESULT_SCHEME};
use super::outcome::text_result;
use super::result::ShownResult;
use crate::js::{JsString, Payload, Result, array, error, object, text};
use crate::protocol::block::{Block, BlockKind};
use crate::protocol::view::{ReadResultView, ResourceContentsView, ToolResultView};

pub const READ_TOOL: &str = "read_resource";
const MAX_URI_LENGTH: u32 = 8192;
const MAX_FIND_LENGTH: u32 = 1000;

pub fn declaration() -> ToolDeclaration {
    ToolDeclaration {
        name: text!(READ_TOOL),
        description: Some(text!(
            "Read a resource that a result links to, or what was left out of a long result."
        )),
        parameters: schema(),
    }
}

fn schema() -> Payload {
    let typed = |name: &'static str, about: &'static str| {
        object! { "type" => name, "description" => about }
    };
    let properties = object! {
        "uri" => object! { "type" => "string" },
        "server" => typed("string", "Needed only if several servers could have the URI."),
        "offset" => typed("integer", "Where to go on, in characters."),
        "find" => typed("string", "Gives the passages that contain this text, each with its offset."),
    };
    object! { "type" => "object", "properties" => properties, "required" => array!["uri"] }
}

/// A server's answer to `resources/read` as the result of a tool.
pub fn as_tool_result(read: &Payload) -> Payload {
    let embed = |resource| object! { "type" => "resource", "resource" => resource };
    object! { "content" => ReadResultView(read).contents().items().map(embed).collect::<Payload>() }
}

/// The URIs that a result links to or embeds.
pub fn links_in(result: &Payload) -> impl Iterator<Item = JsString> + use<> {
    let uri_of = |block: Block| match block.kind() {
        BlockKind::Link => block.view().uri().text(),
        BlockKind::Resource(resource) => ResourceContentsView(&resource).uri().text(),
        _ => None,
    };
    let uris = Block::all_in(ToolResultView(result).content()).filter_map(uri_of);
    uris.filter(|uri| uri.length() <= MAX_URI_LENGTH)
}

/// What a call of `read_resource` asks for.
pub struct ResourceQuery {
    pub uri: String,
    pub server: Option<String>,
    offset: Option<u32>,
    find: Option<JsString>,
}

impl ResourceQuery {
    pub fn read(arguments: &Arguments) -> Result<Self> {
        let arguments = arguments.for_schema(&schema())?;
        let text_of_at_most = |key: &'static str, most: u32| match arguments.get(key).or("").text()
        {
            Some(text) if text.length() <= most => Ok((text.length() > 0).then_some(text)),
            _ => Err(error!(
                Validation,
                "{} must be a string of at most {} characters.", key, most
            )),
        };
        let Some(uri) = text_of_at_most("uri", MAX_URI_LENGTH)? else {
            return Err(error!(Validation, "read_resource needs a uri."));
        };
        let offset = match arguments.get("offset").present().map(|it| it.number()) {
            None => None,
            Some(Some(offset @ 0.0..)) => Some(offset as u32),
            Some(_) => {
                return Err(error!(
                    Validation,
                    "offset must be a number that is not negative."
                ));
            }
        };
        Ok(Self {
            uri: uri.into(),
            server: text_of_at_most("server", MAX_URI_LENGTH)?.map(String::from),
            offset,
            find: text_of_at_most("find", MAX_FIND_LENGTH)?,
        })
    }

    pub fn is_for_cut_result(&self) -> bool {
        self.uri.starts_with(RESULT_SCHEME)
    }

    /// A result with the page or the passages that were asked for.
    pub fn part_of(&self, text: JsString, limit: u32) -> Payload {
        let (text, offset) = (LongText(text), self.offset.unwrap_or(0));
        text_result(&match &self.find {
            Some(wanted) => text.passages(wanted, offset, limit),
            None => text.page(offset, limit),
        })
    }

    /// `whole` is a result that holds a server's resource. Models fill in an offset of 0 for a file too.
    pub fn answer_from(&self, whole: Payload, limit: u32) -> Payload {
        let shown = ShownResult::of(&whole);
        let wants_start = self.find.is_none() && self.offset.unwrap_or(0) == 0;
        let is_best_whole =
            self.offset.is_none() || has_media(&shown.parts) || shown.length() <= limit;
        match wants_start && is_best_whole {
            true => whole,
            false => self.part_of(text_of(&shown.parts), limit),
        }
    }
}
