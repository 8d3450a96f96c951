//! 2025-11-25's error -32042: the user must visit a URL before the request can succeed.

use super::Session;
use crate::array;
use crate::js::{self, Boxed, Error, JsValue, Json, Result};
use crate::rpc::Call;

/// Servers need not say when the user is done, so the request is also tried at growing intervals.
const FIRST_WAIT_MS: f64 = 2000.0;
const LONGEST_WAIT_MS: f64 = 8000.0;

/// The elicitations that the user accepted, while they may still be at work on them.
#[derive(Default)]
pub(super) struct Visits {
    accepted: Option<JsValue>,
    waited_ms: f64,
}

impl Session {
    /// Resolves when the request is worth sending again.
    pub(super) fn visit_urls<'a>(
        &'a self,
        call: &'a Call,
        error: Error,
        visits: &'a mut Visits,
    ) -> Boxed<'a, Result<()>> {
        Box::pin(async move {
            let _paused = call.deadline.paused();
            // Until the timeout is spent, asking again would only show the user the same link.
            if visits.accepted.is_some() && visits.waited_ms < call.deadline.silence_ms {
                self.wait_for_visits(visits).await;
                return Ok(());
            }
            let (data, safe) = (error.old().get("data"), array![]);
            let asked = data.get("elicitations");
            for params in asked
                .items()
                .filter_map(|params| self.app.checked_url(&params))
            {
                safe.push(&params.merged(&crate::object! { "mode" => "url" }));
            }
            // The app may read the error, so an unsafe URL is taken out of that too.
            data.set("elicitations", &safe);
            if !self.app.has("onElicitUrl") || safe.count() == 0 || safe.count() < asked.count() {
                return Err(error);
            }
            let server = self.server().get("serverInfo");
            for params in safe.items() {
                call.count_round()?;
                let alone = array![params];
                let done = Box::pin(async {
                    self.app.changes.until(|| self.are_complete(&alone)).await;
                    Ok(crate::object! { "action" => "accept" })
                });
                let answer = self.app.answer(
                    crate::js::untyped::literal("elicitation/create").clone(),
                    params,
                    &server,
                );
                if !js::first(done, answer).await?.get("action").is("accept") {
                    return Err(error);
                }
            }
            *visits = Visits {
                accepted: Some(safe),
                waited_ms: 0.0,
            };
            self.wait_for_visits(visits).await;
            Ok(())
        })
    }

    async fn wait_for_visits(&self, visits: &mut Visits) {
        let Some(accepted) = visits.accepted.take() else {
            return;
        };
        let wait_ms = visits.waited_ms.clamp(FIRST_WAIT_MS, LONGEST_WAIT_MS);
        visits.waited_ms += wait_ms;
        if js::within(
            wait_ms,
            self.app.changes.until(|| self.are_complete(&accepted)),
        )
        .await
        .is_none()
        {
            visits.accepted = Some(accepted);
        }
    }

    fn are_complete(&self, elicitations: &JsValue) -> bool {
        elicitations
            .items()
            .map(|params| params.get("elicitationId"))
            .all(|id| id.is_present() && !self.app.awaits_completion(&id))
    }
}
