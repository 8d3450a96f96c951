//! What Node's `fetch` says of a failure, and the way on. Browsers say nothing.

use crate::js::error::Error;
use crate::js::payload::Payload;
use crate::js::runtime::global;
use crate::js::text::{matches, text};
use js_sys::JsString;

const UNTRUSTED: &str = "SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|^CERT_UNTRUSTED";
/// Failures to connect, other than an untrusted certificate.
const UNCONNECTED: &str = "^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|CERT_HAS_EXPIRED|ERR_TLS_CERT_ALTNAME_INVALID)$";
const PROXY_VARIABLES: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/// What `fetch`, or reading its response, threw.
pub struct NetworkError(Payload);

impl NetworkError {
    pub fn of(thrown: &Error) -> Self {
        Self(Payload::of(&thrown.thrown()).get("cause"))
    }

    fn code(&self) -> Payload {
        self.0.get("code")
    }

    /// Absent in a browser.
    pub fn reason(&self) -> Payload {
        self.code().or(self.0.get("message"))
    }

    /// Whether no connection was made, so that no request left.
    pub fn is_unconnected(&self) -> bool {
        let code = self.code();
        matches(&code, UNCONNECTED)
            || matches(&code, UNTRUSTED)
            || self.0.get("syscall").is("connect")
    }

    /// A sentence, after a space, if the cause is in Node's own settings.
    pub fn advice(&self) -> Option<&'static str> {
        if matches(&self.code(), UNTRUSTED) {
            return Some(
                " Node does not trust its certificate. If a company's own authority signed it, start Node with \
                 --use-system-ca, or with NODE_EXTRA_CA_CERTS set to that authority's PEM file.",
            );
        }
        // The client lifts the limits from requests to the server's URL, so this one was sent to another.
        matches(&self.code(), "(HEADERS|BODY)_TIMEOUT").then_some(
            " Node's idle limit ended it: give your fetch a dispatcher whose headersTimeout and bodyTimeout are 0.",
        )
    }
}

/// A sentence, after a space, if the environment names a proxy that Node was not told to use. The proxy's URL is
/// left out, since it may hold a password.
pub fn unused_proxy_advice() -> Option<JsString> {
    // These two use it unasked.
    if !global("Deno").is_undefined() || !global("Bun").is_undefined() {
        return None;
    }
    let process = Payload::of(&global("process"));
    let env = process.get("env");
    let name = PROXY_VARIABLES
        .into_iter()
        .find(|name| env.get(name).is_truthy())?;
    let flags = text!("{} {}", process.get("execArgv"), env.get("NODE_OPTIONS"));
    let is_used = env.get("NODE_USE_ENV_PROXY").is("1") || matches(&flags, "--use-env-proxy");
    let template = " {} is set, but Node ignores it unless it is started with NODE_USE_ENV_PROXY=1 (Node 22.21 or 24), \
                    or the fetch option uses the proxy.";
    (!is_used).then(|| text!(template, name))
}
