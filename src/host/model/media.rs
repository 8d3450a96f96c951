//! Which images, documents and sounds an API takes. One that it refuses stays in the conversation, and fails
//! every request from then on.

pub use super::file_header::ImageType;

pub const MEGABYTE: u32 = 1024 * 1024;
pub const WEB_IMAGES: &[ImageType] = &[
    ImageType::Png,
    ImageType::Jpeg,
    ImageType::Webp,
    ImageType::Gif,
];
/// Those that all four APIs take.
pub const COMMON_IMAGES: &[ImageType] = &[ImageType::Png, ImageType::Jpeg, ImageType::Webp];
/// With more images than this in a request, Anthropic wants each to be smaller.
const FEW_IMAGES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AudioType {
    Wav,
    Mp3,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MediaKind {
    /// `longest_side` is in pixels, and 0 if unknown.
    Image {
        image_type: ImageType,
        longest_side: u32,
    },
    /// `pages` is a lower bound.
    Pdf {
        pages: u32,
    },
    Audio(AudioType),
}

/// What the app says that its model can read.
#[derive(Clone, Copy)]
pub struct Senses {
    pub images: bool,
    pub documents: bool,
    pub audio: bool,
}

impl Senses {
    pub const ALL: Self = Self {
        images: true,
        documents: true,
        audio: true,
    };
}

/// What an API takes in one place of a request. Lengths are of base64.
#[derive(Clone, Copy)]
pub struct MediaLimits {
    pub image_types: &'static [ImageType],
    pub audio_types: &'static [AudioType],
    pub image_side: u32,
    pub image_side_among_many: u32,
    pub image_length: u32,
    pub pdf_pages: u32,
    pub total_count: u32,
    pub total_length: u32,
}

impl MediaLimits {
    pub const GENEROUS: Self = Self {
        image_types: WEB_IMAGES,
        audio_types: &[],
        image_side: u32::MAX,
        image_side_among_many: u32::MAX,
        image_length: 20 * MEGABYTE,
        pdf_pages: 1000,
        total_count: 500,
        total_length: 20 * MEGABYTE,
    };

    /// Anthropic's.
    pub const STRICT: Self = Self {
        image_side: 8000,
        image_side_among_many: 2000,
        image_length: 5 * MEGABYTE,
        pdf_pages: 100,
        total_count: 100,
        ..Self::GENEROUS
    };
}

#[derive(Debug, PartialEq)]
pub enum Unfit {
    Kind,
    Size,
}

/// What is left of the limits, as the media of one turn are let through.
pub struct MediaAllowance {
    limits: MediaLimits,
    senses: Senses,
}

impl MediaAllowance {
    /// `offered` is how many media the turn has in all.
    pub fn new(mut limits: MediaLimits, senses: Senses, offered: usize) -> Self {
        if offered > FEW_IMAGES {
            limits.image_side = limits.image_side_among_many;
        }
        Self { limits, senses }
    }

    pub fn admit(&mut self, kind: MediaKind, length: u32) -> Result<(), Unfit> {
        let (limits, senses) = (&mut self.limits, self.senses);
        let (is_taken, is_small) = match kind {
            MediaKind::Image {
                image_type,
                longest_side,
            } => (
                senses.images && limits.image_types.contains(&image_type),
                longest_side <= limits.image_side && length <= limits.image_length,
            ),
            MediaKind::Pdf { pages } => (senses.documents, pages <= limits.pdf_pages),
            MediaKind::Audio(audio_type) => (
                senses.audio && limits.audio_types.contains(&audio_type),
                true,
            ),
        };
        if !is_taken {
            return Err(Unfit::Kind);
        }
        if !is_small || limits.total_count == 0 || length > limits.total_length {
            return Err(Unfit::Size);
        }
        limits.total_count -= 1;
        limits.total_length -= length;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn png(longest_side: u32) -> MediaKind {
        MediaKind::Image {
            image_type: ImageType::Png,
            longest_side,
        }
    }

    fn strict(offered: usize) -> MediaAllowance {
        MediaAllowance::new(MediaLimits::STRICT, Senses::ALL, offered)
    }

    #[test]
    fn each_limit_is_inclusive() {
        for (kind, length, expected) in [
            (png(8000), 5 * MEGABYTE, Ok(())),
            (png(8001), 1, Err(Unfit::Size)),
            (png(1), 5 * MEGABYTE + 1, Err(Unfit::Size)),
            (MediaKind::Pdf { pages: 100 }, 9 * MEGABYTE, Ok(())),
            (MediaKind::Pdf { pages: 101 }, 1, Err(Unfit::Size)),
            (MediaKind::Audio(AudioType::Wav), 1, Err(Unfit::Kind)),
        ] {
            assert_eq!(strict(1).admit(kind, length), expected, "{kind:?}");
        }
    }

    #[test]
    fn many_images_must_each_be_smaller() {
        assert_eq!(strict(20).admit(png(2001), 1), Ok(()));
        assert_eq!(strict(21).admit(png(2001), 1), Err(Unfit::Size));
    }

    #[test]
    fn media_share_one_total_and_a_refused_one_uses_none_of_it() {
        let mut allowance = strict(3);
        let lengths = [15, 6, 5].map(|megabytes| megabytes * MEGABYTE);
        let admitted =
            lengths.map(|length| allowance.admit(MediaKind::Pdf { pages: 1 }, length).is_ok());
        assert_eq!(admitted, [true, false, true]);
    }

    #[test]
    fn the_app_can_rule_a_kind_out() {
        let senses = Senses {
            documents: false,
            ..Senses::ALL
        };
        let mut allowance = MediaAllowance::new(MediaLimits::GENEROUS, senses, 2);
        assert_eq!(
            allowance.admit(MediaKind::Pdf { pages: 1 }, 1),
            Err(Unfit::Kind)
        );
        assert_eq!(allowance.admit(png(1), 1), Ok(()));
    }
}
