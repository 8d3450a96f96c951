//! Where a server stands, and what brings it back after a failure.

use crate::error::Kind;

const FIRST_RETRY_MS: f64 = 1000.0;
const LONGEST_RETRY_MS: f64 = 120_000.0;

/// Where one of a host's servers stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServerStatus {
    /// A lazy server whose tools come from the cache.
    Idle,
    /// It has not listed its tools yet.
    Connecting,
    /// It can be called.
    Connected,
    /// It cannot be reached, and its client keeps trying.
    Reconnecting,
    /// The user must sign in.
    NeedsAuth,
    /// It could not be connected to.
    Failed,
    /// It is switched off.
    Disabled,
}

impl ServerStatus {
    /// The status of a server that has a client. Only the user can end a need to sign in, so that shows first.
    pub(crate) fn of_client(is_reconnecting: bool, needs_sign_in: bool) -> Self {
        match (needs_sign_in, is_reconnecting) {
            (true, _) => Self::NeedsAuth,
            (false, true) => Self::Reconnecting,
            (false, false) => Self::Connected,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Connecting => "connecting",
            Self::Connected => "connected",
            Self::Reconnecting => "reconnecting",
            Self::NeedsAuth => "needs-auth",
            Self::Failed => "failed",
            Self::Disabled => "disabled",
        }
    }
}

/// Why a server has no client.
#[derive(Clone, Copy)]
pub struct Setback {
    pub kind: Kind,
    pub needs_sign_in: bool,
    /// False for a transport or a client that can be used only once.
    pub can_reopen: bool,
    /// The app's store, headers or provider threw, as a database that is away does.
    pub is_from_app: bool,
    /// The attempts in a row that failed before this one.
    pub earlier_failures: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comeback {
    AfterSignIn,
    AfterMs(f64),
    /// Only `reconnect()` tries again.
    OnRequest,
}

/// `random`, in `0..1`, takes up to half off a wait, so that hosts spread out.
pub fn comeback(setback: Setback, random: f64) -> Comeback {
    let is_lasting = match setback.kind {
        Kind::Usage => !setback.is_from_app,
        kind => matches!(kind, Kind::Unsupported | Kind::Denied | Kind::Internal),
    };
    if setback.needs_sign_in {
        Comeback::AfterSignIn
    } else if is_lasting || !setback.can_reopen {
        Comeback::OnRequest
    } else {
        let doubled_ms = FIRST_RETRY_MS * f64::from(1u32 << setback.earlier_failures.min(16));
        Comeback::AfterMs(doubled_ms.min(LONGEST_RETRY_MS) * (1.0 - random / 2.0))
    }
}

#[cfg(test)]
mod tests {
    use super::ServerStatus::*;
    use super::*;

    const OUTAGE: Setback = Setback {
        kind: Kind::Network,
        needs_sign_in: false,
        can_reopen: true,
        is_from_app: false,
        earlier_failures: 0,
    };

    #[test]
    fn a_servers_status_follows_its_client() {
        for (is_reconnecting, needs_sign_in, expected) in [
            (false, false, Connected),
            (true, false, Reconnecting),
            (false, true, NeedsAuth),
            (true, true, NeedsAuth),
        ] {
            assert_eq!(
                ServerStatus::of_client(is_reconnecting, needs_sign_in),
                expected
            );
        }
    }

    #[test]
    fn only_what_may_pass_is_tried_again() {
        for kind in [
            Kind::Network,
            Kind::Http,
            Kind::Timeout,
            Kind::Closed,
            Kind::Cors,
            Kind::Rpc,
            Kind::Protocol,
        ] {
            assert_eq!(
                comeback(Setback { kind, ..OUTAGE }, 0.0),
                Comeback::AfterMs(1000.0)
            );
        }
        for kind in [Kind::Usage, Kind::Unsupported, Kind::Denied, Kind::Internal] {
            assert_eq!(
                comeback(Setback { kind, ..OUTAGE }, 0.0),
                Comeback::OnRequest
            );
        }
        assert_eq!(
            comeback(
                Setback {
                    can_reopen: false,
                    ..OUTAGE
                },
                0.0
            ),
            Comeback::OnRequest
        );
    }

    #[test]
    fn nobody_is_asked_to_sign_in_by_a_timer() {
        for kind in [Kind::Auth, Kind::Denied] {
            let setback = Setback {
                kind,
                needs_sign_in: true,
                ..OUTAGE
            };
            assert_eq!(comeback(setback, 0.0), Comeback::AfterSignIn);
        }
    }

    #[test]
    fn waits_double_up_to_two_minutes_less_jitter() {
        for (earlier_failures, random, ms) in [
            (1, 0.0, 2000.0),
            (2, 0.0, 4000.0),
            (2, 1.0, 2000.0),
            (7, 0.0, 120_000.0),
            (u32::MAX, 0.0, 120_000.0),
        ] {
            assert_eq!(
                comeback(
                    Setback {
                        earlier_failures,
                        ..OUTAGE
                    },
                    random
                ),
                Comeback::AfterMs(ms)
            );
        }
    }
}
