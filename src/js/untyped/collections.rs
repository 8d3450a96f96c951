//! Small operations on arrays and objects.

use crate::array;
use crate::js::{JsValue, Json};

/// An array as it is, nothing as no items, and anything else as one item.
pub fn as_list(value: &JsValue) -> JsValue {
    if value.is_present() {
        array![].ask("concat", array![value])
    } else {
        array![]
    }
}

pub fn is_list(value: &JsValue) -> bool {
    value.is_object() && !value.is_record()
}

/// `value` if `condition` holds, else `undefined`, which `object!` leaves out.
pub fn only_if(condition: bool, value: JsValue) -> JsValue {
    if condition { value } else { JsValue::UNDEFINED }
}

/// A list or an object, or `undefined` if it is empty.
pub fn unless_empty(value: JsValue) -> JsValue {
    only_if(value.keys().next().is_some(), value)
}

/// Equality of JSON values, whatever the order of keys.
pub fn equal(left: &JsValue, right: &JsValue) -> bool {
    left.same(right)
        || left.is_object()
            && right.is_object()
            && left.is_record() == right.is_record()
            && left.keys().count() == right.keys().count()
            && left
                .keys()
                .all(|key| equal(&left.get_key(&key), &right.get_key(&key)))
}

/// Sets a header, in place of any that differs only in case.
pub fn set_header(headers: &JsValue, name: &JsValue, value: &JsValue) {
    let lower = name.ask("toLowerCase", array![]);
    for other in headers.keys() {
        if other.ask("toLowerCase", array![]).same(&lower) {
            headers.remove_key(&other);
        }
    }
    headers.set_key(name, value);
}
