//! What to do when an MCP server refuses a request.

use super::challenge::{Challenge, ChallengeError};
use super::session::StoredSession;
use std::rc::Rc;

/// How often one request may lead to new credentials.
const MAX_ATTEMPTS: u32 = 3;

/// A request that was answered with 401 or 403.
#[derive(Default)]
pub struct Rejection {
    pub status: u16,
    pub challenge: Rc<Challenge>,
    /// 1 for this request's first refusal.
    pub attempt: u32,
    /// Whether a call is waiting, so that the user may be asked.
    pub is_interactive: bool,
    pub sent_token: Option<String>,
    pub sent_proof: bool,
    /// The DPoP nonce that came with it.
    pub nonce: Option<String>,
}

/// What has been done for a token since the server last accepted a request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    #[default]
    None,
    Refreshed,
    SignedIn,
}

pub struct Situation<'a> {
    pub session: &'a StoredSession,
    pub effort: Effort,
    pub involves_user: bool,
    /// A redirect repeats no request: it starts the page again, and with it the count of attempts.
    pub signs_in_by_redirect: bool,
    /// Nor does `finish()`. Whether it has just obtained these tokens, and the server has accepted nothing since.
    pub is_fresh: bool,
    /// Whether a refresh was tried for this rejection, and gave no token.
    pub refresh_failed: bool,
}

#[derive(Debug, PartialEq)]
pub enum Remedy {
    /// The caller gets the server's own refusal.
    None,
    /// Someone else has replaced the token meanwhile.
    Repeat,
    RepeatWithNonce,
    Refresh,
    SignIn,
    GiveUpOnScope,
    /// The server takes no token, and asking the user again would loop.
    GiveUpOnToken,
}

impl Rejection {
    pub fn is_about_credentials(&self) -> bool {
        self.status == 401 || self.challenge.is_step_up()
    }

    fn wants_nonce(&self) -> bool {
        // Where CORS hides the challenge, a nonce is the only sign of what is wrong.
        let hints = self.nonce.is_some() && self.attempt < MAX_ATTEMPTS;
        let is_named = |error| error == ChallengeError::UseDpopNonce;
        self.sent_proof && self.challenge.error.map_or(hints, is_named)
    }

    fn step_up_is_futile(&self, session: &StoredSession) -> bool {
        let demanded = &self.challenge.scopes;
        let was_granted = session
            .granted()
            .is_some_and(|granted| granted.covers(demanded));
        let was_tried = session
            .binding
            .as_ref()
            .is_some_and(|binding| binding.stepped_up.covers(demanded));
        self.attempt > MAX_ATTEMPTS || session.tokens.is_some() && (was_granted || was_tried)
    }
}

pub fn remedy(rejection: &Rejection, situation: &Situation) -> Remedy {
    let Situation {
        session, effort, ..
    } = *situation;
    if session.has_moved_on(rejection.sent_token.as_deref()) {
        return Remedy::Repeat;
    }
    if rejection.wants_nonce() {
        return Remedy::RepeatWithNonce;
    }
    let is_repeat = rejection.attempt > 1;
    if rejection.challenge.is_step_up() {
        if rejection.step_up_is_futile(session) {
            return Remedy::GiveUpOnScope;
        }
    } else {
        let token_is_new = is_repeat && effort > Effort::None;
        if session.refresh_token().is_some() && !token_is_new && !situation.refresh_failed {
            return Remedy::Refresh;
        }
        let just_signed_in = situation.is_fresh
            || effort == Effort::SignedIn && (is_repeat || situation.signs_in_by_redirect);
        if just_signed_in && session.has_asked_for(&rejection.challenge.scopes) {
            return Remedy::GiveUpOnToken;
        }
    }
    if situation.involves_user && !rejection.is_interactive {
        Remedy::None
    } else {
        Remedy::SignIn
    }
}

#[cfg(test)]
mod tests {
    use super::super::scopes::Scopes;
    use super::super::session::{Binding, Tokens};
    use super::*;

    /// A first 401 for a user who asked for "read write", was granted "read", and has a refresh token.
    struct Case {
        header: &'static str,
        attempt: u32,
        sent: Option<&'static str>,
        held: Option<&'static str>,
        refresh: Option<&'static str>,
        stepped_up: &'static str,
        effort: Effort,
        proof_and_nonce: bool,
        is_interactive: bool,
        involves_user: bool,
        by_redirect: bool,
        refresh_failed: bool,
    }

    const USUAL: Case = Case {
        header: "Bearer error=invalid_token",
        attempt: 1,
        sent: Some("a"),
        held: Some("a"),
        refresh: Some("r"),
        stepped_up: "",
        effort: Effort::None,
        proof_and_nonce: false,
        is_interactive: true,
        involves_user: true,
        by_redirect: false,
        refresh_failed: false,
    };
    const NEEDS_WRITE: &str = "Bearer error=insufficient_scope, scope=write";

