//! Waiting for a user who has gone to a URL.

use super::state::Session;
use crate::js::{self, Boxed, Error, Payload, Result, array, object};
use crate::protocol::view::{ElicitResultView, ErrorDataView};
use crate::rpc::Call;

/// Servers need not say when the user is done, so the request is also tried at growing intervals.
const FIRST_WAIT_MS: f64 = 2000.0;
const LONGEST_WAIT_MS: f64 = 8000.0;

/// The URL elicitations that the user accepted, while they may still be at work on them.
#[derive(Default)]
pub struct Visits {
    accepted: Option<Payload>,
    waited_ms: f64,
}

impl Visits {
    /// 2025-11-25's error -32042. Resolves when the request is worth sending again.
    pub async fn after_refusal(
        &mut self,
        session: &Session,
        call: &Call,
        error: Error,
    ) -> Result<()> {
        let _paused = call.deadline.paused();
        // Until the wait is over, asking again would only show the user the same link.
        if self.accepted.is_none() || self.waited_ms >= session.context.options.limits.url_wait_ms {
            *self = Self {
                accepted: Some(ask_user(session, call, error).await?),
                waited_ms: 0.0,
            };
        }
        let offers = self.accepted.take().unwrap_or_default();
        let wait_ms = self.waited_ms.clamp(FIRST_WAIT_MS, LONGEST_WAIT_MS);
        self.waited_ms += wait_ms;
        if js::within(wait_ms, until_complete(session, &offers))
            .await
            .is_none()
        {
            self.accepted = Some(offers);
        }
        Ok(())
    }
}

/// Gives the elicitations that were accepted, or the error if any was not.
async fn ask_user(session: &Session, call: &Call, error: Error) -> Result<Payload> {
    let responder = &session.calls.responder;
    let asked = ErrorDataView(error.data()).elicitations();
    let safe: Payload = asked
        .items()
        .filter_map(|params| responder.link_offers.admit(&params))
        .collect();
    // The app may read the error, so an unsafe URL is taken out of that too.
    if asked.is_present() {
        error.data().set("elicitations", &safe);
    }
    if session.context.hooks().on_elicit_url.is_none()
        || safe.count() == 0
        || safe.count() < asked.count()
    {
        return Err(error);
    }
    let asker = session.handler_context(call);
    for params in safe.items() {
        call.count_round()?;
        let alone = array![params];
        let done = async {
            until_complete(session, &alone).await;
            Ok(object! { "action" => "accept" })
        };
        let answer = responder.answer(Payload::of(&"elicitation/create"), params, &asker);
        if !ElicitResultView(&js::first(done, answer).await?).is_accepted() {
            return Err(error);
        }
    }
    Ok(safe)
}

fn until_complete<'a>(session: &'a Session, offers: &'a Payload) -> Boxed<'a, ()> {
    let known = &session.calls.responder.link_offers;
    session
        .context
        .changes
        .until(|| offers.items().all(|params| known.is_complete(&params)))
}
