//! What is checked before a form reaches the app, and before the answer to an elicitation leaves.

use super::refusal::malformed;
use crate::js::{self, Payload, Result, error};
use crate::protocol::view::{ElicitResultView, ElicitationView, SchemaKeywordsView};
use crate::schema::{Formats, Schema, mismatch};

/// What a user typed before declining must not be sent.
pub fn without_content(answer: &Payload) -> Result<Payload> {
    let action = ElicitResultView(answer).action();
    if !action.is_any(&["accept", "decline", "cancel"]) {
        return Err(error!(
            Usage,
            "An elicitation callback must return an action: accept, decline or cancel."
        ));
    }
    Ok(answer.without("content").without("cleared"))
}

pub struct Form {
    /// By field. A copy, since the callback may edit its request.
    defaults: Payload,
    schema: Schema,
}

impl Form {
    pub fn read(params: &Payload) -> Result<Self> {
        let requested = ElicitationView(params).requested_schema();
        if !requested.is_record() {
            return Err(malformed("a form without a requestedSchema"));
        }
        let schema = Schema::compile(&requested, Formats::Assert)?;
        let fields = SchemaKeywordsView(&requested).properties();
        let defaults = Payload::object();
        for name in fields.keys() {
            if let Some(default) = SchemaKeywordsView(&fields.get_key(&name))
                .default()
                .present()
            {
                defaults.set_key(&name, &default);
            }
        }
        let defaults = Payload::copy_of(&defaults)?;
        Ok(Self { defaults, schema })
    }

    /// `answer` must be the client's own copy.
    pub fn checked_answer(self, answer: &Payload) -> Result<Payload> {
        let checked = without_content(answer)?;
        let answer = ElicitResultView(answer);
        if !answer.is_accepted() {
            return Ok(checked);
        }
        let content = answer.content().or(Payload::object()).record();
        let not_object = || error!(Usage, "The content of a form's answer must be an object.");
        let content = content.ok_or_else(not_object)?;
        for name in answer.cleared().items() {
            self.defaults.remove_key(&name);
        }
        if self.complete(&content).is_err() {
            // Where the form does not take `null`, a field that is `null` counts as left out.
            for name in content.keys() {
                if content.get_key(&name).is_null() {
                    content.remove_key(&name);
                }
            }
            self.complete(&content)?;
        }
        Ok(checked.with_field("content", &content))
    }

    /// Adds the defaults of what was left out, and checks that the whole fits the form.
    fn complete(&self, content: &Payload) -> Result<()> {
        for name in self.defaults.keys() {
            if content.get_key(&name).is_undefined() {
                content.set_key(&name, &self.defaults.get_key(&name));
            }
        }
        let issues = self.schema.validate(content)?;
        mismatch(js::literal("The form's answer"), issues)
    }
}
