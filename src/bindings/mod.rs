//! Every wasm export, and no logic.

#[cfg(feature = "auth")]
mod auth;
#[cfg(feature = "client")]
mod client;
#[cfg(feature = "config")]
mod config;
mod error;
#[cfg(feature = "client")]
mod framing;
#[cfg(feature = "host")]
mod host;
pub mod listeners;
pub mod promise;
#[cfg(feature = "host")]
mod sampling;
#[cfg(feature = "client")]
mod schema;
#[cfg(feature = "uri_template")]
mod uri_template;

use wasm_bindgen::prelude::*;

/// A quarter of the default allocator's code.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Called once by the loader.
#[wasm_bindgen]
pub fn boot() {
    std::panic::set_hook(Box::new(|panic| {
        // Formatting the message would put `core::fmt` in every download.
        if cfg!(debug_assertions) {
            console_error_panic_hook::hook(panic);
        }
        promise::reject_all_promises();
    }));
}
