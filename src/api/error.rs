//! The error that an app gets. It holds no JS value, so it is `Send` and `Sync`.

use crate::error::Kind;
use crate::js::{self, JsString, JsValue};
use serde_json::Value;
use std::fmt;

/// The result of anything that a client does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something failed. Branch on its [`kind`](Self::kind), and show its text to people.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    kind: Kind,
    message: String,
    code: Option<i32>,
    status: Option<u16>,
    data: Option<Value>,
    method: Option<String>,
    tool: Option<String>,
    server: Option<String>,
    may_have_run: bool,
    source: Option<Error>,
}

impl Error {
    /// An error of any kind, for one of your closures or your transport to return.
    pub fn new(kind: Kind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            code: None,
            status: None,
            data: None,
            method: None,
            tool: None,
            server: None,
            may_have_run: false,
            source: None,
        }))
    }

    /// Refuses a server's request, because the user said no. The server is not told the reason.
    pub fn denied(reason: impl fmt::Display) -> Self {
        Self::new(Kind::Denied, reason)
    }

    /// Any other failure of your own code, as in `.map_err(Error::other)?`. Its kind is [`Usage`](Kind::Usage).
    pub fn other(error: impl fmt::Display) -> Self {
        Self::new(Kind::Usage, error)
    }

    /// The cause, for code to branch on.
    pub fn kind(&self) -> Kind {
        self.0.kind
    }

    /// The code of a JSON-RPC error.
    pub fn code(&self) -> Option<i32> {
        self.0.code
    }

    /// The status of an HTTP error.
    pub fn status(&self) -> Option<u16> {
        self.0.status
    }

    /// The data of a JSON-RPC error, or the details of a failed validation.
    pub fn data(&self) -> Option<&Value> {
        self.0.data.as_ref()
    }

    /// The method of the call that failed, such as `tools/call`.
    pub fn method(&self) -> Option<&str> {
        self.0.method.as_deref()
    }

    /// The tool that was called.
    pub fn tool(&self) -> Option<&str> {
        self.0.tool.as_deref()
    }

    /// The server's URL without its query, or else its name.
    pub fn server(&self) -> Option<&str> {
        self.0.server.as_deref()
    }

    /// Whether the server may have run the tool, so that calling it again could do its work twice.
    ///
    /// It is `false` for a call that never left or was turned away, and for a list or a read.
    pub fn may_have_run(&self) -> bool {
        self.0.may_have_run
    }

    /// The URL to sign in to, if that would put this right, as after a popup that was blocked or closed.
    pub fn sign_in_needed(&self) -> Option<&str> {
        // The data of any other kind may be a server's, and must not choose where the user signs in.
        let data = self.data().filter(|_| {
            matches!(self.kind(), Kind::Auth | Kind::Denied) && self.code().is_none()
        })?;
        data.get("signInNeeded")?
            .as_bool()?
            .then(|| data.get("server")?.as_str())?
    }

    // These two are not `From`s, which would be public.
    pub(super) fn from_core(error: js::Error) -> Self {
        let site = error.site();
        let copy = |text: &Option<JsString>| text.as_ref().map(String::from);
        let data = error.data().clone().present();
        Self(Box::new(Details {
            kind: error.kind(),
            message: error.message().into(),
            code: error.code(),
            status: error.status(),
            data: data.and_then(|data| super::convert::from_payload(&data).ok()),
            method: copy(&site.method),
            tool: copy(&site.tool),
            server: copy(&site.server),
            may_have_run: error.may_have_run(),
            source: error.cause().cloned().map(Self::from_core),
        }))
    }

    /// An [`Error::other`] counts as something thrown, so that the core says whose code failed.
    pub(super) fn into_thrown(self) -> js::Error {
        match self.kind() {
            Kind::Usage => JsValue::from(self.to_string()).into(),
            _ => self.into_core(),
        }
    }

    pub(super) fn into_core(self) -> js::Error {
        let details = *self.0;
        let mut error = js::Error::with_message(details.kind, details.message.into())
            .with_may_have_run(details.may_have_run);
        if let Some(code) = details.code {
            error = error.with_code(code);
        }
        if let Some(status) = details.status {
            error = error.with_status(status);
        }
        if let Some(Ok(data)) = details.data.as_ref().map(super::convert::to_payload) {
            error = error.with_data(data);
        }
        if let Some(source) = details.source {
            error = error.with_cause(&source.into_core());
        }
        error
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

/// Its [`name`](Kind::name).
impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| source as _)
    }
}

/// So that `?` works on a web API in a closure or a transport. The same as [`Error::other`].
impl From<JsValue> for Error {
    fn from(thrown: JsValue) -> Self {
        Self::other(js::Error::from(thrown).message())
    }
}

/// The same as [`Error::other`].
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::other(error)
    }
}
