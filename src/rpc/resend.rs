//! What is sent again. A request that may have run is repeated only if that can do no harm.

use crate::error::Kind;
use crate::protocol::code;
use crate::transport::{Delivery, Symptoms};
use crate::wire::backoff_ms;

const FIRST_REPEAT_MS: f64 = 100.0;
/// How often a message is sent again on one link.
const MOST_REPEATS: u32 = 3;

/// What can be done about the link that a request failed on.
#[derive(Clone, Copy, Debug)]
pub struct LinkOptions {
    pub is_stateless: bool,
    pub can_reopen: bool,
    /// The older era has not been tried, and its headers may pass a preflight that refuses the newer ones.
    pub can_try_sessions: bool,
}

/// Whether the failure shows that this link will never do, so that the client must negotiate afresh.
pub fn ends_link(failure: Symptoms, link: LinkOptions) -> bool {
    match failure.delivery {
        Delivery::BlockedByCors => link.is_stateless && link.can_try_sessions,
        Delivery::SessionGone
        | Delivery::ServerMayHaveChanged
        | Delivery::UnknownAndSessionGone => true,
        Delivery::NoCredentials => false,
        // Before 2026-07-28 a tool may use this code as it likes.
        _ => {
            failure.code == Some(code::UNSUPPORTED_VERSION) && link.is_stateless && link.can_reopen
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Running it twice does no harm.
    Read,
    /// A tool call, or a method that the client does not know.
    Effect,
    /// Only `Retry-After` makes connecting wait: any other failure is the app's to see at once.
    Handshake,
    /// A notification, or an answer to the server.
    Notice,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    Fail,
    Resend {
        wait_ms: f64,
    },
    /// Resend only if the new link shows another kind of server. If not, the refusal was about the request.
    ResendIfServerChanged,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    pub renew_link: bool,
    pub next: Next,
}

/// The tries of one request.
pub struct Tries {
    purpose: Purpose,
    /// The longest `Retry-After` that is worth waiting for.
    patience_ms: f64,
    repeats: u32,
    has_renewed: bool,
}

impl Tries {
    pub fn new(purpose: Purpose, patience_ms: f64) -> Self {
        Self {
            purpose,
            patience_ms,
            repeats: 0,
            has_renewed: false,
        }
    }

    /// `ends_link` is what the function of that name says.
    pub fn after_failure(&mut self, failure: Symptoms, ends_link: bool, random: f64) -> Decision {
        let may_have_run = failure.delivery == Delivery::UnknownAndSessionGone;
        if ends_link && !may_have_run && !std::mem::replace(&mut self.has_renewed, true) {
            let has_not_run = matches!(
                failure.delivery,
                Delivery::SessionGone | Delivery::BlockedByCors
            );
            let next = match has_not_run || self.purpose != Purpose::Effect {
                true => Next::Resend { wait_ms: 0.0 },
                false => Next::ResendIfServerChanged,
            };
            return Decision {
                renew_link: true,
                next,
            };
        }
        Decision {
            renew_link: may_have_run,
            next: self.on_same_link(failure, random),
        }
    }

    pub fn on_same_link(&mut self, failure: Symptoms, random: f64) -> Next {
        let backoff = backoff_ms(FIRST_REPEAT_MS, self.repeats, random);
        let is_unknown = matches!(
            failure.delivery,
            Delivery::Unknown | Delivery::UnknownAndSessionGone
        );
        let wait_ms = match (self.purpose, failure.delivery) {
            (Purpose::Read | Purpose::Effect, Delivery::NeverSent) => backoff,
            (Purpose::Effect, _) => return Next::Fail,
            (Purpose::Read, _) if is_unknown => backoff,
            // The transport now leaves out a header that older servers do not allow.
            (Purpose::Notice, Delivery::BlockedByCors) if self.repeats == 0 => 0.0,
            (_, Delivery::Busy { retry_after_ms })
                if f64::from(retry_after_ms) <= self.patience_ms =>
            {
                backoff.max(retry_after_ms.into())
            }
            _ => return Next::Fail,
        };
        self.repeats += 1;
        if self.repeats <= MOST_REPEATS {
            Next::Resend { wait_ms }
        } else {
            Next::Fail
        }
    }
}

/// A task goes on through a fault of the server's front end, so it is asked after again. An error in answer to
/// `tasks/result` is the task's own, which `is_poll` tells apart.
pub fn asks_after_task_again(failure: Symptoms, is_poll: bool) -> bool {
    match failure.delivery {
        Delivery::Unknown
        | Delivery::UnknownAndSessionGone
        | Delivery::NeverSent
        | Delivery::Busy { .. } => true,
        _ if failure.kind == Kind::Rpc => is_poll && failure.code == Some(code::INTERNAL),
        _ => {
            failure.status >= Some(500)
                || failure.kind == Kind::Protocol && failure.status.is_some()
        }
    }
}

/// Whether a tool call was refused, without running, in a way that missing `Mcp-Param-*` headers would explain.
/// A gateway need not say more than 400.
pub fn may_lack_param_headers(kind: Kind, status: Option<u16>, error_code: Option<i32>) -> bool {
    error_code == Some(code::HEADER_MISMATCH) || kind == Kind::Http && status == Some(400)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SESSION: LinkOptions = LinkOptions {
        is_stateless: false,
        can_reopen: true,
        can_try_sessions: false,
    };
    const STATELESS: LinkOptions = LinkOptions {
        is_stateless: true,
        can_try_sessions: true,
        ..SESSION
    };

    fn network(delivery: Delivery) -> Symptoms {
        Symptoms::of(Kind::Network, delivery)
    }

    /// What follows each failure, when the same one comes five times.
    fn decisions(purpose: Purpose, failure: Symptoms) -> Vec<Next> {
        let mut tries = Tries::new(purpose, 60_000.0);
        let mut decisions = Vec::new();
        while decisions.len() < 5 && decisions.last().is_none_or(|next| *next != Next::Fail) {
            decisions.push(
                tries
                    .after_failure(failure, ends_link(failure, SESSION), 0.0)
                    .next,
            );
        }
        decisions
    }

    fn resend(wait_ms: f64) -> Next {
        Next::Resend { wait_ms }
    }

    #[test]
    fn a_read_is_repeated_three_times_with_backoff() {
        let expected = [resend(100.0), resend(200.0), resend(400.0), Next::Fail];
        assert_eq!(
            decisions(Purpose::Read, network(Delivery::Unknown)),
            expected
        );
        assert_eq!(decisions(Purpose::Read, Symptoms::http(503)), expected);
    }

    #[test]
    fn a_tool_call_that_may_have_run_is_never_sent_again() {
        for failure in [
            network(Delivery::Unknown),
            network(Delivery::UnknownAndSessionGone),
            Symptoms::http(504),
        ] {
            assert_eq!(
                decisions(Purpose::Effect, failure),
                [Next::Fail],
                "{failure:?}"
            );
        }
    }

    #[test]
    fn a_tool_call_that_never_left_is_sent_again() {
        assert_eq!(
            decisions(Purpose::Effect, network(Delivery::NeverSent)).len(),
            4
        );
    }

    #[test]
    fn an_answer_is_final() {
        for purpose in [Purpose::Read, Purpose::Effect, Purpose::Handshake] {
            for failure in [
                Symptoms::rpc(-32602),
                Symptoms::http(500),
                network(Delivery::NoCredentials),
            ] {
                assert_eq!(
                    decisions(purpose, failure),
                    [Next::Fail],
                    "{purpose:?} {failure:?}"
                );
            }
        }
    }

    #[test]
    fn a_session_is_renewed_once() {
        assert_eq!(
            decisions(Purpose::Effect, network(Delivery::SessionGone)),
            [resend(0.0), Next::Fail]
        );
    }

    #[test]
    fn an_ambiguous_refusal_repeats_a_tool_call_only_on_another_server() {
        let failure = network(Delivery::ServerMayHaveChanged);
        assert_eq!(
            decisions(Purpose::Effect, failure)[0],
            Next::ResendIfServerChanged
        );
        assert_eq!(decisions(Purpose::Read, failure)[0], resend(0.0));
    }

    #[test]
    fn a_lost_session_is_renewed_even_though_the_call_fails() {
        let failure = network(Delivery::UnknownAndSessionGone);
        assert!(
            Tries::new(Purpose::Effect, 0.0)
                .after_failure(failure, true, 0.0)
                .renew_link
        );
    }

    #[test]
    fn retry_after_is_honoured_within_the_timeout() {
        let busy =
            |retry_after_ms| Symptoms::of(Kind::Http, Delivery::Busy { retry_after_ms }).under(429);
        assert_eq!(decisions(Purpose::Handshake, busy(2000))[0], resend(2000.0));
        assert_eq!(decisions(Purpose::Read, busy(61_000)), [Next::Fail]);
        assert_eq!(decisions(Purpose::Effect, busy(2000)), [Next::Fail]);
    }

    #[test]
    fn a_notification_that_a_preflight_refused_gets_one_more_try() {
        let blocked = Symptoms::of(Kind::Cors, Delivery::BlockedByCors);
        let mut tries = Tries::new(Purpose::Notice, 0.0);
        assert_eq!(tries.on_same_link(blocked, 0.0), resend(0.0));
        assert_eq!(tries.on_same_link(blocked, 0.0), Next::Fail);
    }

    #[test]
    fn connecting_does_not_wait_out_an_outage() {
        assert_eq!(
            decisions(Purpose::Handshake, network(Delivery::NeverSent)),
            [Next::Fail]
        );
    }

    #[test]
    fn a_tools_own_code_32022_does_not_end_a_session() {
        let error = Symptoms::rpc(code::UNSUPPORTED_VERSION);
        assert!(!ends_link(error, SESSION));
        assert!(!ends_link(error.under(400), SESSION));
        assert!(ends_link(error, STATELESS));
        assert!(!ends_link(
            error,
            LinkOptions {
                can_reopen: false,
                ..STATELESS
            }
        ));
    }

    #[test]
    fn a_refused_preflight_leads_to_the_older_era_once() {
        let blocked = Symptoms::of(Kind::Cors, Delivery::BlockedByCors);
        assert!(ends_link(blocked, STATELESS));
        assert!(!ends_link(
            blocked,
            LinkOptions {
                can_try_sessions: false,
                ..STATELESS
            }
        ));
        assert!(!ends_link(blocked, SESSION));
    }

    #[test]
    fn a_task_is_asked_after_through_faults_but_not_through_a_no() {
        assert!(asks_after_task_again(Symptoms::http(500), true));
        assert!(asks_after_task_again(Symptoms::rpc(code::INTERNAL), true));
        assert!(!asks_after_task_again(
            Symptoms::rpc(code::INTERNAL).under(500),
            false
        ));
        assert!(!asks_after_task_again(
            Symptoms::rpc(code::INVALID_PARAMS),
            true
        ));
        assert!(!asks_after_task_again(Symptoms::http(401), true));
    }

    #[test]
    fn a_gateways_bare_400_may_be_about_headers() {
        assert!(may_lack_param_headers(Kind::Http, Some(400), None));
        assert!(may_lack_param_headers(
            Kind::Rpc,
            Some(400),
            Some(code::HEADER_MISMATCH)
        ));
        assert!(!may_lack_param_headers(
            Kind::Rpc,
            Some(400),
            Some(code::INVALID_PARAMS)
        ));
    }
}
