//! Reading what a server sent as it was meant: `null` is absent, and an id may have changed its type.

use crate::js::strings::Strings;
use crate::js::{self, Error, JsValue, Json, Result};
use crate::{error, object};

pub enum Incoming {
    /// Without an id if the server could not read the request.
    Response {
        id: JsValue,
        outcome: Result,
    },
    Request {
        id: JsValue,
        method: JsValue,
        params: JsValue,
    },
    Notification {
        method: JsValue,
        params: JsValue,
    },
}

impl Incoming {
    /// `None` if this is not JSON-RPC. `is_reply` says that it came in the reply to a POST, where no log lines are.
    pub fn read(message: &JsValue, is_reply: bool) -> Option<Self> {
        let (id, result, error) = (
            message.get("id"),
            message.get("result"),
            message.get("error"),
        );
        // A log line in JSON may have a `method` or an `error` too, and must not be answered.
        let is_marked = || message.has("jsonrpc");
        if error.is_present() && (is_reply || is_marked() || id.is_present() && error.has("code")) {
            return Some(Self::Response {
                id,
                outcome: Err(rpc_error(&error)),
            });
        }
        let method = if result.is_present() {
            JsValue::UNDEFINED
        } else {
            message.get("method")
        };
        if method.is_string() {
            let params = Some(message.get("params"))
                .filter(Json::is_record)
                .unwrap_or_else(|| object! {});
            return match id.is_present() {
                true => is_marked().then_some(Self::Request { id, method, params }),
                false => (is_marked() || method.matches("^notifications/"))
                    .then_some(Self::Notification { method, params }),
            };
        }
        let outcome = if result.is_record() {
            Ok(result)
        } else if result.is_null() {
            Ok(object! {})
        } else if result.is_undefined() && !is_marked() {
            return None;
        } else {
            Err(error!(
                Protocol,
                "The server's response has neither a result object nor an error."
            ))
        };
        id.is_present().then_some(Self::Response { id, outcome })
    }
}

/// The client's ids and progress tokens are whole numbers, which some servers send back as strings.
pub fn numeric_id(id: &JsValue) -> Option<u32> {
    let number = id
        .number()
        .or_else(|| js::parse_json(id.is_string().then_some(id)?).ok()?.number())?;
    Some(number as u32).filter(|whole| f64::from(*whole) == number)
}

pub fn rpc_error(error: &JsValue) -> Error {
    let message = if error.is_string() {
        error.clone()
    } else {
        error.get("message").or(&"no reason given")
    };
    let code = error.get("code");
    error!(
        Rpc,
        "The server answered with error {}: {}",
        code.clone().or(&"(no code)"),
        js::excerpt(&message)
    )
    .with("code", &code)
    .with("data", &error.get("data"))
}

/// Parses one message's text. Blank text, as in a keep-alive, gives `None`.
pub fn read_text(text: &JsValue) -> Option<Result> {
    if text.is("") {
        return None;
    }
    match js::parse_json(text) {
        Err(_) if text.trimmed().is("") => None,
        Err(_) => Some(Err(error!(
            Protocol,
            "The server sent text that is not JSON: {}",
            js::excerpt(text)
        ))),
        message => Some(message),
    }
}
