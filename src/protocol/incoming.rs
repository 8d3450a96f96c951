//! Reading what a server sent as it was meant: `null` is absent, and an id may have changed its type.

use super::view::{MessageView, RpcErrorView};
use crate::js::{self, Error, JsString, Payload, Result, error};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/protocol/envelope.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = parseMessage)]
    fn parse_message(text: &JsString) -> std::result::Result<Payload, JsValue>;
}

pub enum Incoming {
    /// Without an id if the server could not read the request.
    Response {
        id: Payload,
        outcome: Result<Payload>,
    },
    Request {
        id: Payload,
        method: Payload,
        params: Payload,
    },
    Notification {
        method: Payload,
        params: Payload,
    },
}

impl Incoming {
    /// `None` if this is not JSON-RPC. `is_reply` says that it came in the reply to a POST, where no log lines are.
    pub fn read(message: &Payload, is_reply: bool) -> Option<Self> {
        let id = MessageView(message).id();
        // A log line in JSON may have a `method` or an `error` too, and must not be answered.
        let is_marked = || message.has("jsonrpc");
        if let Some(error) = MessageView(message).error().present()
            && (is_reply
                || is_marked()
                || id.is_present() && RpcErrorView(&error).code().is_present())
        {
            let outcome = Err(rpc_error(&error));
            return Some(Self::Response { id, outcome });
        }
        let result = MessageView(message).result();
        let outcome = if result.is_record() {
            Ok(result)
        } else if !result.is_present() && MessageView(message).method().is_string() {
            return Self::with_method(message, id, is_marked());
        } else if result.is_null() || is_empty_json(&result) {
            Ok(Payload::object())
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

    fn with_method(message: &Payload, id: Payload, is_marked: bool) -> Option<Self> {
        let method = MessageView(message).method();
        let params = MessageView(message)
            .params()
            .record()
            .unwrap_or_else(Payload::object);
        if id.is_present() {
            is_marked.then_some(Self::Request { id, method, params })
        } else {
            let is_notification = is_marked || js::matches(&method, "^notifications/");
            is_notification.then_some(Self::Notification { method, params })
        }
    }
}

/// `[]` or `{}`. PHP and Lua have one value for both, and write either.
pub fn is_empty_json(value: &Payload) -> bool {
    value.is_object() && value.keys().len() == 0
}

/// Makes `[]` of a required list that is empty in another spelling, such as Go's `null`.
pub fn ensure_list(holder: &Payload, field: &'static str) {
    let value = holder.get(field);
    if !value.is_array() && (!value.is_present() || is_empty_json(&value)) {
        holder.set(field, &Payload::array());
    }
}

/// The client's ids and progress tokens are whole numbers, which some servers send back as strings.
pub fn numeric_id(id: &Payload) -> Option<u32> {
    let number = lenient_number(id)?;
    Some(number as u32).filter(|whole| f64::from(*whole) == number)
}

fn lenient_number(value: &Payload) -> Option<f64> {
    let parsed = || Payload::parse(&value.clone().text()?).ok()?.number();
    value.number().or_else(parsed)
}

pub fn rpc_error(error: &Payload) -> Error {
    let message = match error.is_string() {
        true => error.clone(),
        false => RpcErrorView(error).message().or("no reason given"),
    };
    let code = RpcErrorView(error).code();
    let number = lenient_number(&code);
    let template = "The server answered with error {}: {}";
    let read = error!(Rpc, template, code.or("(no code)"), js::excerpt(&message));
    let read = read.with_data(RpcErrorView(error).data());
    match number {
        Some(code) => read.with_code(code as i32),
        None => read,
    }
}

/// The start of something that a server sent, for a warning.
pub fn excerpt_of_json(value: &Payload) -> JsString {
    js::excerpt(&value.stringify().map_or_else(|thrown| thrown, Into::into))
}

/// Parses one message's text. Blank text, as in a keep-alive, gives `None`.
pub fn read_text(text: &JsString) -> Option<Result<Payload>> {
    if text.length() == 0 {
        return None;
    }
    match parse_message(text) {
        Ok(message) => Some(Ok(message)),
        Err(_) if !js::matches(text, r"\S") => None,
        Err(_) => Some(Err(error!(
            Protocol,
            "The server sent text that is not JSON: {}",
            js::excerpt(text)
        ))),
    }
}
