//! Getting one request answered. `rpc/resend.rs` decides when it is sent again.

use super::result_challenge;
use super::state::Session;
use crate::js::{self, Payload, Result, error};
use crate::protocol::{Request, Topic, method};
use crate::rpc::resend::{Next, Purpose, Tries};
use crate::rpc::{Call, Link};
use crate::transport::{ConnectionUse, Delivery, Effect, Failure, Outcome};
use js_sys::Math;
use std::rc::Rc;

/// Sends a request, again if that is safe, and gives the server's first answer.
pub async fn send(session: &Session, call: &Rc<Call>, request: &Request) -> Outcome {
    let purpose = if request.method.repeatable {
        Purpose::Read
    } else {
        Purpose::Effect
    };
    let mut tries = Tries::new(purpose, call.deadline.silence_ms);
    let mut ambiguous: Option<(Rc<Link>, Failure)> = None;
    let mut may_sign_in = request.method.is(&method::CALL_TOOL);
    loop {
        let link = match session.live_link() {
            Some(link) if session.watches.main.is_settled() => link,
            _ => js::out_of_line(session.wait_for_link()).await?,
        };
        if let Some((_, failure)) = ambiguous.take_if(|(old, _)| is_same_kind(old, &link)) {
            return Err(failure);
        }
        if request.method.is(&method::CALL_TOOL) && call.options.before_resend.is_some() {
            js::out_of_line(confirm_tools(session, call)).await?;
        }
        let generation = session.notices.generation(Topic::Tools);
        let reservation = match connection_use(session, &link, request)
            .and_then(|purpose| link.transport.reserve(purpose))
        {
            Some(turn) => {
                let _paused = call.deadline.paused();
                Some(turn.await?)
            }
            None => None,
        };
        if call.state().is_abandoned() {
            // It lingers only for the answer to what it has sent.
            return Err(error!(Closed, "The call was cancelled.").into());
        }
        let must_confirm_again = call.options.before_resend.is_some()
            && generation != session.notices.generation(Topic::Tools);
        if link.lost().is_some() || must_confirm_again {
            // That happened while it waited for its turn.
            continue;
        }
        let mut failure = match send_once(session, &link, call, request).await {
            Err(failure) => failure,
            Ok(result) if may_sign_in && result_challenge::is_in(&result) => {
                call.effects.settle(Effect::None);
                let answer = result_challenge::answer(&session.context, call, &result);
                if !js::out_of_line(answer).await? {
                    return Ok(result);
                }
                // The provider saw a success, so its own guard against asking for ever does not hold.
                may_sign_in = false;
                continue;
            }
            result => {
                call.effects.settle(Effect::Unknown);
                return result;
            }
        };
        if claims_lost_session(&link, &failure) {
            // That may be a tool's own error, and a ping has none.
            let ping = Request::new(&method::PING, Payload::object());
            let echo = link.request(call, ping).await;
            if echo.is_err_and(|echo| claims_lost_session(&link, &echo)) {
                failure.delivery = Delivery::SessionGone;
            }
        }
        drop(reservation);
        let symptoms = failure.symptoms();
        let decision =
            tries.after_failure(symptoms, session.ends_link(&link, &failure), Math::random());
        if decision.renew_link {
            session.renew(&link, &failure);
        }
        ambiguous = None;
        call.effects.settle(match decision.next {
            Next::Resend { .. } => Effect::None,
            _ => symptoms.effect(),
        });
        match decision.next {
            Next::Resend { wait_ms } => call.deadline.sleep(wait_ms).await,
            Next::ResendIfServerChanged => ambiguous = Some((link, failure)),
            Next::Fail => {
                if symptoms.is_outage() || symptoms.may_be_outage() {
                    link.suspect();
                }
                return Err(failure);
            }
        }
    }
}

/// Whether the words say so, under a status such as 200 or 500 that does not. They must be plain: a session store
/// that is merely down may have failed after the tool ran.
fn claims_lost_session(link: &Link, failure: &Failure) -> bool {
    let words = r"session (\S+ )?(not found|expired)|(invalid|unknown) session";
    failure.delivery == Delivery::Answered
        && link.transport.session_id().is_some()
        && matches!(failure.error.status(), None | Some(500))
        && js::matches(failure.error.message(), words)
}

/// Lets the app look again at a tool that may have changed while its call waited.
async fn confirm_tools(session: &Session, call: &Call) -> Result<()> {
    let generation = session.notices.generation(Topic::Tools);
    if let Some(confirm) = &call.options.before_resend
        && call.tools_generation.replace(generation) != generation
    {
        let _paused = call.deadline.paused();
        confirm().await?;
    }
    Ok(())
}

/// In a browser, the POST that answers the server needs a connection of its own. A call that a callback
/// makes cannot wait for its turn, since the calls before it wait for that callback.
fn connection_use(session: &Session, link: &Link, request: &Request) -> Option<ConnectionUse> {
    let may_ask_back =
        request.method.interactive && !link.is_stateless() && session.context.answers_anything();
    let purpose = if may_ask_back {
        ConnectionUse::CallWithCallbacks
    } else {
        ConnectionUse::Call
    };
    (!link.is_serving()).then_some(purpose)
}

/// If so, the server was not replaced, and its refusal was about the request.
fn is_same_kind(old: &Link, new: &Link) -> bool {
    let has_session = |link: &Link| link.transport.session_id().is_some();
    old.version() == new.version() && has_session(old) == has_session(new)
}

pub(super) async fn send_once(
    session: &Session,
    link: &Rc<Link>,
    call: &Rc<Call>,
    request: &Request,
) -> Outcome {
    let request = session.meta.apply(link, call, request)?;
    link.request(call, request).await
}

/// Sends a request in the background, once, even if the client is about to close.
pub fn send_cleanup(session: &Rc<Session>, on_behalf_of: &Call, request: Request) {
    let calls = &session.calls;
    let session = session.clone();
    calls.clean_up(on_behalf_of, async move |call| {
        let link = match session.live_link() {
            Some(link) => link,
            None => session.wait_for_link().await?,
        };
        send_once(&session, &link, call, &request).await
    });
}
