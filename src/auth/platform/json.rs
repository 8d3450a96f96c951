//! Fields of a stranger's JSON as Rust values. One of the wrong type counts as absent.

use crate::auth::rules::scopes::Scopes;
use crate::js::{FromField, JsString, Payload, array, excerpt};

/// A string that is not empty.
impl FromField for Option<String> {
    fn from_field(value: Payload) -> Self {
        value.as_string().filter(|text| !text.is_empty())
    }
}

/// Empty if it is absent.
impl FromField for String {
    fn from_field(value: Payload) -> Self {
        value.as_string().unwrap_or_default()
    }
}

/// The strings of an array. A lone string counts as a list of one.
impl FromField for Vec<String> {
    fn from_field(value: Payload) -> Self {
        let list = if value.is_array() {
            value
        } else {
            array![value]
        };
        list.items().filter_map(|item| item.as_string()).collect()
    }
}

/// From a string, or an array of them.
impl FromField for Scopes {
    fn from_field(value: Payload) -> Self {
        let mut scopes = Self::default();
        for scope in Vec::<String>::from_field(value) {
            scopes.add(&scope);
        }
        scopes
    }
}

/// `None` if there are none.
impl FromField for Option<Scopes> {
    fn from_field(value: Payload) -> Self {
        Some(Scopes::from_field(value)).filter(|scopes| !scopes.is_empty())
    }
}

/// Whether it is an array that has `item`.
pub fn lists(list: &Payload, item: &'static str) -> bool {
    list.items().any(|own| own.is(item))
}

/// A stranger's text, short enough for a message.
pub fn quote(text: &str) -> JsString {
    excerpt(&JsString::from(text))
}
