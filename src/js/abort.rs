//! An abort signal tied to a Rust scope.

use super::{JsValue, Json, construct};
use crate::array;

/// Aborts its signal when dropped, unless the work was [`finish`](Self::finish)ed.
pub struct AbortOnDrop(JsValue);

impl Default for AbortOnDrop {
    fn default() -> Self {
        Self(construct("AbortController", array![]).unwrap_or_default())
    }
}

impl AbortOnDrop {
    pub fn signal(&self) -> JsValue {
        self.0.get("signal")
    }

    pub fn finish(&mut self) {
        self.0 = JsValue::UNDEFINED;
    }
}

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        if self.0.is_present() {
            self.0.ask("abort", array![]);
        }
    }
}
