//! What is checked before a form or a URL reaches the app, and before its answer leaves.

use super::callbacks::{Question, malformed};
use super::{App, Event, mismatch};
use crate::js::{self, JsValue, Json, Result, Table};
use crate::schema::{Formats, Schema};
use crate::{error, object};
use wasm_bindgen::JsCast;

/// Servers need not report completion, so only the latest ids are remembered.
const REMEMBERED: u32 = 64;

/// The ids of URL elicitations that have not been reported complete.
#[derive(Default)]
pub(super) struct Outstanding(Table<JsValue>);

impl App {
    pub(super) fn form_question(params: JsValue) -> Result<Question> {
        // The callback may edit its request.
        let requested = params.get("requestedSchema").deep_copy()?;
        if !requested.is_record() {
            return Err(malformed("a form without a requestedSchema"));
        }
        let schema = Schema::compile(requested.unchecked_ref(), Formats::Assert)?;
        let check = move |answer: JsValue| {
            let reply = without_content(&answer)?;
            if reply.get("action").is("accept") {
                let content = with_defaults(&answer.get("content"), &requested.get("properties"))?;
                mismatch(
                    &|| crate::js::untyped::literal("The form's answer").clone(),
                    &schema.validate(content.unchecked_ref())?.into(),
                )?;
                reply.set("content", &content);
            }
            Ok(reply)
        };
        Ok(Question {
            callback: Some("onElicitForm"),
            params,
            check: Box::new(check),
        })
    }

    pub(super) fn url_question(&self, params: &JsValue) -> Result<Question> {
        let params = self
            .checked_url(params)
            .ok_or_else(|| malformed("a URL that is not https, or http on loopback"))?;
        Ok(Question {
            callback: Some("onElicitUrl"),
            params,
            check: Box::new(|answer| without_content(&answer)),
        })
    }

    /// A URL elicitation as the app may see it, or `None` if its URL is unsafe.
    pub fn checked_url(&self, params: &JsValue) -> Option<JsValue> {
        let url = Some(params.get("url")).filter(JsValue::is_string)?;
        let url = js::parse_url(&url, &JsValue::UNDEFINED).filter(js::is_secure)?;
        let id = params.get("elicitationId");
        if id.is_present() && !self.awaits_completion(&id) {
            let outstanding = &self.url_elicitations.0;
            outstanding.remove(outstanding.insert(id).wrapping_sub(REMEMBERED));
        }
        let host = url.get("host");
        let punycode = host.matches(r"(^|\.)xn--");
        Some(
            params.merged(
                &object! { "url" => url.get("href"), "host" => host, "punycode" => punycode },
            ),
        )
    }

    pub fn awaits_completion(&self, id: &JsValue) -> bool {
        self.url_elicitations
            .0
            .find(&|known| known.same(id))
            .is_some()
    }

    pub fn complete_elicitation(&self, params: &JsValue) {
        let (outstanding, id) = (&self.url_elicitations.0, params.get("elicitationId"));
        if let Some(entry) = outstanding.find(&|known| known.same(&id)) {
            outstanding.remove(entry);
            self.changes.notify();
            self.emit(Event::ElicitationComplete, params);
        }
    }
}

/// What a user typed before declining must not be sent.
fn without_content(answer: &JsValue) -> Result {
    if !answer
        .get("action")
        .is_any(&["accept", "decline", "cancel"])
    {
        return Err(error!(
            Usage,
            "An elicitation callback must return an action: accept, decline or cancel."
        ));
    }
    Ok(answer.without("content"))
}

/// A field that is `null` or `undefined` counts as left out.
fn with_defaults(given: &JsValue, fields: &JsValue) -> Result {
    if given.is_present() && !given.is_record() {
        return Err(error!(
            Usage,
            "The content of a form's answer must be an object."
        ));
    }
    let content = object! {};
    for name in given.merged(fields).keys() {
        let value = given
            .get_key(&name)
            .or(&fields.get_key(&name).get("default"));
        if value.is_present() {
            content.set_key(&name, &value);
        }
    }
    Ok(content)
}
