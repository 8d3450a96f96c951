//! The calls of one `runToolCalls()` or `callTool()`.

use super::Host;
use super::call::{Call, Origin};
use super::model::api::{CallAnswer, ContentPlace, WrittenCall};
use super::model::arguments::Arguments;
use super::model::content::{keep_within, result_parts};
use super::model::format::ModelFormat;
use super::model::media::Senses;
use super::model::outcome::as_result;
use crate::js::{Error, JsValue, Json, Payload, Result, function, promise, wait};
use crate::{array, error, object};
use std::rc::Rc;

/// What calls that were started together share.
pub struct Turn {
    pub host: Rc<Host>,
    pub options: JsValue,
    /// The tools that `approve` is being asked about, by model name.
    pub asking: JsValue,
    on_abort: JsValue,
}

impl Turn {
    fn new(host: &Rc<Host>, options: &JsValue) -> Result<Rc<Self>> {
        host.check_open()?;
        let (signal, mut on_abort) = (options.get("signal"), JsValue::UNDEFINED);
        if signal.is_present() {
            let host = host.clone();
            on_abort = function(move |_| host.changes.notify());
            signal.ask("addEventListener", array!["abort", on_abort]);
        }
        Ok(Rc::new(Self {
            host: host.clone(),
            options: options.clone(),
            asking: object! {},
            on_abort,
        }))
    }

    pub fn is_aborted(&self) -> bool {
        self.options.get("signal").get("aborted").is_true()
    }

    pub fn check_wanted(&self) -> Result<()> {
        if self.is_aborted() {
            Err(Error::from(self.options.get("signal").get("reason")))
        } else {
            Ok(())
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if self.on_abort.is_present() {
            self.options
                .get("signal")
                .ask("removeEventListener", array!["abort", self.on_abort]);
        }
    }
}

impl Host {
    pub async fn run_tool_calls(
        self: &Rc<Self>,
        format: &JsValue,
        said: &JsValue,
        options: &JsValue,
    ) -> Result {
        let (format, turn) = (
            ModelFormat::read(&Payload::of(format))?,
            Turn::new(self, options)?,
        );
        let said = format.read_turn(&Payload::of(said))?;
        let mut running = Vec::new();
        for written in said.calls {
            let arguments = Arguments::from_model(written.arguments.clone(), &said.stop);
            let call = Call::new(&turn, Origin::Model, written.clone(), arguments);
            running.push((
                written,
                wait(Ok(promise(Box::pin(async move { call.run().await })))),
            ));
        }
        let mut answers = Vec::new();
        for (call, outcome) in running {
            let result = as_result(outcome.await.map(|result| Payload::of(&result)));
            let is_error = result.get("isError").is_true();
            answers.push(CallAnswer {
                call,
                parts: result_parts(&result),
                is_error,
            });
        }
        turn.check_wanted()?;
        let parts = answers.iter_mut().flat_map(|answer| &mut answer.parts);
        keep_within(
            parts.collect(),
            format.api().media_limits(ContentPlace::ToolResult),
            Senses::ALL,
        );
        let conversation = Payload::array();
        if !answers.is_empty() {
            format.api().push_answers(&answers, &conversation);
        }
        Ok(conversation.into())
    }

    pub async fn call_tool(self: &Rc<Self>, request: &JsValue, options: &JsValue) -> Result {
        let (server, origin) = (request.get("server"), request.get("origin").or(&"user"));
        let origin = match (origin.is("app"), origin.is("user")) {
            (true, _) => Origin::App(server),
            (_, true) => Origin::User(server),
            _ => return Err(error!(Usage, "origin must be \"app\" or \"user\".")),
        };
        let written = WrittenCall {
            name: Payload::of(&request.get("name")),
            ..WrittenCall::default()
        };
        let arguments = Arguments::from_app(Payload::of(&request.get("arguments")));
        Call::new(&Turn::new(self, options)?, origin, written, arguments)
            .run()
            .await
    }
}
