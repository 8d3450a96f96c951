//! 2025-11-25's error -32042: the user must visit a URL before the request can succeed.

use super::Session;
use crate::array;
use crate::js::{self, Boxed, Error, JsValue, Json, Result};
use crate::rpc::Call;

/// Servers need not say when the user is done, so after this long the request is tried once regardless.
const FIRST_WAIT_MS: f64 = 2000.0;

/// The elicitations that the user accepted, while they may still be at work on them.
#[derive(Default)]
pub(super) struct Visits(Option<JsValue>);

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
            if let Some(accepted) = visits.0.take() {
                // The early try came too soon. Asking again would show the user the same link.
                js::within(call.deadline.silence_ms, self.app.changes.until(|| self.are_complete(&accepted)))
                    .await;
                return Ok(());
            }
            let (data, safe) = (error.0.get("data"), array![]);
            let asked = data.get("elicitations");
            for params in asked.items().filter_map(|params| self.app.checked_url(&params)) {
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
                let answer = self.app.answer(js::literal("elicitation/create").clone(), params, &server);
                if !js::first(done, answer).await?.get("action").is("accept") {
                    return Err(error);
                }
            }
            js::within(FIRST_WAIT_MS, self.app.changes.until(|| self.are_complete(&safe))).await;
            visits.0 = Some(safe).filter(|safe| !self.are_complete(safe));
            Ok(())
        })
    }

    fn are_complete(&self, elicitations: &JsValue) -> bool {
        elicitations
            .items()
            .map(|params| params.get("elicitationId"))
            .all(|id| id.is_present() && !self.app.awaits_completion(&id))
    }
}
