//! Sets of scopes, as the space-separated strings that OAuth uses.

use super::values::regex;
use crate::array;
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, construct, list_of};

/// Each source is a string, an array of strings, or absent.
pub fn union(sources: &[&JsValue]) -> JsValue {
    let all = array![];
    for source in sources {
        all.push(source);
    }
    let words = all
        .ask("flat", array![])
        .joined(" ")
        .ask("match", array![regex(r"\S+")]);
    let distinct = construct("Set", array![words]).unwrap_or_default();
    list_of(&distinct).joined(" ")
}

pub fn covers(held: &JsValue, wanted: &JsValue) -> bool {
    union(&[held, wanted]).same(&union(&[held]))
}

/// For a request, which leaves the parameter out when there is nothing to ask for.
pub fn or_omit(scope: &JsValue) -> JsValue {
    if scope.is("") {
        JsValue::UNDEFINED
    } else {
        scope.clone()
    }
}
