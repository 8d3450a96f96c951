//! Typed views of the stored records.

use crate::auth::rules::scopes::Scopes;
use crate::js::{JsString, Payload, view};

view! {
    AnyRecord {
        version: Option<f64> = "version",
    }

    ClientRecord {
        id: Option<String> = "id",
        method: String = "method",
        dynamic: bool = "dynamic",
        secret: Option<String> = "secret",
        expires_at: Option<f64> = "expiresAt",
        scope: Option<Scopes> = "scope",
    }

    BindingRecord {
        scope: Scopes = "scope",
        stepped_up: Scopes = "steppedUp",
        issuer: String = "issuer",
        resource: String = "resource",
        token_endpoint: String = "tokenEndpoint",
        revocation_endpoint: Option<String> = "revocationEndpoint",
        client: Payload = "client",
    }

    TokensRecord {
        sign_in_id: Option<String> = "signInId",
        access_token: Option<String> = "accessToken",
        refresh_token: Option<String> = "refreshToken",
        granted: Option<Scopes> = "granted",
        expires_at: Option<f64> = "expiresAt",
        renew_at: Option<f64> = "renewAt",
        dpop_key_id: Option<String> = "dpopKeyId",
        dpop_key: Option<String> = "dpopKey",
        token_type: Payload = "tokenType",
    }

    SessionRecord {
        missing: Scopes = "missing",
        owner: Option<String> = "owner",
        started: Vec<String> = "started",
        fresh_until: Option<f64> = "freshUntil",
        refused_extras: Payload = "refusedExtras",
    }

    FlowRecord {
        server: String = "server",
        dpop: bool = "dpop",
        redirect_uri: Option<String> = "redirectUri",
        state: String = "state",
        verifier: String = "verifier",
        expects_iss: bool = "expectsIss",
        expires_at: Option<f64> = "expiresAt",
        extras: Payload = "extras",
        session: Option<JsString> = "session",
    }

    /// A departure or an arrival.
    TabRecord {
        flow: Payload = "flow",
        session: Payload = "session",
        return_to: Payload = "returnTo",
        options: Payload = "options",
        callback: Payload = "callback",
        failure: Payload = "failure",
    }

    FailureRecord {
        denied: bool = "denied",
        message: Option<JsString> = "message",
    }
}
