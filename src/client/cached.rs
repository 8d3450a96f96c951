//! Requests that go through the cache.

use super::cache::{CachedResult, Provenance, Stamp};
use super::state::Core;
use crate::js::http::Verb;
use crate::js::{self, JsString, Payload, Result, array};
use crate::protocol::view::{ParamsView, ResultView};
use crate::protocol::{Request, Topic};
use crate::rpc::Call;
use crate::session::rounds;
use std::rc::Rc;

/// What an entry costs beyond its key and result.
const ENTRY_BYTES: f64 = 100.0;

pub async fn request(core: &Core, call: &Rc<Call>, request: Request) -> Result<Payload> {
    let session = &core.session;
    let (Some(topic), None) = (request.method.topic, &call.options.headers) else {
        return rounds::request(session, call, request).await;
    };
    if !core.cache.is_empty() {
        // The app's token may have changed since the last request.
        if let Some(endpoint) = session.source.endpoint() {
            endpoint.current_headers(Verb::Post).await?;
        }
        let key = key_of(&request)?;
        match core.cache.get(&key) {
            Some(entry) if entry.freshness.holds(stamp(core, topic), js::now()) => {
                return Ok(Payload::copy_of(&entry.result)?);
            }
            _ => core.cache.remove(&key),
        }
    }
    let stamp_when_sent = stamp(core, topic);
    let rounds_before = call.rounds();
    let result = rounds::request(session, call, request.clone()).await?;
    if let Some(ttl_ms) = ResultView(&result).ttl_ms() {
        let params = ParamsView(&request.params);
        let came_with_input = params
            .input_responses()
            .or(params.request_state())
            .is_present();
        let provenance = Provenance {
            ttl_ms,
            is_public: ResultView(&result).cache_scope().is("public"),
            has_unseen_user: has_unseen_user(core),
            took_input: came_with_input || call.rounds() != rounds_before,
            stamp_when_sent,
            stamp: stamp(core, topic),
        };
        remember(core, &request, &result, provenance)?;
    }
    Ok(result)
}

fn stamp(core: &Core, topic: Topic) -> Stamp {
    let endpoint = core.session.source.endpoint();
    Stamp {
        generation: core.session.notices.generation(topic),
        identity: endpoint.map_or(0, |endpoint| endpoint.identity.get()),
    }
}

fn has_unseen_user(core: &Core) -> bool {
    match core.session.source.endpoint() {
        Some(endpoint) => endpoint.remote.has_unseen_credentials(),
        None => core
            .session
            .link()
            .is_some_and(|link| link.wiring.is_apps_http()),
    }
}

fn remember(
    core: &Core,
    request: &Request,
    result: &Payload,
    provenance: Provenance,
) -> Result<()> {
    let Some(freshness) = provenance.freshness(js::now()) else {
        return Ok(());
    };
    let key = key_of(request)?;
    let bytes = Payload::weigh(&array![key, result], f64::INFINITY)? + ENTRY_BYTES;
    let max_bytes = core.session.context.options.limits.cache_bytes;
    if bytes <= max_bytes {
        let result = Payload::copy_of(result)?;
        core.cache.insert(
            CachedResult {
                key,
                result,
                bytes,
                freshness,
            },
            max_bytes,
        );
    }
    Ok(())
}

/// The trace context is left out: it is new for every call, and does not affect the result.
fn key_of(request: &Request) -> Result<JsString> {
    let meta = ParamsView(&request.params).meta().shallow_copy();
    meta.remove("traceparent");
    meta.remove("tracestate");
    Ok(array![request.name, request.params.without("_meta"), meta].stringify()?)
}
