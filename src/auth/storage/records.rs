//! Format 1 of the stored records. A field may be added if a reader that ignores it does no harm.

use super::views::{
    AnyRecord, BindingRecord, ClientRecord, FlowRecord, SessionRecord, TokensRecord,
};
use crate::auth::platform::crypto::digest;
use crate::auth::platform::json::lists;
use crate::auth::rules::callback::Flow;
use crate::auth::rules::client::{AuthMethod, OAuthClient};
use crate::auth::rules::extras::Extra;
use crate::auth::rules::scopes::Scopes;
use crate::auth::rules::session::{Binding, StoredKey, StoredSession, Tokens};
use crate::js::{JsString, JsValue, Payload, Result, ToJs, error, object, text};
use std::rc::Rc;

const VERSION: f64 = 1.0;

pub fn encode(record: &Payload) -> std::result::Result<JsString, JsValue> {
    object! { "version" => VERSION }.merged(record).stringify()
}

/// Absent for what is missing or damaged. A newer record is an error, so that it is never overwritten.
pub fn decode(text: Payload) -> Result<Payload> {
    let record = text
        .text()
        .and_then(|text| Payload::parse(&text).ok())
        .unwrap_or_default();
    match AnyRecord(&record).version() {
        Some(VERSION) => Ok(record),
        Some(version) if version > VERSION => Err(error!(
            Unsupported,
            "The stored sign-in has format {}, from a newer release of mcp-wasm-client. It was left as it is: \
             reload or update the app.",
            version
        )),
        _ => Ok(Payload::default()),
    }
}

/// No scopes are no field, in a request as in a record.
impl ToJs for Scopes {
    fn to_js(&self) -> JsValue {
        self.parameter()
            .map_or(JsValue::UNDEFINED, JsValue::from_str)
    }
}

pub fn read_client(record: &Payload) -> OAuthClient {
    let record = ClientRecord(record);
    OAuthClient {
        id: record.id(),
        method: AuthMethod::from_name(&record.method()).into(),
        is_dynamic: record.dynamic(),
        secret: record.secret(),
        expires_at: record.expires_at(),
        scopes: record.scope(),
    }
}

pub fn write_client(client: &OAuthClient) -> Payload {
    object! {
        "id" => client.id,
        "method" => client.method.get().name(),
        "dynamic" => client.is_dynamic.then_some(true),
        "scope" => client.scopes,
        "secret" => client.secret,
        "expiresAt" => client.expires_at,
    }
}

fn read_binding(record: &Payload) -> Option<Rc<Binding>> {
    let record = BindingRecord(record);
    (!record.issuer().is_empty()).then(|| {
        Rc::new(Binding {
            issuer: record.issuer(),
            resource: record.resource(),
            token_endpoint: record.token_endpoint(),
            revocation_endpoint: record.revocation_endpoint(),
            client: read_client(&record.client()),
            asked: record.scope(),
            stepped_up: record.stepped_up(),
        })
    })
}

fn write_binding(binding: &Binding) -> Payload {
    object! {
        "issuer" => binding.issuer,
        "resource" => binding.resource,
        "tokenEndpoint" => binding.token_endpoint,
        "revocationEndpoint" => binding.revocation_endpoint,
        "client" => write_client(&binding.client),
        "scope" => binding.asked,
        "steppedUp" => binding.stepped_up,
    }
}

fn read_tokens(record: &Payload) -> Option<Rc<Tokens>> {
    let record = TokensRecord(record);
    Some(Rc::new(Tokens {
        sign_in_id: record.sign_in_id(),
        access: record.access_token()?,
        refresh: record.refresh_token(),
        granted: record.granted(),
        expires_at: record.expires_at(),
        renew_at: record.renew_at(),
        key: record.dpop_key_id().map(|id| {
            Rc::new(StoredKey {
                id,
                jwk: record.dpop_key(),
            })
        }),
        is_bound: record.token_type().is("DPoP"),
    }))
}

