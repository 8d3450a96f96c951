//! What is checked before a form reaches the app, and before the answer to an elicitation leaves.

use super::refusal::malformed;
use crate::js::{self, Payload, Result, error};
use crate::schema::{Formats, Schema, mismatch};

pub struct Form {
    fields: Payload,
    schema: Schema,
}

impl Form {
    pub fn read(params: &Payload) -> Result<Self> {
        // The callback may edit its request.
        let requested = Payload::copy_of(&params.get("requestedSchema"))?;
        if !requested.is_record() {
            return Err(malformed("a form without a requestedSchema"));
        }
        Ok(Self {
            schema: Schema::compile(&requested, Formats::Assert)?,
            fields: requested.get("properties"),
        })
    }

    pub fn checked_answer(&self, answer: &Payload) -> Result<Payload> {
        let checked = without_content(answer)?;
        if checked.get("action").is("accept") {
            let given = answer.get("content");
            // Where the form does not take `null`, a field that is `null` counts as left out.
            let content = self.content(&given, |value| value.is_undefined());
            let content = content.or_else(|_| self.content(&given, |value| !value.is_present()))?;
            checked.set("content", &content);
        }
        Ok(checked)
    }

    /// What was given, with defaults for what was left out, if that fits the form.
    fn content(&self, given: &Payload, is_left_out: fn(&Payload) -> bool) -> Result<Payload> {
        if given.is_present() && !given.is_record() {
            return Err(error!(
                Usage,
                "The content of a form's answer must be an object."
            ));
        }
        let content = Payload::object();
        for name in given.merged(&self.fields).keys() {
            let value = Some(given.get_key(&name)).filter(|value| !is_left_out(value));
            let default = || self.fields.get_key(&name).get("default").present();
            if let Some(value) = value.or_else(default) {
                content.set_key(&name, &value);
            }
        }
        let issues = self.schema.validate(&content)?;
        mismatch(js::literal("The form's answer"), issues)?;
        Ok(content)
    }
}

/// What a user typed before declining must not be sent.
pub fn without_content(answer: &Payload) -> Result<Payload> {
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
