//! Names that every model API accepts: `server__tool`, at most 63 characters.
//!
//! A prefix never holds `__` or ends in `_`, so no server can produce a name of another's. A name that had to
//! be changed ends in a hash of the original, so it does not depend on what else is connected.

use crate::js::strings::{Strings, regex};
use crate::js::{JsValue, Json, names_match};
use crate::{array, text};

const MAX_NAME: u32 = 63;
const MAX_PREFIX: u32 = 24;
const MAX_PROPERTY: u32 = 64;
const HASH_DIGITS: u32 = 6;

/// What goes in front of a server's tools, `__` included.
pub fn prefix(server: &JsValue, is_taken: &dyn Fn(&JsValue) -> bool) -> JsValue {
    let plain = text!("{}__", server);
    if server.length() <= f64::from(MAX_PREFIX)
        && server.matches(r"^[A-Za-z][A-Za-z\d\-]*(_[A-Za-z\d\-]+)*$")
        && !is_taken(&plain)
    {
        return plain;
    }
    text!(
        "{}__",
        altered(server, MAX_PREFIX, &|name| is_taken(&text!("{}__", name)))
    )
}

/// The names for tools that are given in this order. `index` receives each name with its position.
pub fn for_tools(prefix: &JsValue, tools: &JsValue, index: &JsValue) -> Vec<JsValue> {
    let mut names = Vec::new();
    // Names that need no change are settled first, so that an altered one can never displace them.
    for (position, tool) in tools.items().enumerate() {
        let name = prefix.ask("concat", array![tool.get("name")]);
        let is_valid = name.matches(r"^[A-Za-z_][\w\-]{0,62}$");
        if is_valid {
            index.set_key(&name, &JsValue::from_f64(position as f64));
        }
        names.push(if is_valid { name } else { JsValue::UNDEFINED });
    }
    for (position, name) in names
        .iter_mut()
        .enumerate()
        .filter(|(_, name)| !name.is_present())
    {
        let is_taken = |name: &JsValue| index.get_key(&text!("{}{}", prefix, name)).is_present();
        let own = tools.at(position as u32).get("name");
        *name = text!(
            "{}{}",
            prefix,
            altered(&own, MAX_NAME - prefix.length() as u32, &is_taken)
        );
        index.set_key(name, &JsValue::from_f64(position as f64));
    }
    names
}

/// Whether Anthropic accepts all these property keys: those of an object, or a list of them.
pub fn are_plain_properties(keys: &JsValue) -> bool {
    names_match(keys, &regex(r"^[\w.-]{1,64}$", false))
}

pub fn for_property(key: &JsValue) -> JsValue {
    altered(key, MAX_PROPERTY, &|_| false)
}

fn altered(original: &JsValue, max_length: u32, is_taken: &dyn Fn(&JsValue) -> bool) -> JsValue {
    let original = text!("{}", original);
    let stem = original
        .ask("normalize", array!["NFKD"])
        .replaced(r"\p{M}", &"")
        .replaced(r"[^A-Za-z\d\-]+", &"_")
        .replaced("^_", &"")
        .replaced("^(?![A-Za-z])", &"x")
        .head(max_length - HASH_DIGITS - 1)
        .replaced("_$", &"");
    let mut hash = hash(original.as_string().unwrap_or_default().as_bytes());
    loop {
        let digits = JsValue::from_f64(f64::from(hash >> 1)).ask("toString", array![36]);
        let name = text!(
            "{}_{}",
            stem,
            digits.ask("padStart", array![HASH_DIGITS, "0"])
        );
        if !is_taken(&name) {
            return name;
        }
        hash = hash.wrapping_add(2);
    }
}

/// FNV-1a. Names in stored conversations depend on it, so it must never change.
pub fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193)
    })
}
