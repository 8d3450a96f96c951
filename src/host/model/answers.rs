//! The results of one turn's calls, as what is appended to the conversation.

use super::api::{CallAnswer, ModelApi};
use super::attachment::{count_earlier_file, files_in};
use super::content::{ContentOptions, has_media, keep_within};
use super::media::{MediaAllowance, MediaPlace};
use super::result::CutText;
use crate::js::{Error, Fields, Payload, Result, array, error};

#[derive(Clone)]
pub struct AnswerOptions {
    pub content: ContentOptions,
    /// The base64 of each file that the conversation already has.
    earlier_files: Payload,
}

impl AnswerOptions {
    pub const KEYS: [&str; 4] = ["media", "maxResultLength", "readResource", "conversation"];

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

    /// What the API still takes, beside the files of the conversation.
    pub(super) fn allowance(&self, api: &dyn ModelApi) -> MediaAllowance {
        let mut allowance = MediaAllowance::new(&api.profile().media, self.content.senses);
        for file in self.earlier_files.items() {
            count_earlier_file(file, &mut allowance);
        }
        allowance
    }

    /// Brings a turn's answers within every limit. Gives, for each, the text to keep if it was cut.
    pub fn fit(&self, api: &dyn ModelApi, answers: &mut [CallAnswer]) -> Vec<Option<CutText>> {
        if answers.iter().any(|answer| has_media(&answer.result.parts)) {
            let mut allowance = self.allowance(api);
            for answer in answers.iter_mut() {
                let parts = &mut answer.result.parts;
                keep_within(parts, MediaPlace::ToolResult, &mut allowance);
            }
        }
        let lengths = answers.iter().map(|answer| answer.result.length());
        let limit = self.content.budget().limit_among(lengths.collect());
        let cut = |answer: &mut CallAnswer| answer.result.cut_to(limit, self.content.can_read_on);
        answers.iter_mut().map(cut).collect()
    }
}

pub fn as_messages(api: &dyn ModelApi, answers: &[CallAnswer]) -> Payload {
    let messages = array![];
    if !answers.is_empty() {
        api.push_answers(answers, &messages);
    }
    messages
}
