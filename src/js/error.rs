//! The crate's error. `bindings/error.rs` makes an `McpError` of it.

use super::payload::Payload;
use super::text::{fill, matches, text};
use crate::error::Kind;
use js_sys::JsString;
use std::fmt;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/error.js")]
extern "C" {
    #[wasm_bindgen(js_name = isError)]
    fn is_mcp_error(value: &JsValue) -> bool;
}

pub type Result<T> = std::result::Result<T, Error>;

/// Why something failed.
#[derive(Clone)]
pub struct Error(Rc<ErrorParts>);

#[derive(Clone)]
struct ErrorParts {
    /// `None` for something foreign: an abort reason, or whatever else JS threw.
    kind: Option<Kind>,
    message: JsString,
    code: Option<i32>,
    status: Option<u16>,
    data: Payload,
    cause: Option<Error>,
    site: CallSite,
    may_have_run: bool,
    /// The JS value that this was read from, until something is changed.
    thrown: Option<JsValue>,
}

/// Which call failed.
#[derive(Clone, Default)]
pub struct CallSite {
    pub method: Option<JsString>,
    pub tool: Option<JsString>,
    pub server: Option<JsString>,
}

impl Error {
    /// See [`error!`](super::error).
    #[inline(never)]
    pub(crate) fn from_template(kind: Kind, template: &'static str, values: Payload) -> Self {
        Self::with_message(kind, fill(template, values))
    }

    pub(crate) fn with_message(kind: Kind, message: JsString) -> Self {
        Self(Rc::new(ErrorParts {
            kind: Some(kind),
            message,
            code: None,
            status: None,
            data: Payload::default(),
            cause: None,
            site: CallSite::default(),
            may_have_run: false,
            thrown: None,
        }))
    }

    fn foreign(thrown: &JsValue, message: &JsValue) -> Self {
        let mut error = Self::with_message(Kind::Internal, text!("{}", message));
        let details = error.edit();
        details.kind = None;
        details.thrown = Some(thrown.clone());
        error
    }

    /// Other holders of the error keep it as it was.
    #[inline(never)]
    fn edit(&mut self) -> &mut ErrorParts {
        let details = Rc::make_mut(&mut self.0);
        if details.kind.is_some() {
            details.thrown = None;
        }
        details
    }

    #[must_use]
    pub(crate) fn with_code(mut self, code: i32) -> Self {
        self.edit().code = Some(code);
        self
    }

    #[must_use]
    pub(crate) fn with_status(mut self, status: u16) -> Self {
        self.edit().status = Some(status);
        self
    }

    #[must_use]
    pub(crate) fn with_data(mut self, data: Payload) -> Self {
        self.edit().data = data;
        self
    }

    #[must_use]
    pub(crate) fn with_cause(mut self, cause: &Self) -> Self {
        self.edit().cause = Some(cause.clone());
        self
    }

    #[must_use]
    pub(crate) fn at(mut self, site: CallSite) -> Self {
        self.edit().site = site;
        self
    }

    #[must_use]
    pub(crate) fn with_may_have_run(mut self, may_have_run: bool) -> Self {
        self.edit().may_have_run = may_have_run;
        self
    }

    /// The same error with more said.
    #[must_use]
    pub(crate) fn noting(&self, note: &JsString) -> Self {
        let mut noted = self.clone().with_cause(self);
        // A server's own words may lack a full stop.
        let stop = if matches(self.message(), r"\w$") {
            "."
        } else {
            ""
        };
        noted.edit().message = text!("{}{} {}", self.message(), stop, note);
        noted
    }

    /// Gives something foreign a kind. Its message fills the one `{}` of `template`.
    #[must_use]
    pub(crate) fn or_wrap(self, kind: Kind, template: &'static str) -> Self {
        if self.is_ours() {
            return self;
        }
        Self::from_template(kind, template, super::payload::array![self.message()])
            .with_cause(&self)
    }

    /// Makes a `usage` error of what one of the app's functions threw.
    #[must_use]
    pub(crate) fn blaming(self, function: &'static str) -> Self {
        if self.is_ours() {
            return self;
        }
        error!(Usage, "The app's {} failed: {}", function, self.message()).with_cause(&self)
    }

    pub(crate) fn is_ours(&self) -> bool {
        self.0.kind.is_some()
    }

    /// The cause, for code to branch on.
    pub fn kind(&self) -> Kind {
        self.0.kind.unwrap_or(Kind::Internal)
    }

    pub(crate) fn is(&self, kind: Kind) -> bool {
        self.0.kind == Some(kind)
    }

    /// The code of a JSON-RPC error.
    pub fn code(&self) -> Option<i32> {
        self.0.code
    }

    pub(crate) fn has_code(&self, code: i32) -> bool {
        self.code() == Some(code)
    }

    /// The status of an HTTP error.
    pub fn status(&self) -> Option<u16> {
        self.0.status
    }

    /// Whether the server may have run the tool, so that calling it again could do its work twice. It is `false`
    /// for a call that never left or was turned away, and for a list or a read, which is always safe to repeat.
    pub fn may_have_run(&self) -> bool {
        self.0.may_have_run
    }

    pub(crate) fn message(&self) -> &JsString {
        &self.0.message
    }

    pub(crate) fn data(&self) -> &Payload {
        &self.0.data
    }

    pub(crate) fn cause(&self) -> Option<&Self> {
        self.0.cause.as_ref()
    }

    pub(crate) fn site(&self) -> &CallSite {
        &self.0.site
    }

    /// The JS value that was thrown, which the app should get back as it is.
    pub(crate) fn thrown(&self) -> Option<&JsValue> {
        self.0.thrown.as_ref()
    }
}

/// Reads what JS threw. An `McpError`, from the app or another module, keeps its parts.
impl From<JsValue> for Error {
    fn from(thrown: JsValue) -> Self {
        let fields: &Payload = thrown.unchecked_ref();
        let mut error = Self::foreign(fields, &fields.get("message").or(fields));
        if is_mcp_error(&thrown) {
            let details = error.edit();
            let kind = fields.get("kind");
            let known = Kind::ALL.into_iter().find(|known| kind.is(known.name()));
            details.kind = known.or(Some(Kind::Internal));
            details.code = fields.get("code").number().map(|code| code as i32);
            details.status = fields.get("status").number().map(|status| status as u16);
            details.may_have_run = fields.get("mayHaveRun").is_true();
            details.data = fields.get("data");
            // The cause is only carried along. Reading it too could follow a chain that has no end.
            let cause = fields.get("cause").present();
            details.cause = cause.map(|cause| Self::foreign(&cause, &cause));
            details.site = CallSite {
                method: fields.get("method").text(),
                tool: fields.get("tool").text(),
                server: fields.get("server").text(),
            };
        }
        error
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&String::from(self.message()))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {self}", self.kind().name())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause().map(|cause| cause as _)
    }
}

/// `error!(Usage, "{} must be a string.", name)` makes an [`Error`] of that [`Kind`].
macro_rules! new_error {
    ($kind:ident, $template:expr $(, $value:expr)* $(,)?) => {
        $crate::js::Error::from_template($crate::error::Kind::$kind, $template, $crate::js::array![$($value),*])
    };
}

pub(crate) use new_error as error;
