//! The results of one turn's calls, as what is appended to the conversation.

use super::api::{CallAnswer, ModelApi, WrittenCall};
use super::attachment::{count_earlier_file, files_in};
use super::content::{ContentOptions, ShownResult, has_media, keep_within};
use super::media::{MediaAllowance, MediaPlace};
use crate::js::{Error, Fields, Payload, Result, array, error};

#[derive(Clone)]
pub struct AnswerOptions {
    content: ContentOptions,
    /// The base64 of each file that the conversation already has.
    earlier_files: Payload,
}

impl AnswerOptions {
    pub const KEYS: [&str; 3] = ["media", "maxResultLength", "conversation"];

    pub fn read(options: &Fields) -> Result<Self> {
        let conversation = options.value("conversation")?.unwrap_or_default();
        let earlier_files = files_in(&conversation).map_err(|thrown| {
            let cause = Error::from(thrown);
            error!(Usage, "conversation could not be read: {}", cause.message())
        })?;
        Ok(Self {
            content: ContentOptions::read(options)?,
            earlier_files,
        })
    }

    pub fn answer(&self, call: WrittenCall, result: &Payload) -> CallAnswer {
        let result = ShownResult::of(result, self.content);
        CallAnswer { call, result }
    }

    pub fn write(&self, api: &dyn ModelApi, mut answers: Vec<CallAnswer>) -> Payload {
        if answers.iter().any(|answer| has_media(&answer.result.parts)) {
            let mut allowance = MediaAllowance::new(&api.profile().media, self.content.senses);
            for file in self.earlier_files.items() {
                count_earlier_file(file, &mut allowance);
            }
            for answer in &mut answers {
                keep_within(
                    &mut answer.result.parts,
                    MediaPlace::ToolResult,
                    &mut allowance,
                );
            }
        }
        let messages = array![];
        if !answers.is_empty() {
            api.push_answers(&answers, &messages);
        }
        messages
    }
}
