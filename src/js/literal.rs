//! String literals as JS strings, each decoded once.

use super::wording::reworded;
use js_sys::JsString;
use std::cell::Cell;

/// Several times the number of literals in the crate, so the table cannot fill.
const SLOTS: usize = 4096;

type Interned = Option<&'static (&'static str, JsString)>;

thread_local! {
    static TABLE: [Cell<Interned>; SLOTS] = const { [const { Cell::new(None) }; SLOTS] };
}

/// The JS string for a literal, found by the literal's address.
#[inline(never)]
pub fn literal(text: &'static str) -> &'static JsString {
    TABLE.with(|table| {
        let mut index = text.as_ptr() as usize;
        loop {
            index %= SLOTS;
            if let Some(slot) = table.get(index) {
                match slot.get() {
                    Some((known, value)) if std::ptr::eq(*known, text) => return value,
                    Some(_) => index += 1,
                    None => slot.set(Some(Box::leak(Box::new((
                        text,
                        JsString::from(reworded(text)),
                    ))))),
                }
            }
        }
    })
}
