//! Typed views of what OAuth's servers send.

use crate::auth::rules::scopes::Scopes;
use crate::js::{JsString, Payload, view};

view! {
    /// RFC 9728.
    ResourceDocument {
        scopes_supported: Scopes = "scopes_supported",
        resource: Vec<String> = "resource",
        authorization_servers: Vec<String> = "authorization_servers",
        dpop_bound_access_tokens_required: bool = "dpop_bound_access_tokens_required",
        dpop_signing_alg_values_supported: Payload = "dpop_signing_alg_values_supported",
    }

    /// RFC 8414.
    IssuerDocument {
        issuer: String = "issuer",
        authorization_endpoint: Option<String> = "authorization_endpoint",
        token_endpoint: String = "token_endpoint",
        registration_endpoint: Option<String> = "registration_endpoint",
        revocation_endpoint: Option<String> = "revocation_endpoint",
        client_id_metadata_document_supported: bool = "client_id_metadata_document_supported",
        authorization_response_iss_parameter_supported: bool = "authorization_response_iss_parameter_supported",
        dpop_signing_alg_values_supported: Payload = "dpop_signing_alg_values_supported",
        scopes_supported: Payload = "scopes_supported",
        token_endpoint_auth_methods_supported: Payload = "token_endpoint_auth_methods_supported",
        code_challenge_methods_supported: Payload = "code_challenge_methods_supported",
    }

    /// RFC 7591.
    RegistrationReply {
        client_secret: Option<String> = "client_secret",
        token_endpoint_auth_method: Option<String> = "token_endpoint_auth_method",
        client_secret_expires_at: Option<f64> = "client_secret_expires_at",
        client_id: Option<String> = "client_id",
        scope: Option<Scopes> = "scope",
    }

    /// RFC 6749, section 5.1.
    TokenReply {
        access_token: Option<String> = "access_token",
        refresh_token: Option<String> = "refresh_token",
        scope: Option<Scopes> = "scope",
        token_type: Payload = "token_type",
        expires_in: Payload = "expires_in",
        authed_user: Payload = "authed_user",
    }

    /// RFC 6749, section 5.2. Web frameworks and gateways explain themselves in the last two.
    ErrorReply {
        error: Option<String> = "error",
        error_description: Option<JsString> = "error_description",
        message: Option<JsString> = "message",
        detail: Option<JsString> = "detail",
    }
}
