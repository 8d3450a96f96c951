//! Answering what a server asks of the client, in either era. It can use only what was declared.

use super::{App, copy_argument};
use crate::js::collections::only_if;
use crate::js::{self, AbortOnDrop, Boxed, Error, JsValue, Json, Result};
use crate::protocol::code;
use crate::{array, error, object};

impl App {
    /// `announces_roots` is whether this era has a notification for changed roots.
    pub fn capabilities(&self, announces_roots: bool) -> JsValue {
        let flag = |wanted: bool| only_if(wanted, object! {});
        let (form, url) = (self.has("onElicitForm"), self.has("onElicitUrl"));
        let sampling = object! { "tools" => flag(self.options.get("samplingTools").is_true()) };
        let roots = object! { "listChanged" => only_if(announces_roots, JsValue::TRUE) };
        object! {
            "sampling" => only_if(self.has("onSampling"), sampling),
            "elicitation" => only_if(form || url, object! { "form" => flag(form), "url" => flag(url) }),
            "roots" => only_if(self.has("roots"), roots),
            "extensions" => self.options.get("extensions"),
        }
    }

    pub fn has_callbacks(&self) -> bool {
        ["onSampling", "onElicitForm", "onElicitUrl", "roots"]
            .into_iter()
            .any(|option| self.has(option))
    }

    pub fn set_roots(&self, roots: &JsValue) -> Result<()> {
        let roots = copy_argument(&object! { "roots" => roots }, "roots")?.get("roots");
        if !self.has("roots") {
            Err(error!(
                Usage,
                "To use setRoots(), give connect() the roots option, even if it is []."
            ))
        } else if !roots.is_array()
            || !roots
                .items()
                .all(|root| root.get("uri").matches("^file://"))
        {
            Err(error!(
                Usage,
                "roots must be an array of { uri }, each starting with file://."
            ))
        } else {
            self.options.set("roots", &roots);
            Ok(())
        }
    }

    /// Dropping the future aborts the callback's signal. `server` is who asks.
    pub fn answer<'a>(
        &'a self,
        method: JsValue,
        params: JsValue,
        server: &'a JsValue,
    ) -> Boxed<'a, Result> {
        Box::pin(async move {
            let question = self.question(&method, params)?;
            let answer = match question.callback {
                None => object! { "roots" => self.options.get("roots") },
                Some(callback) => {
                    let mut abort = AbortOnDrop::default();
                    let context = object! { "server" => server, "signal" => abort.signal() };
                    let answer = js::wait(
                        self.options
                            .get(callback)
                            .call(array![question.params, context]),
                    )
                    .await;
                    abort.finish();
                    answer.map_err(|thrown| thrown.blaming(callback))?
                }
            };
            (question.check)(copy_argument(&answer, "A callback's answer")?)
        })
    }

    fn question(&self, method: &JsValue, params: JsValue) -> Result<Question> {
        let mode = params.get("mode").or(&"form");
        let is_elicitation = method.is("elicitation/create");
        if method.is("roots/list") && self.has("roots") {
            Ok(Question {
                callback: None,
                params,
                check: Box::new(Ok),
            })
        } else if method.is("sampling/createMessage") && self.has("onSampling") {
            self.sampling_question(params)
        } else if is_elicitation && mode.is("form") && self.has("onElicitForm") {
            Self::form_question(params)
        } else if is_elicitation && mode.is("url") && self.has("onElicitUrl") {
            self.url_question(&params)
        } else if is_elicitation && (self.has("onElicitForm") || self.has("onElicitUrl")) {
            Err(undeclared(
                &crate::text!("{} elicitation", mode),
                code::INVALID_PARAMS,
            ))
        } else {
            Err(undeclared(method, code::METHOD_NOT_FOUND))
        }
    }

    fn sampling_question(&self, params: JsValue) -> Result<Question> {
        let uses_tools = params.get("tools").count() > 0 || params.has("toolChoice");
        if uses_tools && !self.options.get("samplingTools").is_true() {
            return Err(undeclared(
                crate::js::untyped::literal("sampling with tools"),
                code::INVALID_PARAMS,
            ));
        } else if !params.get("messages").is_array() {
            return Err(malformed("a sampling request without messages"));
        }
        let check = |answer: JsValue| {
            let is_whole = answer.get("role").is_any(&["assistant", "user"])
                && answer.get("content").is_object()
                && answer.get("model").is_string();
            if is_whole {
                Ok(answer)
            } else {
                Err(error!(
                    Usage,
                    "onSampling must return { role, content, model }."
                ))
            }
        };
        Ok(Question {
            callback: Some("onSampling"),
            params,
            check: Box::new(check),
        })
    }
}

/// A request that is fit to show to the app.
pub(super) struct Question {
    /// `None` if the client knows the answer itself.
    pub callback: Option<&'static str>,
    pub params: JsValue,
    /// Turns the app's answer into what may be sent.
    pub check: Box<dyn FnOnce(JsValue) -> Result>,
}

fn undeclared(what: &JsValue, code: i32) -> Error {
    let template = "The server asked for {}, which this client did not declare. Give connect() the option for it.";
    error!(Unsupported, template, js::excerpt(what)).with("code", &code)
}

pub(super) fn malformed(what: &'static str) -> Error {
    error!(
        Protocol,
        "The server sent {}. It was not shown to the app.", what
    )
    .with("code", &code::INVALID_PARAMS)
}
