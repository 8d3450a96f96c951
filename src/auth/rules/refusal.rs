//! What it means when an authorization server gives no token.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// The same request may succeed later.
    Outage,
    /// The reply is not OAuth, as from a captive portal. It says nothing about the grant.
    Unclear,
    /// A 4xx that is not OAuth: from a firewall, or from a server that has dropped the client.
    Unexplained,
    NeedsNonce,
    UnknownClient,
    /// Something about the request is wrong, and the grant may be good.
    BadRequest,
    BadScope,
    /// The `resource` parameter is not taken.
    BadResource,
    /// The code or the refresh token is no good.
    SpentGrant,
    /// For a reason that OAuth has no code for.
    Refused,
}

/// OAuth's own two, and Slack's, which come under status 200.
const OUTAGE_CODES: [&str; 7] = [
    "server_error",
    "temporarily_unavailable",
    "internal_error",
    "fatal_error",
    "service_unavailable",
    "request_timeout",
    "ratelimited",
];

/// The body's `code` counts under any status: GitHub and Slack refuse under 200, and Auth0 under 403.
pub fn judge(status: u16, code: Option<&str>) -> Verdict {
    match code {
        _ if matches!(status, 408 | 429 | 500..) => Verdict::Outage,
        Some(code) if OUTAGE_CODES.contains(&code) => Verdict::Outage,
        Some("use_dpop_nonce") => Verdict::NeedsNonce,
        Some("invalid_client" | "unauthorized_client") => Verdict::UnknownClient,
        Some("invalid_request") => Verdict::BadRequest,
        // The second is Keycloak's, for offline_access.
        Some("invalid_scope" | "not_allowed") => Verdict::BadScope,
        Some("invalid_target") => Verdict::BadResource,
        Some("invalid_grant") => Verdict::SpentGrant,
        Some(_) => Verdict::Refused,
        None if status == 401 => Verdict::UnknownClient,
        None if status == 400 => Verdict::Refused,
        None if status > 400 => Verdict::Unexplained,
        None => Verdict::Unclear,
    }
}

impl Verdict {
    /// Whether a refresh that is refused so means that the user must sign in again.
    pub fn ends_session(self) -> bool {
        !matches!(
            self,
            Self::Outage | Self::Unclear | Self::Unexplained | Self::NeedsNonce
        )
    }

    /// Whether the refusal shows that the server knows the client. One that has dropped it may say so in any way.
    pub fn knows_client(self) -> bool {
        matches!(
            self,
            Self::NeedsNonce | Self::BadScope | Self::BadResource | Self::SpentGrant
        )
    }
}

/// A change with which a refused token request is worth sending once more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amendment {
    /// Nothing tells which way a secret was registered for, and some servers look for the client only in the form.
    SecretInForm,
    /// Entra needs a scope for a refresh, which others refuse if they granted less.
    AddScope,
}

impl Amendment {
    pub fn may_mend(self, verdict: Verdict) -> bool {
        match self {
            Self::SecretInForm => verdict == Verdict::UnknownClient,
            Self::AddScope => matches!(verdict, Verdict::BadRequest | Verdict::BadScope),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_error_but_an_outage_ends_the_session() {
        for (status, code) in [
            (400, Some("invalid_grant")),
            (403, Some("invalid_grant")),
            (200, Some("bad_refresh_token")),
            (200, Some("invalid_refresh_token")),
            (401, Some("invalid_client")),
            (400, Some("invalid_request")),
            (401, None),
        ] {
            assert!(judge(status, code).ends_session(), "{status} {code:?}");
        }
    }

    #[test]
    fn a_request_is_amended_only_where_that_could_help() {
        for (status, code, in_form, with_scope) in [
            (401, Some("invalid_client"), true, false),
            (401, Some("unauthorized_client"), true, false),
            (401, None, true, false),
            (400, Some("invalid_request"), false, true),
            (401, Some("invalid_grant"), false, false),
            (503, Some("invalid_client"), false, false),
        ] {
            let verdict = judge(status, code);
            assert_eq!(
                Amendment::SecretInForm.may_mend(verdict),
                in_form,
                "{code:?}"
            );
            assert_eq!(
                Amendment::AddScope.may_mend(verdict),
                with_scope,
                "{code:?}"
            );
        }
    }

    #[test]
    fn tokens_outlast_what_may_pass() {
        for (status, code, verdict) in [
            (500, Some("invalid_grant"), Verdict::Outage),
            (429, None, Verdict::Outage),
            (200, Some("ratelimited"), Verdict::Outage),
            (400, Some("temporarily_unavailable"), Verdict::Outage),
            (400, Some("use_dpop_nonce"), Verdict::NeedsNonce),
            (200, None, Verdict::Unclear),
            (403, None, Verdict::Unexplained),
            (307, None, Verdict::Unclear),
        ] {
            assert_eq!(judge(status, code), verdict);
            assert!(!verdict.ends_session());
        }
    }
}
