//! What a client has learnt of a server, as JSON from which the next client can start.

use super::state::Core;
use crate::callbacks::Declaration;
use crate::js::{self, JsString, Payload, Result, object, text};
use crate::protocol::view::{HandshakeView, view};
use crate::protocol::{ServerFacts, Topic, version_named};
use crate::session::Session;
use crate::session::lifecycle::Negotiated;

const FORMAT_VERSION: f64 = 1.0;

view! {
    /// It also has the fields of a handshake's result.
    SnapshotView {
        format_version: Option<f64> = "version",
        address_digest: Payload = "server",
        is_resumable: bool = "resumable",
        session_id: Option<JsString> = "sessionId",
        declared: Payload = "declared",
        roots_digest: Payload = "roots",
        tools: Payload = "tools",
    }
}

pub fn take(core: &Core) -> Result<Payload> {
    let session = &core.session;
    let Some((link, facts)) = session.link().zip(session.facts()) else {
        return Ok(Payload::default());
    };
    // A channel has no status by which to tell a changed server's refusal from a tool's own error.
    let is_resumable = link.wiring.is_connectionless();
    let origin = object! { "version" => FORMAT_VERSION, "server" => address_digest(session) };
    let state = object! {
        "resumable" => is_resumable,
        "sessionId" => link.transport.session_id(),
        "declared" => session.calls.responder.capabilities(Declaration::Session),
        "roots" => roots_digest(session),
        "tools" => core.are_tools_known().then(|| core.tools.to_json()),
    };
    let snapshot = origin.merged(&facts.to_json()).merged(&state);
    Ok(Payload::copy_of(&snapshot)?)
}

pub struct Snapshot {
    pub negotiated: Negotiated,
    /// See [`ToolIndex::to_json`](super::tool_index::ToolIndex::to_json).
    tools: Option<Payload>,
}

/// `None` for one in an unknown format, or of another server or revision.
pub fn read(session: &Session, json: &Payload) -> Option<Snapshot> {
    let stored = SnapshotView(json);
    let version = version_named(&HandshakeView(json).protocol_version())?;
    let pinned = session.context.options.pinned;
    let is_usable = stored.format_version() == Some(FORMAT_VERSION)
        && js::same(&stored.address_digest(), &address_digest(session))
        && pinned.is_none_or(|pinned| pinned == version);
    if !is_usable {
        return None;
    }
    // A session knows only the capabilities that it began with, and the roots that it was told.
    let declared = session.calls.responder.capabilities(Declaration::Session);
    let is_same_client = version.is_stateless()
        || declared.equals(&stored.declared())
            && roots_digest(session).equals(&stored.roots_digest());
    let session_id = stored.session_id();
    Some(Snapshot {
        negotiated: Negotiated {
            is_resumable: stored.is_resumable() && is_same_client,
            facts: ServerFacts::read(version, json),
            session_id: session_id.filter(|id| js::matches(id, "^[ -~]+$")),
        },
        tools: stored.tools().record(),
    })
}

impl Snapshot {
    /// Where there was a handshake, it may have met another server.
    pub fn restore_tools(&self, core: &Core) {
        let earlier = &self.negotiated.facts;
        let is_same = |facts: ServerFacts| {
            facts.version == earlier.version && facts.info.equals(&earlier.info)
        };
        if let Some(tools) = &self.tools
            && core.session.facts().is_some_and(is_same)
        {
            let generation = core.session.notices.generation(Topic::Tools);
            core.tools.restore(tools, generation);
        }
    }
}

/// Names the server's URL without giving away a key in its path or query. Empty for a transport of the app's.
fn address_digest(session: &Session) -> JsString {
    let Some(endpoint) = session.source.endpoint() else {
        return js::literal("").clone();
    };
    let url = &endpoint.remote.url;
    text!("{} {}", url.origin(), short_digest(&url.href()))
}

/// Absent for a client that has no roots to tell.
fn roots_digest(session: &Session) -> Payload {
    let roots = session.calls.responder.roots();
    let written = roots.and_then(|roots| roots.stringify().ok());
    Payload::of(&written.as_ref().map(short_digest))
}

fn short_digest(text: &JsString) -> JsString {
    let digest = fnv1a(text.as_string().unwrap_or_default().as_bytes());
    text!("{}-{}", (digest >> 32) as u32, digest as u32)
}

/// Tells URLs of one origin apart. It need not withstand an attacker, since the origin is compared whole.
fn fnv1a(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_stays_what_stored_snapshots_have() {
        assert_eq!(fnv1a(b"foobar"), 0x8594_4171_f739_67e8);
    }
}
