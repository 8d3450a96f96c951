//! The calls of one `runToolCalls()` or `callTool()`.

use super::Host;
use super::call::{Call, Origin};
use super::model::content::{Part, result_parts};
use super::model::{self, Answer, ToolCall};
use crate::js::{Error, JsValue, Json, Result, function, promise, wait};
use crate::{array, error, object, text};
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
        let (format, turn) = (model::format(format)?, Turn::new(self, options)?);
        let mut running = Vec::new();
        for written in model::calls_in(format, said)? {
            let call = Rc::new(Call::new(&turn, Origin::Model(format), written.clone()));
            let task = call.clone();
            running.push((
                written,
                call,
                wait(Ok(promise(Box::pin(async move { task.run().await })))),
            ));
        }
        let mut answers = Vec::new();
        for (written, call, outcome) in running {
            let (parts, is_error) = match outcome.await {
                Ok(result) => (
                    result_parts(&result, call.has_app()),
                    result.get("isError").is_true(),
                ),
                Err(error) => (vec![Part::Text(text!("Error: {}", error.message()))], true),
            };
            answers.push(Answer {
                call: written,
                parts,
                is_error,
            });
        }
        turn.check_wanted()?;
        let conversation = array![];
        if !answers.is_empty() {
            format.push_answers(&answers, &conversation);
        }
        Ok(conversation)
    }

    pub async fn call_tool(self: &Rc<Self>, request: &JsValue, options: &JsValue) -> Result {
        let (server, origin) = (request.get("server"), request.get("origin").or(&"user"));
        let origin = match (origin.is("app"), origin.is("user")) {
            (true, _) => Origin::App(server),
            (_, true) => Origin::User(server),
            _ => return Err(error!(Usage, "origin must be \"app\" or \"user\".")),
        };
        let written = ToolCall {
            name: request.get("name"),
            arguments: request.get("arguments"),
            ..ToolCall::default()
        };
        Call::new(&Turn::new(self, options)?, origin, written)
            .run()
            .await
    }
}
