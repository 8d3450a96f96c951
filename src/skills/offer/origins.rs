//! Follows the host's servers.

use super::identity::Identity;
use super::origin::Origin;
use crate::js::{self, Boxed, Callback, Error, Fields, JsValue, Payload, Result, array, object};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type PublicHost;
    #[wasm_bindgen(method, catch)]
    fn servers(this: &PublicHost) -> std::result::Result<Payload, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn client(this: &PublicHost, server: &str) -> std::result::Result<Payload, JsValue>;
}

pub struct Origins {
    host: PublicHost,
    on_warning: Option<Callback>,
    all: RefCell<Vec<Rc<Origin>>>,
}

impl Origins {
    pub fn new(host: JsValue, on_warning: Option<Callback>) -> Self {
        Self {
            host: host.unchecked_into(),
            on_warning,
            all: RefCell::default(),
        }
    }

    /// Returns whether the skills on offer may have changed. A server that has gone takes its consent with it.
    pub fn follow_host(&self) -> Result<bool> {
        let mut gone = self.all.borrow().clone();
        let (mut current, mut has_changed) = (Vec::new(), false);
        for state in self.host.servers()?.items() {
            let state = Fields::of(&state, "A server")?;
            let name = state.string("name")?.unwrap_or_default();
            let identity = Identity::of(&name, &state.nested("config")?)?;
            let client = self.host.client(&name)?.present().map(JsValue::from);
            let origin = match gone.iter().position(|origin| origin.identity.is(&identity)) {
                Some(place) => gone.remove(place),
                None => Rc::new(Origin::new(name, identity)),
            };
            has_changed |= origin.set_client(client);
            current.push(origin);
        }
        for origin in gone {
            origin.consent.borrow_mut().forget(None);
            has_changed |= origin.set_client(None);
        }
        self.all.replace(current);
        Ok(has_changed)
    }

    pub fn named(&self, name: &str) -> Option<Rc<Origin>> {
        self.all
            .borrow()
            .iter()
            .find(|origin| origin.name == name)
            .cloned()
    }

    /// Those that have skills, with their lists up to date. One that fails costs no other.
    pub async fn with_skills(&self) -> Vec<Rc<Origin>> {
        let mut origins = self.all.borrow().clone();
        origins.retain(|origin| origin.has_skills());
        let refreshes = origins.iter().map(|origin| -> Boxed<Result<()>> {
            Box::pin(async move {
                let faults = origin.refresh().await.unwrap_or_else(|error| vec![error]);
                faults
                    .iter()
                    .for_each(|error| self.warn(&origin.name, error));
                Ok(())
            })
        });
        _ = js::all(refreshes.collect()).await;
        origins
    }

    fn warn(&self, server: &String, error: &Error) {
        if let Some(on_warning) = &self.on_warning {
            // There is nobody else to tell if it throws.
            _ = on_warning.call(array![object! { "server" => server, "error" => error }]);
        }
    }
}
