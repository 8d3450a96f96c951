//! An abort signal tied to a Rust scope.

use super::JsValue;
use web_sys::AbortController;

/// Aborts its signal when dropped, unless the work was [`finish`](Self::finish)ed.
pub struct AbortOnDrop(Option<AbortController>);

impl Default for AbortOnDrop {
    fn default() -> Self {
        Self(AbortController::new().ok())
    }
}

impl AbortOnDrop {
    pub fn signal(&self) -> JsValue {
        self.0
            .as_ref()
            .map(|controller| controller.signal().into())
            .unwrap_or_default()
    }

    pub fn finish(&mut self) {
        self.0 = None;
    }
}

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        if let Some(controller) = &self.0 {
            controller.abort();
        }
    }
}
