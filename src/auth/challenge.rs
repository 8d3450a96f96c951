//! Reading `WWW-Authenticate`.

use super::values::{regex, replace};
use crate::js::{JsValue, Json, header, list_of};
use crate::{array, object};

/// A scheme, or a parameter with its value. Servers leave out commas and quotes, so neither is required.
const PART: &str = r#"([^\s,="]+)(?:\s*=(?:\s*"((?:[^"\\]|\\.)*)"|([^\s,]*)))?"#;

/// The parameters of a response's Bearer and DPoP challenges, with `offersDpop` set if it has the latter.
/// Empty if CORS hides the header.
pub fn read(response: &JsValue) -> JsValue {
    let challenge = object! {};
    let parts = header(response, "www-authenticate").ask("matchAll", array![regex(PART)]);
    let mut ours = true;
    for part in list_of(&parts).items() {
        let name = part.at(1).ask("toLowerCase", array![]);
        let value = replace(&part.at(2), r"\\(.)", "$1").or(&part.at(3));
        if !value.is_present() {
            ours = name.is_any(&["bearer", "dpop"]);
            if name.is("dpop") {
                challenge.set("offersDpop", &true);
            }
        } else if ours && !challenge.get_key(&name).is_present() {
            challenge.set_key(&name, &value);
        }
    }
    challenge
}
