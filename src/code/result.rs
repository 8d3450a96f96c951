//! A tool's result, as a script gets it.

use crate::js::{JsString, Payload};
use crate::protocol::view::{ContentView, ToolResultView};
use wasm_bindgen::JsCast;

/// Its `structuredContent` or else its text, or the message of its error.
pub fn value_of(result: ToolResultView) -> Result<Payload, JsString> {
    let structured = result.structured_content().present();
    if !result.is_error() {
        return Ok(structured.unwrap_or_else(|| text_of(result).into()));
    }
    let text = Some(text_of(result)).filter(|text| text.length() > 0);
    let message = text.or_else(|| structured?.stringify().ok());
    Err(message.unwrap_or_else(|| "The tool reported an error.".into()))
}

fn text_of(result: ToolResultView) -> JsString {
    let texts = result.content().items().filter_map(|block| {
        let block = ContentView(&block);
        let text = block.text().or(block.resource_text()).text();
        text.filter(|_| is_for_model(block))
    });
    let texts: js_sys::Array = texts.collect::<Payload>().unchecked_into();
    texts.join("\n")
}

/// What a script reads, it can show to the model.
fn is_for_model(block: ContentView) -> bool {
    let audience = block.audience();
    audience.count() == 0 || audience.items().any(|role| !role.is("user"))
}
