//! One call: find the tool, validate, get consent, send. However it ends, it is audited.

use super::catalogue::Entry;
use super::link::Linked;
use super::lists::{ListKind, refresh_all};
use super::model::api::WrittenCall;
use super::model::arguments::{Arguments, with_plain_numbers};
use super::turn::Turn;
use crate::error::Kind;
use crate::js::strings::Strings;
use crate::js::{Error, JsValue, Json, Payload, Result, function, now, wait};
use crate::{array, error, object, text};
use std::cell::Cell;
use std::rc::Rc;

const MAX_PROBLEMS_TOLD: usize = 10;

/// Who calls. An app or a user names the server, and the tool by its own name.
pub enum Origin {
    Model,
    App(JsValue),
    User(JsValue),
}

pub struct Call {
    pub turn: Rc<Turn>,
    origin: Origin,
    arguments: Arguments,
    /// The `CallState`, of which the app gets copies.
    pub state: JsValue,
    pub decision: Cell<&'static str>,
    /// The outcome if the present step fails.
    failure: Cell<&'static str>,
}

impl Call {
    pub fn new(
        turn: &Rc<Turn>,
        origin: Origin,
        written: WrittenCall,
        arguments: Arguments,
    ) -> Self {
        let number = turn.host.calls_started.get().wrapping_add(1);
        turn.host.calls_started.set(number);
        let state = object! {
            "id" => if written.id.is_truthy() { written.id.into() } else { text!("host-call-{}", number) },
            "name" => written.name,
            "origin" => match origin {
                Origin::Model => "model",
                Origin::App(_) => "app",
                Origin::User(_) => "user",
            },
            "arguments" => arguments.shown(),
        };
        Self {
            turn: turn.clone(),
            origin,
            arguments,
            state,
            decision: Cell::new("none"),
            failure: Cell::new("unknown-tool"),
        }
    }

    pub fn report(&self, status: &'static str) {
        self.state.set("status", &status);
        report(&self.turn, &self.state);
    }

    pub async fn run(&self) -> Result {
        let (state, started) = (&self.state, now());
        let mut ended = self.attempt().await;
        let outcome = match &ended {
            Ok(result) => {
                state.set("result", result);
                if result.get("isError").is_true() {
                    "tool-error"
                } else {
                    "ok"
                }
            }
            Err(_) if self.turn.is_aborted() => {
                ended = self.turn.check_wanted().and(ended);
                "cancelled"
            }
            Err(error) => {
                state.set("error", error);
                if self.decision.get() == "denied" {
                    "denied"
                } else {
                    self.failure.get()
                }
            }
        };
        state.set("outcome", &outcome);
        self.report("done");
        let audit = object! {
            "tool" => state.get("tool").get("name").or(&state.get("name")),
            "decision" => self.decision.get(),
            "duration" => now() - started,
        };
        for key in ["id", "origin", "server", "arguments", "outcome", "error"] {
            if !state.get(key).is_undefined() {
                audit.set(key, &state.get(key));
            }
        }
        self.turn.host.events.emit("audit", &audit);
        ended
    }

    async fn attempt(&self) -> Result {
        let (linked, entry) = self.find().await?;
        self.state.set("tool", &entry.tool);

        self.failure.set("invalid-arguments");
        let input_schema = entry.tool.get("inputSchema");
        let arguments = self.arguments.for_schema(&Payload::of(&input_schema))?;
        // The app sees only copies, so what is sent is what was validated.
        self.state.set("arguments", &Payload::copy_of(&arguments)?);
        self.validate(&linked, &input_schema, &with_plain_numbers(&arguments))
            .await?;

        self.failure.set("failed");
        self.consent(&linked, &entry).await?;
        self.send(
            &linked,
            &object! { "name" => entry.own_name, "arguments" => arguments },
        )
        .await
    }

