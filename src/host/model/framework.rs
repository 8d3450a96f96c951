//! A result for a framework, behind which any API may be.

use super::content::{ContentOptions, Part, keep_within, result_parts, text_block};
use super::json::with_rounding_told;
use super::media::{COMMON_IMAGES, MediaKind, MediaLimits};
use crate::js::{Payload, matches, object, text};

/// A framework may show the model the whole result as JSON, so it must hold no rounded number.
pub fn showable(result: Payload) -> Payload {
    with_rounding_told(&result).unwrap_or(result)
}

/// What a model should read of a result, as blocks of type `text`, `image` and `file`.
pub fn model_content(result: &Payload, options: ContentOptions) -> Payload {
    let mut parts = result_parts(result, options);
    let limits = MediaLimits {
        image_types: COMMON_IMAGES,
        ..MediaLimits::STRICT
    };
    keep_within(parts.iter_mut().collect(), limits, options.senses);
    let is_marked = parts
        .first()
        .is_some_and(|part| matches(&part.text(), r"^Error\b"));
    let mark = (result.get("isError").is_true() && !is_marked).then(|| Part::Text(text!("Error:")));
    mark.iter().chain(&parts).map(block).collect()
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
