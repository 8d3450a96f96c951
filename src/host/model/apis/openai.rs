//! What OpenAI's two APIs have in common.

use crate::host::model::api::{ApiProfile, NativeHints};
use crate::host::model::attachment::Media;
use crate::host::model::content::{Part, has_media, text_of};
use crate::host::model::media::{ImageType, MEGABYTE, MediaKind, MediaLimits};
use crate::host::model::schema::Quirks;
use crate::js::{Payload, object};

/// An image is read in squares of this many pixels a side.
const PATCH_SIDE: u32 = 32;
const MAX_PATCHES: u32 = 30_000;

pub const PROFILE: ApiProfile = ApiProfile {
    quirks: Quirks {
        fits_grammar: true,
        plain_keys: false,
    },
    media: MediaLimits {
        other_images: &[ImageType::Gif],
        // The limit is 50 MB, which on some services includes the text.
        total_length: 45 * MEGABYTE,
        ..MediaLimits::SCALING
    },
    safe_hints: NativeHints::NONE,
    max_stop_sequences: 0,
    binds_reasoning: false,
};

pub fn user_message(parts: &[Part], write: fn(&Part) -> Payload) -> Payload {
    let content: Payload = if has_media(parts) {
        parts.iter().map(write).collect()
    } else {
        text_of(parts).into()
    };
    object! { "role" => "user", "content" => content }
}

pub fn pdf_fields(pdf: &Media) -> Payload {
    object! { "filename" => "document.pdf", "file_data" => pdf.data_url() }
}

/// Newer models read an image at its own size, and refuse one with too many patches. "high" has it scaled down.
pub fn image_detail(image: &Media) -> Option<&'static str> {
    let MediaKind::Image { width, height, .. } = image.kind else {
        return None;
    };
    let patches = width
        .div_ceil(PATCH_SIDE)
        .saturating_mul(height.div_ceil(PATCH_SIDE));
    (patches > MAX_PATCHES).then_some("high")
}
