//! Errors as the JS values that the app will catch.

use super::{Json, ToJs, fill, literal};
use crate::array;
use crate::error::Kind;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/error.js")]
extern "C" {
    #[wasm_bindgen(js_name = newError)]
    fn new_error(kind: &JsValue, message: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = isError)]
    fn is_error(value: &JsValue) -> bool;
}

pub type Result<T = JsValue> = std::result::Result<T, Error>;

/// An `McpError`, an abort reason, or whatever JS threw.
#[derive(Clone, Debug)]
pub struct Error(pub JsValue);

impl Error {
    /// See [`error!`](crate::error!).
    pub fn new(kind: Kind, template: &'static str, values: JsValue) -> Self {
        Self(new_error(literal(kind.name()), &fill(template, values)))
    }

    /// Sets `code`, `data`, `status` or `cause`.
    #[must_use]
    pub fn with(self, field: &'static str, value: &impl ToJs) -> Self {
        self.0.set(field, value);
        self
    }

    /// Makes an `McpError` of something foreign, whose message fills the one `{}` of `template`.
    #[must_use]
    pub fn or_wrap(self, kind: Kind, template: &'static str) -> Self {
        if self.is_ours() {
            self
        } else {
            Self::new(kind, template, array![self.message()]).with("cause", &self)
        }
    }

    /// Makes an `McpError` of what one of the app's functions threw.
    #[must_use]
    pub fn blaming(self, function: &'static str) -> Self {
        if self.is_ours() {
            self
        } else {
            crate::error!(Usage, "The app's {} failed: {}", function, self.message())
                .with("cause", &self)
        }
    }

    /// The same error with more said. The original may be shared between calls, so it is left as it is.
    #[must_use]
    pub fn noting(&self, note: &JsValue) -> Self {
        let noted = crate::error!(Internal, "{} {}", self.message(), note).with("cause", self);
        ["kind", "code", "data", "status"]
            .iter()
            .fold(noted, |noted, field| noted.with(field, &self.0.get(field)))
    }

    pub fn is_ours(&self) -> bool {
        is_error(&self.0)
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.0.get("kind").is(kind.name())
    }

    pub fn has_code(&self, code: i32) -> bool {
        self.0.get("code").number() == Some(f64::from(code))
    }

    /// The HTTP status, or 0.
    pub fn status(&self) -> u32 {
        self.0
            .get("status")
            .number()
            .map_or(0, |status| status as u32)
    }

    pub fn message(&self) -> JsValue {
        self.0.get("message").or(&self.0)
    }
}

impl ToJs for Error {
    fn to_js(&self) -> JsValue {
        self.0.clone()
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        error.0
    }
}

/// `error!(Usage, "{} must be a string.", name)` makes an `McpError` of that [`Kind`].
#[macro_export]
macro_rules! error {
    ($kind:ident, $template:expr $(, $value:expr)* $(,)?) => {
        $crate::js::Error::new($crate::error::Kind::$kind, $template, $crate::array![$($value),*])
    };
}
