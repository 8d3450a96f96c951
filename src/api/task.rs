//! Work that must not stop halfway when an app drops its future.

use super::error::{Error, Result};
use crate::error::Kind;
use crate::js::{self, AbortOnDrop, Boxed, Slot};
use std::rc::Rc;
use web_sys::AbortSignal;

/// Starts `work` as a task of its own, which goes on if the future is dropped.
pub fn run_to_end<T: 'static>(work: impl Future<Output = T> + 'static) -> Boxed<'static, T> {
    let outcome = Rc::new(Slot::default());
    let report = outcome.clone();
    js::spawn(async move { report.fill(work.await) });
    Box::pin(async move { outcome.take().await })
}

/// Like [`run_to_end`], but dropping the future aborts the work's signal, so that it can tidy up.
pub fn run_until_dropped<F: Future + 'static>(
    work: impl FnOnce(Option<AbortSignal>) -> F,
) -> Boxed<'static, F::Output> {
    let mut abort = AbortOnDrop::default();
    let outcome = run_to_end(work(abort.signal()));
    Box::pin(async move {
        let outcome = outcome.await;
        abort.finish();
        outcome
    })
}

/// Natively there is no JS to call, and calling it would panic.
pub fn require_wasm() -> Result<()> {
    if cfg!(target_family = "wasm") {
        return Ok(());
    }
    let message = "mcp-wasm-client works only from WebAssembly in a JavaScript runtime.";
    Err(Error::new(Kind::Unsupported, message))
}
