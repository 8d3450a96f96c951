//! Getting one request answered, and deciding when it may be sent again.

use super::Session;
use crate::js::{self, Boxed};
use crate::protocol::{Request, code};
use crate::rpc::{Call, Link};
use crate::transport::{Failure, Fate, Outcome};
use crate::wire::backoff_ms;
use std::rc::Rc;

const MOST_REPEATS: u32 = 3;
const FIRST_REPEAT_MS: f64 = 100.0;

const OUTCOME_UNKNOWN: &str =
    "The outcome is unknown: the server may have run the request, so it was not sent again.";

impl Session {
    /// Sends a request, again if that is safe, and gives the server's first answer.
    pub fn send<'a>(&'a self, call: &'a Rc<Call>, request: &'a Request) -> Boxed<'a, Outcome> {
        Box::pin(async move {
            let (mut repeats, mut has_renewed) = (0, false);
            let mut suspect: Option<(Rc<Link>, Failure)> = None;
            loop {
                let link = match self.ready_link() {
                    Some(link) => link,
                    None => self.wait_for_link().await?,
                };
                if let Some((_, failure)) =
                    suspect.take().filter(|(old, _)| is_same_kind(old, &link))
                {
                    return Err(failure);
                }
                let _seat = match link.transport.as_streamable() {
                    Some(http) if self.needs_seat(&link, request) => {
                        let _paused = call.deadline.paused();
                        Some(js::out_of_line(http.endpoint.take_call_seat()).await)
                    }
                    _ => None,
                };
                let mut failure = match self.send_on(&link, call, request).await {
                    Err(failure) => failure,
                    result => return result,
                };
                if failure.fate == Fate::Expired {
                    self.renew(&link, &failure);
                    failure.fate = Fate::Lost;
                }
                if !has_renewed && self.renew(&link, &failure) {
                    has_renewed = true;
                    let has_not_run = matches!(failure.fate, Fate::Stale | Fate::Blocked);
                    suspect =
                        (!has_not_run && !request.method.repeatable).then_some((link, failure));
                } else if request.method.repeatable || failure.fate == Fate::Unsent {
                    wait_to_repeat(call, failure, &mut repeats).await?;
                } else if failure.fate == Fate::Lost && failure.error.status_or_zero() != 429 {
                    return Err(Fate::Lost.with(failure.error.noting(js::literal(OUTCOME_UNKNOWN))));
                } else {
                    return Err(failure);
                }
            }
        })
    }

    /// In a browser, the POST that answers the server needs a connection of its own. A call that a callback
    /// makes cannot wait for a seat, since the call that holds one waits for it.
    fn needs_seat(&self, link: &Link, request: &Request) -> bool {
        request.method.interactive
            && !link.is_stateless()
            && self.app.has_callbacks()
            && !link.is_serving()
    }

    pub(super) fn send_on<'a>(
        &self,
        link: &'a Rc<Link>,
        call: &'a Rc<Call>,
        request: &Request,
    ) -> Boxed<'a, Outcome> {
        match self.dress(link, call, request) {
            Ok(request) => link.request(call, request),
            Err(error) => Box::pin(std::future::ready(Err(error.into()))),
        }
    }

    /// Sends a request in the background, once, even if the client is about to close.
    pub fn send_farewell(self: &Rc<Self>, request: &Request) {
        self.calls.farewell(&|call| {
            let (session, request) = (self.clone(), request.clone());
            Box::pin(async move {
                let link = match session.link().filter(|link| link.lost().is_none()) {
                    Some(link) => link,
                    None => session.wait_for_link().await?,
                };
                Ok(session.send_on(&link, &call, &request).await?)
            })
        });
    }

    /// Starts negotiating afresh if the failure shows that this link will never do.
    pub(super) fn renew(&self, link: &Link, failure: &Failure) -> bool {
        let is_spent = match failure.fate {
            // A server with both eras may allow the older one's headers.
            Fate::Blocked if link.is_stateless() && self.app.pinned.is_none() => {
                link.lost().is_some() || !self.prefers_sessions.replace(true)
            }
            Fate::Stale | Fate::Suspect | Fate::Expired => true,
            _ => failure.error.has_code(code::UNSUPPORTED_VERSION) && self.source.can_reopen(),
        };
        if is_spent {
            link.retire(&failure.error);
        }
        is_spent
    }
}

/// If so, the server was not replaced, and its refusal was about the request.
fn is_same_kind(old: &Link, new: &Link) -> bool {
    let has_session = |link: &Link| {
        link.transport
            .as_streamable()
            .is_some_and(|http| http.has_session())
    };
    old.version.get() == new.version.get() && has_session(old) == has_session(new)
}

/// Repeats a request that must stay on one link, for as long as its failures pass `is_worth_it`.
pub(super) fn repeat<'a>(
    call: &'a Call,
    send: impl Fn() -> Boxed<'a, Outcome> + 'a,
    is_worth_it: impl Fn(&Failure) -> bool + 'a,
) -> Boxed<'a, Outcome> {
    Box::pin(async move {
        let mut repeats = 0;
        loop {
            match send().await {
                Err(failure) if is_worth_it(&failure) => {
                    wait_to_repeat(call, failure, &mut repeats).await?
                }
                outcome => return outcome,
            }
        }
    })
}

/// Waits before the next try, or gives the failure back if there is to be none.
fn wait_to_repeat<'a>(
    call: &'a Call,
    failure: Failure,
    repeats: &mut u32,
) -> Boxed<'a, Outcome<()>> {
    let backoff = backoff_ms(FIRST_REPEAT_MS, *repeats, js_sys::Math::random());
    let wait_ms = match failure.fate {
        Fate::Lost | Fate::Unsent => Some(backoff),
        _ => failure
            .rest_ms()
            .filter(|ms| *ms <= call.deadline.silence_ms)
            .map(|ms| ms.max(backoff)),
    };
    *repeats += 1;
    let wait_ms = wait_ms.filter(|_| *repeats <= MOST_REPEATS).ok_or(failure);
    Box::pin(async move {
        let _paused = call.deadline.paused();
        js::sleep(wait_ms?).await;
        Ok(())
    })
}
