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
            let content = self.with_defaults(&answer.get("content"))?;
            mismatch(
                js::literal("The form's answer"),
                self.schema.validate(&content)?,
            )?;
            checked.set("content", &content);
        }
        Ok(checked)
    }

    /// A field that is `null` counts as left out.
    fn with_defaults(&self, given: &Payload) -> Result<Payload> {
        if given.is_present() && !given.is_record() {
            return Err(error!(
                Usage,
                "The content of a form's answer must be an object."
            ));
        }
        let content = Payload::object();
        for name in given.merged(&self.fields).keys() {
            let default = self.fields.get_key(&name).get("default");
            if let Some(value) = given.get_key(&name).or(default).present() {
                content.set_key(&name, &value);
            }
        }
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
