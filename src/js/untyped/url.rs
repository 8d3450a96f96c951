//! URLs, parsed by the platform. They stay `URL` objects, read through [`Json`].

use crate::js::{JsValue, Json, construct, global};
use crate::{array, text};

/// `base` may be `undefined`.
pub fn parse_url(url: &JsValue, base: &JsValue) -> Option<JsValue> {
    construct("URL", array![url, base]).ok()
}

/// https, or http on loopback: the only addresses that may be shown to a user or sent a credential.
pub fn is_secure(url: &JsValue) -> bool {
    let protocol = url.get("protocol");
    protocol.is("https:")
        || protocol.is("http:")
            && url
                .get("hostname")
                .matches(r"^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$")
}

/// For messages: without the query, which often holds a key.
pub fn describe_url(url: &JsValue) -> JsValue {
    text!("{}{}", url.get("origin"), url.get("pathname"))
}

/// The origin of the page or worker; `None` outside a browser.
pub fn page_origin() -> Option<JsValue> {
    Some(global("origin")).filter(JsValue::is_string)
}