    async fn find(&self) -> Result<(Linked, Rc<Entry>)> {
        let (host, name) = (&self.turn.host, self.state.get("name"));
        let unknown = || {
            error!(
                Usage,
                "Unknown tool \"{}\". Use only the tools that were listed, by their exact names.",
                name
            )
        };
        let server = match &self.origin {
            Origin::Model => host
                .servers
                .values()
                .find(|server| name.ask("startsWith", array![server.prefix]).is_true()),
            Origin::App(server) | Origin::User(server) => host.find(server),
        };
        let server = server.ok_or_else(unknown)?;
        let Some(link) = server.live_link() else {
            self.state.set("server", &server.name);
            self.failure.set("failed");
            let status = server.state().get("status");
            return Err(error!(
                Closed,
                "\"{}\" cannot be called: its server is not connected ({}).", name, status
            ));
        };
        let linked = Linked {
            host: host.clone(),
            server,
            link,
        };
        refresh_all(std::slice::from_ref(&linked), ListKind::Tools).await;
        let catalogue = linked.catalogue();
        let entry = match self.origin {
            Origin::Model => catalogue
                .by_model_name(&name)
                .filter(|entry| entry.for_model),
            Origin::User(_) => catalogue.by_own_name(&name).filter(|entry| entry.for_model),
            Origin::App(_) => catalogue.by_own_name(&name).filter(|entry| entry.for_app),
        };
        let entry = entry
            .filter(|entry| linked.server.filter().allows(&entry.own_name))
            .ok_or_else(unknown)?;
        self.state.set("server", &linked.server.name);
        Ok((linked, entry))
    }

    async fn validate(&self, linked: &Linked, schema: &JsValue, arguments: &JsValue) -> Result<()> {
        let problems = match wait(
            linked
                .host
                .library
                .invoke("validate", array![schema, arguments]),
        )
        .await
        {
            Ok(problems) => problems,
            Err(error) if error.is(Kind::Limit) => return Err(error),
            // The schema is at fault, not the call. The user is still asked, and the server still checks.
            Err(error) => {
                linked.host.warn(&linked.server.name, &error);
                return Ok(());
            }
        };
        if problems.count() == 0 {
            return Ok(());
        }
        let lines = array![];
        for problem in problems.items().take(MAX_PROBLEMS_TOLD) {
            lines.push(&text!(
                "arguments{}: {}",
                problem.get("path"),
                problem.get("message")
            ));
        }
        let told = lines.joined("; ");
        Err(error!(
            Validation,
            "Invalid arguments for \"{}\": {}",
            self.state.get("name"),
            told
        )
        .with("data", &problems))
    }

    async fn send(&self, linked: &Linked, params: &JsValue) -> Result {
        let Linked { host, server, link } = linked;
        let (turn, state) = (Rc::downgrade(&self.turn), self.state.clone());
        let on_progress = function(move |progress| {
            if let Some(turn) = turn.upgrade() {
                state.set("progress", &progress);
                turn.host
                    .events
                    .tell("onProgress", &turn.options.get("onProgress"), &progress);
                report(&turn, &state);
            }
        });
        let timeout = self
            .turn
            .options
            .get("timeout")
            .or(&server.config().get("timeout"));
        let options = self
            .turn
            .options
            .merged(&object! { "timeout" => timeout, "onProgress" => on_progress });
        self.report("running");
        let outcome = wait(link.client().invoke("callTool", array![params, options])).await;
        // A sign-in can lapse in the middle of a session.
        match &outcome {
            Err(error) if link.is_live() && error.is(Kind::Auth) => host.set_failed(server, error),
            Ok(_) if link.is_live() && server.state().get("status").is("needs-auth") => {
                host.set_status(server, "connected", None)
            }
            _ => {}
        }
        outcome.map_err(|error: Error| error.or_wrap(Kind::Usage, "The call failed: {}"))
    }
}

fn report(turn: &Turn, state: &JsValue) {
    turn.host.events.tell(
        "onCall",
        &turn.options.get("onCall"),
        &state.merged(&JsValue::UNDEFINED),
    );
}
