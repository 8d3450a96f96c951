//! The one place that decides whether a call may be sent.

use super::Host;
use super::call::Call;
use super::catalogue::{Catalogue, Entry};
use super::link::Linked;
use super::lists::{ListKind, refresh_all};
use super::server::Server;
use crate::error::Kind;
use crate::js::collections::equal;
use crate::js::{AbortOnDrop, JsValue, Json, Result, first, on_drop, wait};
use crate::{array, error, object};

impl Call {
    pub async fn consent(&self, linked: &Linked, entry: &Entry) -> Result<()> {
        let (turn, changes) = (&self.turn, &linked.host.changes);
        let is_moot = || turn.is_aborted() || linked.link.has_ended();
        if standing_decision(linked, entry).is_none() {
            self.report("approving");
            // Calls of one tool are asked about one by one, since "always" answers for the rest.
            changes
                .until(|| is_moot() || !turn.asking.get_key(&entry.model_name).is_present())
                .await;
        }
        self.check_unchanged(linked, entry)?;
        if let Some(decision) = standing_decision(linked, entry) {
            self.decision.set(decision);
            return Ok(());
        }

        turn.asking.set_key(&entry.model_name, &JsValue::TRUE);
        let _asked = on_drop(|| {
            turn.asking.remove_key(&entry.model_name);
            changes.notify();
        });
        let moot = async {
            changes.until(is_moot).await;
            Ok(())
        };
        first(Box::pin(moot), Box::pin(self.ask(linked, entry))).await?;
        if !is_moot() {
            refresh_all(std::slice::from_ref(linked), ListKind::Tools).await;
        }
        self.check_unchanged(linked, entry)?;
        if self.decision.get() == "always" {
            linked
                .server
                .approved
                .set_key(&entry.own_name, &entry.tool.deep_copy()?);
            linked.host.announce("toolsChanged", &linked.server);
        }
        Ok(())
    }

    async fn ask(&self, linked: &Linked, entry: &Entry) -> Result<()> {
        let (state, mut abort) = (&self.state, AbortOnDrop::default());
        let arguments = state.get("arguments").deep_copy()?;
        let request = object! { "server" => linked.server.name, "tool" => entry.tool.deep_copy()?, "arguments" => arguments };
        let context = object! { "id" => state.get("id"), "origin" => state.get("origin"), "signal" => abort.signal() };
        let answer = wait(
            linked
                .host
                .options
                .invoke("approve", array![request, context]),
        )
        .await;
        abort.finish();
        // Only these two allow: not "no", not a dialog's result object, not an exception.
        let decision = match &answer {
            Ok(answer) if answer.is_true() => "approved",
            Ok(answer) if answer.is("always") => "always",
            _ => "denied",
        };
        self.decision.set(decision);
        match answer {
            // A `denied` error carries the app's own words to the model. Any other is not for the model to read.
            Err(error) if error.is(Kind::Denied) => Err(error),
            Err(error) => Err(error!(
                Denied,
                "The call was denied, because asking the user failed."
            )
            .with("cause", &error)),
            Ok(_) if decision == "denied" => Err(error!(
                Denied,
                "The user denied this call, so it was not run."
            )),
            Ok(_) => Ok(()),
        }
    }

    /// Consent is for the tool that the user was shown, and a lot can happen while they think.
    fn check_unchanged(&self, linked: &Linked, entry: &Entry) -> Result<()> {
        self.turn.check_wanted()?;
        if linked.link.has_ended() || !linked.server.filter().allows(&entry.own_name) {
            Err(error!(
                Closed,
                "The call was not run: its tool or server is no longer available."
            ))
        } else if linked
            .catalogue()
            .by_own_name(&entry.own_name)
            .is_some_and(|now| equal(&now.tool, &entry.tool))
        {
            Ok(())
        } else {
            Err(error!(
                Denied,
                "The call was not run: the tool's definition changed while it awaited approval."
            ))
        }
    }
}

/// A reason not to ask. There is none while the server has announced a change that has not been read.
fn standing_decision(linked: &Linked, entry: &Entry) -> Option<&'static str> {
    let server = &linked.server;
    if !linked.list(ListKind::Tools).is_current() {
        None
    } else if server.approved.get_key(&entry.own_name).is_present() {
        Some("remembered")
    } else {
        let read_only = entry.tool.get("annotations").get("readOnlyHint").is_true();
        (read_only && server.config().get("trusted").is_true()).then_some("trusted")
    }
}

impl Server {
    pub(super) fn drop_outdated_approvals(&self, catalogue: &Catalogue) {
        for name in self.approved.keys() {
            if !catalogue
                .by_own_name(&name)
                .is_some_and(|entry| equal(&entry.tool, &self.approved.get_key(&name)))
            {
                self.approved.remove_key(&name);
            }
        }
    }
}

impl Host {
    pub fn forget_approval(&self, server: &JsValue, tool: &JsValue) -> Result<()> {
        let server = self.server(server)?;
        for name in server
            .approved
            .keys()
            .filter(|name| !tool.is_present() || name.same(tool))
        {
            server.approved.remove_key(&name);
        }
        self.announce("toolsChanged", &server);
        Ok(())
    }
}
