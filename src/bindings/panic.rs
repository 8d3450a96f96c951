//! What happens after a bug. `scripts/lib/panics.mjs` knows these two exports.

use crate::js::to_promise::reject_all_promises;
use wasm_bindgen::prelude::*;

/// In the production build a panic calls this and does no more, which spares the download `core::fmt`.
#[wasm_bindgen(js_name = stopAfterPanic)]
pub fn stop_after_panic() {
    reject_all_promises();
}

/// The loader of the development build calls this once.
#[wasm_bindgen(js_name = printPanics)]
pub fn print_panics() {
    std::panic::set_hook(Box::new(report_panic));
}

/// The production build empties this function, which it finds by name.
#[inline(never)]
fn report_panic(panic: &std::panic::PanicHookInfo) {
    // This comes first because printing needs more memory, which may be what ran out.
    reject_all_promises();
    console_error_panic_hook::hook(panic);
}
