//! The exports of the sign-in module.

use crate::auth::{Provider, complete_sign_in};
use crate::js::{Result, promise};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct AuthCore(Provider);

#[wasm_bindgen]
impl AuthCore {
    #[wasm_bindgen(constructor)]
    pub fn new(factory: JsValue, options: JsValue, platform: JsValue) -> Result<Self> {
        Provider::new(&factory, &options, platform).map(Self)
    }

    pub fn token(&self, request: JsValue) -> Result {
        self.0.token(request)
    }

    #[wasm_bindgen(js_name = onResponse)]
    pub fn on_response(&self, request: JsValue, response: JsValue) -> Result<()> {
        self.0.on_response(&request, &response)
    }

    #[wasm_bindgen(js_name = onUnauthorized)]
    pub fn on_unauthorized(&self, challenge: JsValue) -> Result {
        self.0.on_unauthorized(challenge)
    }

    #[wasm_bindgen(js_name = signIn)]
    pub fn sign_in(&self, server: JsValue, popup: JsValue, signal: JsValue) -> Result {
        self.0.sign_in(&server, popup, signal)
    }

    #[wasm_bindgen(js_name = signOut)]
    pub fn sign_out(&self, server: JsValue) -> Result {
        self.0.sign_out(&server)
    }

    #[wasm_bindgen(js_name = isSignedIn)]
    pub fn is_signed_in(&self, server: JsValue) -> Result {
        self.0.is_signed_in(&server)
    }
}

#[wasm_bindgen(js_name = completeSignIn)]
pub fn complete(address: JsValue, platform: JsValue) -> JsValue {
    promise(Box::pin(complete_sign_in(address, platform)))
}
