//! Results that the server allows to be reused. Each client has its own, kept outside wasm memory.

use super::Client;
use crate::js::{self, Boxed, JsValue, Json, Result};
use crate::protocol::{Request, Topic};
use crate::rpc::Call;
use crate::{array, object, text};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// What an entry costs beyond its key and result.
const ENTRY_BYTES: f64 = 100.0;

#[derive(Default)]
pub(super) struct Cache {
    /// A `Map`, oldest first.
    entries: OnceCell<JsValue>,
    bytes: Cell<f64>,
}

impl Cache {
    fn remove(&self, entries: &JsValue, key: &JsValue) {
        self.bytes.set(
            self.bytes.get()
                - entries
                    .ask("get", array![key])
                    .get("bytes")
                    .number()
                    .unwrap_or(0.0),
        );
        entries.ask("delete", array![key]);
    }

    fn insert(&self, key: &JsValue, entry: &JsValue, bytes: f64, max_bytes: f64) {
        let entries = self.entries.get_or_init(js::map);
        self.remove(entries, key);
        let oldest_first = entries.ask("keys", array![]);
        while self.bytes.get() + bytes > max_bytes && entries.get("size").is_truthy() {
            self.remove(entries, &oldest_first.ask("next", array![]).get("value"));
        }
        entry.set("bytes", &bytes);
        entries.ask("set", array![key, entry]);
        self.bytes.set(self.bytes.get() + bytes);
    }
}

impl Client {
    pub(super) fn cached<'a>(&'a self, call: &'a Rc<Call>, request: Request) -> Boxed<'a, Result> {
        Box::pin(async move {
            let Some(topic) = request.method.topic else {
                return self.session.request(call, request).await;
            };
            if let Some(entries) = self.cache.entries.get() {
                // The app's token may have changed since the last request.
                if let Some(endpoint) = self.session.endpoint() {
                    endpoint.check_identity().await?;
                }
                let key = key_of(&request)?;
                let entry = entries.ask("get", array![key]);
                if entry.get("stamp").number() == Some(self.stamp(topic))
                    && entry.get("expires").number() > Some(js::now())
                {
                    return entry.get("result").deep_copy();
                }
                self.cache.remove(entries, &key);
            }
            let (stamp, rounds) = (self.stamp(topic), call.rounds());
            let result = self.session.request(call, request.clone()).await?;
            // What changed while the request was away, or took the user's input, is not reusable.
            if stamp == self.stamp(topic) && rounds == call.rounds() {
                self.remember(&request, &result, stamp)?;
            }
            Ok(result)
        })
    }

    /// Grows with every change of the topic or of the credentials.
    fn stamp(&self, topic: Topic) -> f64 {
        let identity = self
            .session
            .endpoint()
            .map_or(0, |endpoint| endpoint.identity.get());
        f64::from(self.session.generation(topic).wrapping_add(identity))
    }

    fn remember(&self, request: &Request, result: &JsValue, stamp: f64) -> Result<()> {
        let Some(ttl_ms) = result.get("ttlMs").number().filter(|ms| *ms > 0.0) else {
            return Ok(());
        };
        let has_input = request
            .params
            .get("inputResponses")
            .or(&request.params.get("requestState"))
            .is_present();
        let has_unseen_user = self
            .session
            .endpoint()
            .is_some_and(|endpoint| endpoint.may_send_cookies());
        if has_input || has_unseen_user && !result.get("cacheScope").is("public") {
            return Ok(());
        }
        let (key, max_bytes) = (key_of(request)?, self.session.app.limits.cache_bytes);
        let bytes = array![key, result]
            .weigh(f64::INFINITY)
            .map(|bytes| bytes + ENTRY_BYTES);
        if let Some(bytes) = bytes.filter(|bytes| *bytes <= max_bytes) {
            let entry = object! { "result" => result.deep_copy()?, "stamp" => stamp, "expires" => js::now() + ttl_ms };
            self.cache.insert(&key, &entry, bytes, max_bytes);
        }
        Ok(())
    }
}

fn key_of(request: &Request) -> Result {
    Ok(text!(
        "{} {}",
        request.name,
        js::stringify(&request.params)?
    ))
}