    fn decide(case: Case) -> Remedy {
        let binding = Binding {
            asked: Scopes::parse("read write"),
            stepped_up: Scopes::parse(case.stepped_up),
            ..Default::default()
        };
        let tokens = case.held.map(|access| Tokens {
            access: access.into(),
            refresh: case.refresh.map(Into::into),
            granted: Some(Scopes::parse("read")),
            ..Default::default()
        });
        let session = StoredSession {
            binding: Some(Rc::new(binding)),
            tokens: tokens.map(Rc::new),
            ..Default::default()
        };
        let rejection = Rejection {
            status: 401,
            challenge: Challenge::parse(case.header).into(),
            attempt: case.attempt,
            is_interactive: case.is_interactive,
            sent_token: case.sent.map(Into::into),
            sent_proof: case.proof_and_nonce,
            nonce: case.proof_and_nonce.then(|| "nonce".into()),
        };
        let situation = Situation {
            session: &session,
            effort: case.effort,
            involves_user: case.involves_user,
            signs_in_by_redirect: case.by_redirect,
            is_fresh: false,
            refresh_failed: case.refresh_failed,
        };
        remedy(&rejection, &situation)
    }

    #[test]
    fn a_403_is_about_credentials_only_if_it_names_scopes() {
        for (header, expected) in [
            (NEEDS_WRITE, true),
            ("Bearer error=insufficient_scope", false),
            ("", false),
        ] {
            let rejection = Rejection {
                status: 403,
                challenge: Challenge::parse(header).into(),
                ..Default::default()
            };
            assert_eq!(rejection.is_about_credentials(), expected, "{header}");
        }
    }

    #[test]
    fn a_refresh_comes_before_a_sign_in() {
        assert_eq!(decide(USUAL), Remedy::Refresh);
        assert_eq!(
            decide(Case {
                refresh: None,
                ..USUAL
            }),
            Remedy::SignIn
        );
        assert_eq!(
            decide(Case {
                refresh_failed: true,
                ..USUAL
            }),
            Remedy::SignIn
        );
        assert_eq!(
            decide(Case {
                sent: None,
                held: None,
                ..USUAL
            }),
            Remedy::SignIn
        );
    }

    #[test]
    fn a_token_that_someone_else_obtained_is_tried_first() {
        assert_eq!(
            decide(Case {
                held: Some("b"),
                ..USUAL
            }),
            Remedy::Repeat
        );
        assert_eq!(
            decide(Case {
                sent: None,
                header: NEEDS_WRITE,
                ..USUAL
            }),
            Remedy::Repeat
        );
    }

    #[test]
    fn a_server_that_takes_no_token_gets_one_refresh_and_one_sign_in() {
        assert_eq!(
            decide(Case {
                attempt: 2,
                effort: Effort::Refreshed,
                ..USUAL
            }),
            Remedy::SignIn
        );
        assert_eq!(
            decide(Case {
                attempt: 3,
                effort: Effort::SignedIn,
                ..USUAL
            }),
            Remedy::GiveUpOnToken
        );
        assert_eq!(
            decide(Case {
                effort: Effort::SignedIn,
                ..USUAL
            }),
            Remedy::Refresh
        );
    }

    #[test]
    fn a_redirect_does_not_loop() {
        let returned = Case {
            refresh: None,
            effort: Effort::SignedIn,
            by_redirect: true,
            ..USUAL
        };
        assert_eq!(decide(returned), Remedy::GiveUpOnToken);
    }

    #[test]
    fn a_scope_that_was_asked_for_but_not_granted_is_asked_for_once_more() {
        assert_eq!(
            decide(Case {
                header: NEEDS_WRITE,
                ..USUAL
            }),
            Remedy::SignIn
        );
        assert_eq!(
            decide(Case {
                header: NEEDS_WRITE,
                stepped_up: "write",
                ..USUAL
            }),
            Remedy::GiveUpOnScope
        );
    }

    #[test]
    fn a_scope_that_was_granted_is_not_asked_for_again() {
        let header = "Bearer error=insufficient_scope, scope=read";
        assert_eq!(decide(Case { header, ..USUAL }), Remedy::GiveUpOnScope);
    }

    #[test]
    fn step_up_ends_after_three_attempts() {
        assert_eq!(
            decide(Case {
                header: NEEDS_WRITE,
                attempt: 3,
                ..USUAL
            }),
            Remedy::SignIn
        );
        assert_eq!(
            decide(Case {
                header: NEEDS_WRITE,
                attempt: 4,
                ..USUAL
            }),
            Remedy::GiveUpOnScope
        );
    }

    #[test]
    fn a_nonce_is_taken_when_asked_for_or_when_the_challenge_is_hidden() {
        let proved = |header, attempt| {
            decide(Case {
                header,
                attempt,
                proof_and_nonce: true,
                ..USUAL
            })
        };
        assert_eq!(
            proved("DPoP error=use_dpop_nonce", 3),
            Remedy::RepeatWithNonce
        );
        assert_eq!(proved("", 1), Remedy::RepeatWithNonce);
        assert_eq!(proved("", 3), Remedy::Refresh);
        assert_eq!(proved("DPoP error=invalid_token", 1), Remedy::Refresh);
    }

    #[test]
    fn the_user_is_not_asked_for_a_request_that_no_call_waits_on() {
        const UNATTENDED: Case = Case {
            is_interactive: false,
            ..USUAL
        };
        assert_eq!(decide(UNATTENDED), Remedy::Refresh);
        assert_eq!(
            decide(Case {
                refresh: None,
                ..UNATTENDED
            }),
            Remedy::None
        );
        assert_eq!(
            decide(Case {
                refresh: None,
                involves_user: false,
                ..UNATTENDED
            }),
            Remedy::SignIn
        );
    }
}
