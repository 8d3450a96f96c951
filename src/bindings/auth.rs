//! The exports of the sign-in module.

use crate::auth::{Factory, Popup, Provider, Rejection, Settings, complete_sign_in};
use crate::auth_provider::AuthRequest;
use crate::js::http::{Fetch, Headers};
use crate::js::to_promise::promise;
use crate::js::{
    Callback, Fields, JsString, Payload, Result, ToJs, array, closure, error, literal, object, text,
};
use js_sys::{Function, WeakMap};
use std::cell::OnceCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

thread_local! {
    /// From a client's request to the owner whose token it was given. The client shows it again with the response.
    static OWNERS: WeakMap = WeakMap::new();
}

fn read_request(request: &Fields) -> Result<AuthRequest> {
    let text = |key| {
        request
            .text(key)
            .map(|text| text.unwrap_or_else(|| literal("").clone()))
    };
    Ok(AuthRequest {
        server: request
            .value("serverUrl")?
            .unwrap_or_default()
            .unchecked_into(),
        url: text("url")?,
        method: text("method")?,
        fetch: Fetch::custom(request.value("fetch")?.unwrap_or_default()),
        headers: match request.value("headers")? {
            Some(headers) => Headers::read(&headers)?,
            None => Headers::default(),
        },
        memo: OnceCell::new(),
    })
}

#[wasm_bindgen]
pub struct AuthCore(Rc<Provider>);

impl AuthCore {
    fn run<T: ToJs>(&self, work: impl AsyncFnOnce(&Provider) -> Result<T> + 'static) -> JsValue {
        let provider = self.0.clone();
        promise(async move { Ok(work(&provider).await?.to_js()) })
    }
}

#[wasm_bindgen]
impl AuthCore {
    /// `factory` is the name of the function that the app called.
    #[wasm_bindgen(constructor)]
    pub fn new(factory: Payload, options: JsValue) -> Result<Self> {
        let known = Factory::ALL
            .into_iter()
            .find(|known| factory.is(known.name()));
        let factory = known.ok_or_else(|| error!(Internal, "There is no {}().", factory))?;
        let settings = Settings::read(factory, &options, None)?;
        Ok(Self(Rc::new(Provider::new(settings))))
    }

    /// Credentials that are ready are given at once; others are promised.
    pub fn token(&self, given: JsValue) -> Result<JsValue> {
        let request = read_request(&Fields::of(&given, "request")?)?;
        if let Some(token) = self.0.ready_credentials(&request)? {
            return Ok(token);
        }
        Ok(self.run(async move |provider| {
            let (token, owner) = provider.credentials(&request).await?;
            if owner.is_some() {
                OWNERS.with(|owners| owners.set(given.unchecked_ref(), &owner.to_js()));
            }
            Ok(token)
        }))
    }

    #[wasm_bindgen(js_name = onResponse)]
    pub fn on_response(&self, request: JsValue, response: JsValue) -> Result<()> {
        let owner = OWNERS.with(|owners| owners.get(request.unchecked_ref()).as_string());
        self.0.on_response(
            &read_request(&Fields::of(&request, "request")?)?,
            owner.as_deref(),
            &Fields::of(&response, "response")?,
        )
    }

    #[wasm_bindgen(js_name = onUnauthorized)]
    pub fn on_unauthorized(&self, challenge: JsValue) -> JsValue {
        self.run(async move |provider| {
            let challenge = Fields::of(&challenge, "request")?;
            let refusal = Rejection::read(
                &challenge.nested("response")?,
                &challenge.nested("sent")?,
                challenge.number("attempt")?.unwrap_or(1.0) as u32,
                challenge.flag("interactive")?.unwrap_or_default(),
            )?;
            let (request, signal) = (read_request(&challenge)?, challenge.signal()?);
            provider.on_unauthorized(&request, refusal, signal).await
        })
    }

    #[wasm_bindgen(js_name = signIn)]
    pub fn sign_in(&self, server: Payload, popup: Option<Popup>, options: JsValue) -> JsValue {
        self.run(async move |provider| {
            let signal = Fields::of(&options, "options")?.signal()?;
            provider.sign_in(&server, popup, signal).await?;
            Ok(JsValue::UNDEFINED)
        })
    }

    #[wasm_bindgen(js_name = signOut)]
    pub fn sign_out(&self, server: Payload) -> JsValue {
        self.run(async move |provider| {
            provider.sign_out(&server).await?;
            Ok(JsValue::UNDEFINED)
        })
    }

    #[wasm_bindgen(js_name = isSignedIn)]
    pub fn is_signed_in(&self, server: Payload) -> JsValue {
        self.run(async move |provider| provider.is_signed_in(&server).await)
    }

    #[wasm_bindgen(js_name = signInId)]
    pub fn sign_in_id(&self, server: Payload) -> JsValue {
        self.run(async move |provider| provider.sign_in_id(&server).await)
    }

    pub fn start(&self, server: Payload) -> JsValue {
        self.run(async move |provider| provider.start(&server).await)
    }

    pub fn finish(&self, callback: Payload) -> JsValue {
        self.run(async move |provider| {
            let server = provider.finish(&text!("{}", callback)).await?;
            Ok(object! { "server" => server })
        })
    }

    /// Returns the function that removes the listener, which deals with its own failures.
    #[wasm_bindgen(js_name = onChange)]
    pub fn on_change(&self, listener: JsValue) -> Function {
        let listener = Callback::new(listener);
        let unsubscribe = self.0.on_change(Box::new(move |change| {
            _ = listener
                .as_ref()
                .map(|listener| listener.call(array![change.to_payload()]));
        }));
        closure(move |_| unsubscribe())
    }
}

#[wasm_bindgen(js_name = completeSignIn)]
pub fn complete(address: Option<JsString>) -> JsValue {
    let completion = complete_sign_in(address);
    promise(async move {
        let server = completion.await?;
        Ok(server.map(|server| object! { "server" => server }).to_js())
    })
}
