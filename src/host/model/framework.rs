//! A result for a framework, behind which any API may be.

use super::content::{ContentOptions, Part, ShownResult, keep_within, text_block};
use super::media::{MediaAllowance, MediaKind, MediaLimits, MediaPlace};
use crate::js::{Payload, object};

/// What a model should read of a result, as blocks of type `text`, `image` and `file`.
pub fn model_content(result: &Payload, options: ContentOptions) -> Payload {
    let mut result = ShownResult::of(result, options);
    let mut allowance = MediaAllowance::new(&MediaLimits::COMMON, options.senses);
    keep_within(&mut result.parts, MediaPlace::ToolResult, &mut allowance);
    result
        .error_mark()
        .iter()
        .chain(&result.parts)
        .map(block)
        .collect()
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
