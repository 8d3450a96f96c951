//! A tool's result, as a script gets it.

use crate::js::{JsString, Payload};
use crate::protocol::audience::ResultForModel;
use crate::protocol::block::Block;
use crate::protocol::view::ToolResultView;

/// Its `structuredContent` or else its text, or the message of its error.
pub fn value_of(result: ToolResultView) -> Result<Payload, JsString> {
    // What a script reads, it can show to the model.
    let ResultForModel {
        blocks, structured, ..
    } = ResultForModel::of(result);
    let structured = structured.present();
    if !result.is_error() {
        return Ok(structured.unwrap_or_else(|| text_of(&blocks).into()));
    }
    let text = Some(text_of(&blocks)).filter(|text| text.length() > 0);
    let message = text.or_else(|| structured?.stringify().ok());
    Err(message.unwrap_or_else(|| "The tool reported an error.".into()))
}

fn text_of(blocks: &[Block]) -> JsString {
    let texts: js_sys::Array = blocks.iter().filter_map(Block::text).collect();
    texts.join("\n")
}
