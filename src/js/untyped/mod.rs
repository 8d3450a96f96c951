//! Access to JS values by string. Nothing new may use this; each part goes with its last caller.

pub mod body;
pub mod build;
pub mod builtins;
pub mod collections;
pub mod deadline;
pub mod keys;
pub mod listeners;
pub mod raw;
pub mod strings;
pub mod text;
pub mod url;
pub mod value;

use super::{Error, JsValue, Json, ToJs};
use wasm_bindgen::JsCast;

impl Error {
    pub fn with(self, field: &'static str, value: &impl ToJs) -> Self {
        let value = value.to_js();
        match field {
            "code" => match value.number() {
                Some(code) => self.with_code(code as i32),
                None => self,
            },
            "status" => self.with_status(value.number().unwrap_or(0.0) as u16),
            "cause" => self.with_cause(&Error::from(value)),
            _ => self.with_data(value.unchecked_into()),
        }
    }

    pub fn old(&self) -> JsValue {
        self.to_js()
    }

    pub fn status_or_zero(&self) -> u32 {
        self.status().unwrap_or(0).into()
    }
}

#[macro_export]
macro_rules! error {
    ($kind:ident, $template:expr $(, $value:expr)* $(,)?) => { $crate::js::error!($kind, $template $(, $value)*) };
}

pub fn literal(text: &'static str) -> &'static JsValue {
    super::literal(text)
}
