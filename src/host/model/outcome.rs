//! However a call ended, as a result that tells the model what happened.

use super::content::text_block;
use crate::error::Kind;
use crate::js::{JsString, Payload, Result, array, object, text};
use crate::protocol::block::one_or_many;
use crate::protocol::view::{ErrorDataView, ToolResultView};

pub fn as_result(ending: Result<Payload>) -> Payload {
    let error = match ending {
        Ok(result) => return result,
        Err(error) => error,
    };
    match ErrorDataView(error.data()).result().record() {
        Some(result) if error.is(Kind::Validation) => unchecked_result(&result),
        _ => error_result(&text!("Error: {}", error.message())),
    }
}

pub fn text_result(text: &JsString) -> Payload {
    object! { "content" => array![text_block(text)] }
}

pub fn error_result(text: &JsString) -> Payload {
    text_result(text).with_field("isError", &true)
}

/// A result that missed its `outputSchema` is no error to the model, which would run the tool again.
fn unchecked_result(result: &Payload) -> Payload {
    let note = text!(
        "[The tool ran, so do not call it again for this. Its result is not in the form that it declares.]"
    );
    let content = one_or_many(ToolResultView(result).content()).chain([text_block(&note)]);
    result.merged(&object! { "content" => content.collect::<Payload>() })
}
