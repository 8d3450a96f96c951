//! A result for a framework, behind which any API may be.

use super::content::{ContentOptions, Part, keep_within, text_block};
use super::media::{MediaAllowance, MediaKind, MediaLimits, MediaPlace};
use super::result::ShownResult;
use crate::js::{Payload, object};

/// The lengths of the results of calls that a framework started together. They share a turn's budget.
#[derive(Clone)]
pub struct FrameworkTurn(pub Payload);

impl FrameworkTurn {
    /// Gives the call's place. Until its result is known, it counts as too long.
    pub fn join(&self) -> u32 {
        self.0.push(&u32::MAX.into());
        self.0.count().saturating_sub(1)
    }

    pub fn note(&self, place: u32, result: &ShownResult) {
        self.0.set_key(&place.into(), &result.length().into());
    }

    /// It only rises as more results become known, so those that were written early fit as well.
    pub fn limit(&self, options: ContentOptions) -> u32 {
        let lengths = self.0.items().filter_map(|length| length.number());
        let lengths = lengths.map(|length| length as u32).collect();
        options.budget().limit_among(lengths)
    }
}

/// Not yet cut, but with only the files that any API takes.
pub fn for_any_api(result: &Payload, options: ContentOptions) -> ShownResult {
    let mut result = ShownResult::of(result);
    let mut allowance = MediaAllowance::new(&MediaLimits::COMMON, options.senses);
    keep_within(&mut result.parts, MediaPlace::ToolResult, &mut allowance);
    result
}

/// What a model should read of a result, as blocks of type `text`, `image` and `file`.
pub fn model_content(result: &Payload, options: ContentOptions, turn: &FrameworkTurn) -> Payload {
    let mut result = for_any_api(result, options);
    result.cut_to(turn.limit(options), options.can_read_on);
    result.marked_parts(block)
}

fn block(part: &Part) -> Payload {
    let Some(media) = part.media() else {
        return text_block(&part.text());
    };
    let kind = if matches!(media.kind, MediaKind::Image { .. }) {
        "image"
    } else {
        "file"
    };
    object! { "type" => kind, "data" => media.base64, "mimeType" => media.mime_type }
}