fn write_tokens(tokens: &Tokens) -> Payload {
    let key = tokens.key.as_ref();
    object! {
        "signInId" => tokens.sign_in_id,
        "accessToken" => tokens.access,
        "tokenType" => if tokens.is_bound { "DPoP" } else { "Bearer" },
        "refreshToken" => tokens.refresh,
        "granted" => tokens.granted,
        "expiresAt" => tokens.expires_at,
        "renewAt" => tokens.renew_at,
        "dpopKeyId" => key.map(|key| &key.id),
        "dpopKey" => key.and_then(|key| key.jwk.as_ref()),
    }
}

fn read_extras(names: &Payload) -> Vec<Extra> {
    let is_listed = |extra: &Extra| lists(names, extra.name());
    Extra::ALL.into_iter().filter(is_listed).collect()
}

fn write_extras(extras: &[Extra]) -> Option<Payload> {
    (!extras.is_empty()).then(|| extras.iter().map(|extra| extra.name()).collect())
}

pub fn read_session(record: &Payload) -> StoredSession {
    let record = SessionRecord(record);
    let binding = read_binding(record.0);
    StoredSession {
        owner: record.owner(),
        tokens: binding.as_ref().and_then(|_| read_tokens(record.0)),
        binding,
        missing: record.missing(),
        started: record.started(),
        fresh_until: record.fresh_until(),
        refused_extras: read_extras(&record.refused_extras()),
        spent_token: None,
    }
}

/// Gives a user's sign-in of release 0.2.0 an id that every process arrives at. The next write makes it last.
pub fn name_old_sign_in(session: &mut StoredSession) {
    if let Some(tokens) = session.tokens.as_mut().and_then(Rc::get_mut)
        && tokens.sign_in_id.is_none()
    {
        tokens.sign_in_id = Some(digest(&["sign-in ", &tokens.access].concat()));
    }
}

/// Absent if there is nothing to keep.
pub fn write_session(session: &StoredSession) -> Payload {
    let started: Payload = session.started.iter().collect();
    let mut record = object! {
        "owner" => session.owner,
        "missing" => session.missing,
        "started" => (!session.started.is_empty()).then_some(started),
        "freshUntil" => session.fresh_until,
        "refusedExtras" => write_extras(&session.refused_extras),
    };
    if let Some(binding) = &session.binding {
        record = record.merged(&write_binding(binding));
    }
    if let Some(tokens) = &session.tokens {
        record = record.merged(&write_tokens(tokens));
    }
    if record.keys().len() == 0 {
        Payload::default()
    } else {
        record
    }
}

pub fn read_flow(record: &Payload) -> Option<Rc<Flow>> {
    let record = FlowRecord(record);
    Some(Rc::new(Flow {
        binding: read_binding(record.0)?,
        server: record.server(),
        uses_dpop: record.dpop(),
        redirect_uri: record.redirect_uri(),
        state: record.state(),
        verifier: record.verifier(),
        expects_iss: record.expects_iss(),
        extras: read_extras(&record.extras()),
    }))
}

pub fn write_flow(flow: &Flow) -> Payload {
    write_binding(&flow.binding).merged(&object! {
        "server" => flow.server,
        "dpop" => flow.uses_dpop,
        "redirectUri" => flow.redirect_uri,
        "state" => flow.state,
        "verifier" => flow.verifier,
        "expectsIss" => flow.expects_iss,
        "extras" => write_extras(&flow.extras),
    })
}

/// A flow that `start()` began.
pub struct StartedFlow {
    pub flow: Rc<Flow>,
    /// The name of the session that it is for.
    pub session: JsString,
    pub expires_at: f64,
}

impl StartedFlow {
    pub fn record_name(state: &String) -> JsString {
        text!("flow {}", state)
    }

    pub fn read(record: &Payload) -> Option<Self> {
        Some(Self {
            session: FlowRecord(record).session()?,
            flow: read_flow(record)?,
            // JSON has `null` for it.
            expires_at: FlowRecord(record).expires_at().unwrap_or(f64::INFINITY),
        })
    }

    pub fn write(&self) -> Payload {
        let limits = object! { "session" => self.session, "expiresAt" => self.expires_at };
        write_flow(&self.flow).merged(&limits)
    }
}
