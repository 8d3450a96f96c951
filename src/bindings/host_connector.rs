//! From the app's `clientOptions` and `stdio` to the clients of the npm package.

use super::host_client::{JsClient, listen_to};
use crate::error::Kind;
use crate::host::client::{Listening, SchemaCheck, ServerClient};
use crate::host::connector::{ClientSetup, Connector, Dial, SignIns};
use crate::host::interop::async_function::async_function;
use crate::host::scope::SignedInAs;
use crate::host::server_config::ServerAddress;
use crate::js::http::{Fetch, Headers};
use crate::js::{
    Boxed, Callback, Fields, JsString, JsValue, Payload, Result, ToJs, array, browser_origin,
    error, object, wait,
};
use futures_util::TryFutureExt;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

#[wasm_bindgen(module = "/src/bindings/host_connector.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = copyWithInherited)]
    fn copy_with_inherited(options: &Payload) -> std::result::Result<Payload, JsValue>;
}

#[derive(Clone)]
pub struct JsConnector {
    /// `{ connect, compile }`.
    library: Fields,
    /// An object, or a function of the server's name.
    client_options: JsValue,
    stdio: Option<Callback>,
}

impl JsConnector {
    pub fn read(options: &Fields, library: &JsValue) -> Result<Self> {
        Ok(Self {
            library: Fields::of(library, "library")?,
            client_options: options.value("clientOptions")?.unwrap_or_default(),
            stdio: options.callback("stdio")?,
        })
    }
}

impl Connector for JsConnector {
    fn setup(&self, server: &str) -> Result<Rc<dyn ClientSetup>> {
        let server = server.to_owned();
        let given = match Callback::new(self.client_options.clone()) {
            Some(make) => make
                .call(array![server])
                .map_err(|thrown| thrown.blaming("clientOptions"))?,
            None => self.client_options.clone(),
        };
        let given = Fields::of(&given, "clientOptions")?;
        // Read as options, a promise would connect without the app's `auth` or `fetch`.
        if given.value("then")?.is_some() {
            return Err(error!(
                Usage,
                "clientOptions must give the options, not a promise. Its headers may be an async function."
            ));
        }
        Ok(Rc::new(JsSetup {
            connector: self.clone(),
            server,
            signal: given.signal()?,
            timeout_ms: given.number("timeout")?,
            fetch: given.value("fetch")?,
            auth: given.nested("auth")?,
            given,
        }))
    }

    fn compile<'a>(&'a self, schema: &'a Payload) -> Boxed<'a, Result<SchemaCheck>> {
        Box::pin(async move {
            let compiled = wait(self.library.invoke("compile", array![schema])).await?;
            let compiled = Fields::of(&compiled, "schema")?;
            let check = move |value: &Payload| {
                Ok(compiled.invoke("validate", array![value])?.unchecked_into())
            };
            Ok(Rc::new(check) as _)
        })
    }
}

struct JsSetup {
    connector: JsConnector,
    server: String,
    given: Fields,
    signal: Option<AbortSignal>,
    timeout_ms: Option<f64>,
    fetch: Option<JsValue>,
    auth: Fields,
}

impl JsSetup {
    fn target(&self, address: &ServerAddress) -> Result<JsValue> {
        match (address, &self.connector.stdio) {
            (ServerAddress::Url(url), _) => Ok(url.to_js()),
            (ServerAddress::Factory(transport) | ServerAddress::Transport(transport), _) => {
                Ok(transport.clone())
            }
            (ServerAddress::Command(command), Some(stdio)) => {
                stdio.call(array![command.shallow_copy()])
            }
            _ => Err(error!(
                Unsupported,
                "\"{}\" is a local command, which was not started. In Node, give createHost() the stdio of mcp-wasm-client/node; a browser needs a URL.",
                self.server
            )),
        }
    }
}

impl ClientSetup for JsSetup {
    fn signal(&self) -> Option<AbortSignal> {
        self.signal.clone()
    }

    fn timeout_ms(&self) -> Option<f64> {
        self.timeout_ms
    }

    fn headers(&self) -> Boxed<'_, Result<Headers>> {
        Box::pin(async {
            let headers = match self.given.callback("headers") {
                Ok(Some(provide)) => {
                    let provided = provide.run(array![]).await;
                    provided.map_err(|thrown| thrown.blaming("headers"))?
                }
                _ => self.given.value("headers")?.unwrap_or_default(),
            };
            if headers.is_null_or_undefined() {
                return Ok(Headers::default());
            }
            Headers::read(&headers)
        })
    }

    fn hides_credentials(&self) -> bool {
        let is_opaque = |fetch: JsValue| Fetch::custom(fetch).via().is_none();
        let has_changing_headers = matches!(self.given.callback("headers"), Ok(Some(_)));
        browser_origin().is_none()
            && !has_changing_headers
            && self.fetch.clone().is_some_and(is_opaque)
    }

    fn sign_ins(&self) -> Option<&dyn SignIns> {
        self.auth.source().map(|_| self as _)
    }

    fn connect<'a>(&'a self, dial: Dial<'a>) -> Boxed<'a, Result<Rc<dyn ServerClient>>> {
        Box::pin(async move {
            // The options come first: making them can fail, and must not leave a transport behind.
            let options = copy_with_inherited(&Payload::of(&self.given.source()))?;
            options.set("signal", &dial.signal);
            if let Some(snapshot) = dial.resume {
                options.set("resume", &snapshot.json);
            }
            if let Some(timeout_ms) = dial.timeout_ms {
                options.set("timeout", &timeout_ms);
            }
            if let Some(make) = dial.headers {
                let provide = async_function(move |_| Box::pin(make().map_ok(|all| all.to_js())));
                options.set("headers", &provide);
            }
            let args = array![self.target(dial.address)?, options];
            let client = wait(self.connector.library.invoke("connect", args)).await?;
            Ok(Rc::new(JsClient(Fields::of(&client, "client")?)) as _)
        })
    }
}

impl SignIns for JsSetup {
    fn account<'a>(&'a self, url: &'a JsString) -> Boxed<'a, Result<Option<SignedInAs>>> {
        let ask = async move {
            if let Some(sign_in_id) = self.auth.callback("signInId")? {
                let id = sign_in_id.run(array![url]).await?;
                return Ok(id.as_string().map(SignedInAs::SignIn));
            }
            let request = object! {
                "serverUrl" => url, "url" => url, "method" => "POST", "fetch" => self.fetch,
            };
            let token = wait(self.auth.invoke("token", array![request])).await?;
            let lasting = match token {
                token if token.is_falsy() => return Ok(None),
                token if token.is_string() => token,
                // A DPoP proof is new for every request.
                headers => Headers::read(&headers)?.without("dpop").to_js(),
            };
            Ok(Some(SignedInAs::Token(
                Payload::of(&lasting).stringify()?.into(),
            )))
        };
        Box::pin(async {
            let account: Result<_> = ask.await;
            account.map_err(|thrown| thrown.or_wrap(Kind::Auth, "Signing in failed: {}"))
        })
    }

    fn on_change(&self, listener: Box<dyn Fn(JsString, Option<String>)>) -> Result<Listening> {
        listen_to(&self.auth, "change", move |change| {
            let change = Payload::of(&change);
            if let Some(server) = change.get("server").text() {
                listener(server, change.get("signInId").as_string());
            }
        })
    }
}
