//! Why a request was not shown to the app.

use crate::js::{self, Error, JsValue, error};
use crate::protocol::code;

pub fn undeclared(what: &JsValue, code: i32) -> Error {
    let template = "The server asked for {}, which this client did not declare. Give connect() the option for it.";
    error!(Unsupported, template, js::excerpt(what)).with_code(code)
}

pub fn malformed(what: &'static str) -> Error {
    error!(
        Protocol,
        "The server sent {}. It was not shown to the app.", what
    )
    .with_code(code::INVALID_PARAMS)
}
