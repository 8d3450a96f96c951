//! The Rust API in a real browser, against scripted servers. `wasm-pack test` runs these, and
//! `tests/e2e/rust-app.test.mjs` runs the example app against real servers.
#![cfg(target_family = "wasm")]

mod auth;
mod calls;
mod closures;
mod connection;
mod events;
mod host;
mod http;
mod server;
mod store;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
