//! An abort signal tied to a Rust scope.

use web_sys::{AbortController, AbortSignal};

/// Aborts its signal when dropped, unless the work was [`finish`](Self::finish)ed.
pub struct AbortOnDrop(Option<AbortController>);

impl Default for AbortOnDrop {
    fn default() -> Self {
        Self(AbortController::new().ok())
    }
}

impl AbortOnDrop {
    /// `None` once the work is finished.
    pub fn signal(&self) -> Option<AbortSignal> {
        self.0.as_ref().map(AbortController::signal)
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
