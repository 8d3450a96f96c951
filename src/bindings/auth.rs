//! The exports of the sign-in module.

use crate::auth::{
    Authorization, Factory, Platform, Popup, Provider, ServerRequest, Settings, complete_sign_in,
};
use crate::js::to_promise::promise;
use crate::js::{
    Callback, Fields, JsString, Payload, Result, ToJs, array, closure, error, object, text,
};
use js_sys::Function;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

impl ToJs for Authorization {
    fn to_js(&self) -> JsValue {
        match self {
            Self::None => JsValue::UNDEFINED,
            Self::Bearer(token) => token.to_js(),
            Self::Dpop { token, proof } => {
                object! { "authorization" => text!("DPoP {}", token), "dpop" => proof }.into()
            }
        }
    }
}

#[wasm_bindgen]
pub struct AuthCore(Rc<Provider>);

#[wasm_bindgen]
impl AuthCore {
    /// `factory` is the name of the function that the app called.
    #[wasm_bindgen(constructor)]
    pub fn new(factory: Payload, options: JsValue, platform: Platform) -> Result<Self> {
        let known = Factory::ALL
            .into_iter()
            .find(|known| factory.is(known.name()));
        let factory = known.ok_or_else(|| error!(Internal, "There is no {}().", factory))?;
        let settings = Settings::read(factory, &options, platform)?;
        Ok(Self(Rc::new(Provider::new(settings))))
    }

    /// Credentials that are ready are given at once; others are promised.
    pub fn token(&self, request: JsValue) -> Result<JsValue> {
        let request = ServerRequest::read(&request)?;
        if let Some(credentials) = self.0.ready_credentials(&request)? {
            return Ok(credentials.to_js());
        }
        let provider = self.0.clone();
        Ok(promise(Box::pin(async move {
            Ok(provider.credentials(&request).await?.to_js())
        })))
    }

    #[wasm_bindgen(js_name = onResponse)]
    pub fn on_response(&self, request: JsValue, response: JsValue) -> Result<()> {
        self.0.on_response(
            &ServerRequest::read(&request)?,
            &Fields::of(&response, "response")?,
        )
    }

    #[wasm_bindgen(js_name = onUnauthorized)]
    pub fn on_unauthorized(&self, challenge: JsValue) -> JsValue {
        let provider = self.0.clone();
        promise(Box::pin(async move {
            let request = ServerRequest::read(&challenge)?;
            Ok(provider.on_unauthorized(&request).await?.into())
        }))
    }

    #[wasm_bindgen(js_name = signIn)]
    pub fn sign_in(&self, server: Payload, popup: Option<Popup>, options: JsValue) -> JsValue {
        let provider = self.0.clone();
        promise(Box::pin(async move {
            let signal = Fields::of(&options, "options")?.signal()?;
            provider.sign_in(&server, popup, signal).await?;
            Ok(JsValue::UNDEFINED)
        }))
    }

    #[wasm_bindgen(js_name = signOut)]
    pub fn sign_out(&self, server: Payload) -> JsValue {
        let provider = self.0.clone();
        promise(Box::pin(async move {
            provider.sign_out(&server).await?;
            Ok(JsValue::UNDEFINED)
        }))
    }

    #[wasm_bindgen(js_name = isSignedIn)]
    pub fn is_signed_in(&self, server: Payload) -> JsValue {
        let provider = self.0.clone();
        promise(Box::pin(async move {
            Ok(provider.is_signed_in(&server).await?.into())
        }))
    }

    #[wasm_bindgen(js_name = signInId)]
    pub fn sign_in_id(&self, server: Payload) -> JsValue {
        let provider = self.0.clone();
        promise(Box::pin(async move {
            Ok(provider.sign_in_id(&server).await?.to_js())
        }))
    }

    pub fn start(&self, server: Payload) -> JsValue {
        let provider = self.0.clone();
        promise(Box::pin(async move {
            Ok(provider.start(&server).await?.into())
        }))
    }

    pub fn finish(&self, callback: Payload) -> JsValue {
        let provider = self.0.clone();
        promise(Box::pin(async move {
            let server = provider.finish(&text!("{}", callback)).await?;
            Ok(object! { "server" => server }.into())
        }))
    }

    /// Returns the function that removes the listener, which deals with its own failures.
    #[wasm_bindgen(js_name = onChange)]
    pub fn on_change(&self, listener: JsValue) -> Function {
        let listener = Callback::new(listener);
        let subscription = self.0.on_change(Box::new(move |change| {
            _ = listener
                .as_ref()
                .map(|listener| listener.call(array![change.to_payload()]));
        }));
        // An app that never removes its listener lets go of this function, which must not end the subscription.
        let subscription = Cell::new(Some(std::mem::ManuallyDrop::new(subscription)));
        closure(move |_| drop(subscription.take().map(std::mem::ManuallyDrop::into_inner)))
    }
}

#[wasm_bindgen(js_name = completeSignIn)]
pub fn complete(address: Option<JsString>, platform: Platform) -> JsValue {
    promise(Box::pin(async move {
        let server = complete_sign_in(address, platform).await?;
        Ok(server.map(|server| object! { "server" => server }).to_js())
    }))
}
