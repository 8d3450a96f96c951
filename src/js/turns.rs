//! Taking turns at a store, with everything in this realm that was given the same object.

use super::promise::wait;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/turns.js")]
extern "C" {
    type Ticket;
    #[wasm_bindgen(js_name = takeTurn)]
    fn take_turn(store: &JsValue, name: &JsString) -> Ticket;
    #[wasm_bindgen(method, getter)]
    fn served(this: &Ticket) -> JsValue;
    #[wasm_bindgen(method)]
    fn leave(this: &Ticket);
}

/// A place in the line for one name at one store. Dropping it leaves the line, or ends the turn.
pub struct Turn(Ticket);

impl Turn {
    /// `store` must be an object.
    pub fn take(store: &JsValue, name: &JsString) -> Self {
        Self(take_turn(store, name))
    }

    /// Resolves when everyone who came earlier has left.
    pub async fn until_served(&self) {
        _ = wait(Ok(self.0.served())).await;
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.leave();
    }
}
