//! Which images, documents and sounds an API takes. One that it refuses stays in the conversation, and fails
//! every request from then on.

pub use super::file_header::ImageType;

pub const MEGABYTE: u32 = 1_000_000;
/// With more files than this in a request, Anthropic wants each image to be smaller.
const FEW_FILES: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AudioType {
    Wav,
    Mp3,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MediaKind {
    /// The sides are in pixels, and 0 if unknown.
    Image {
        image_type: ImageType,
        width: u32,
        height: u32,
    },
    Pdf {
        pages: u32,
    },
    Audio(AudioType),
}

/// What a model can read.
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

#[derive(Clone, Copy, PartialEq)]
pub enum MediaPlace {
    ToolResult,
    UserMessage,
}

/// What an API takes in one request. Lengths are of base64.
pub struct MediaLimits {
    /// Unless the app says what its model reads.
    pub senses: Senses,
    /// Beside PNG, JPEG and WebP, which all take.
    pub other_images: &'static [ImageType],
    /// The same, but not in a tool's result.
    pub other_message_images: &'static [ImageType],
    /// Few models can hear, so sound is passed on only in a message, where a server asks for just that.
    pub audio_types: &'static [AudioType],
    pub image_side: u32,
    pub image_side_among_many: u32,
    pub image_length: u32,
    pub total_pages: u32,
    pub total_count: u32,
    pub total_length: u32,
}

impl MediaLimits {
    /// Within all four APIs, for a framework behind which any may be.
    pub const COMMON: Self = Self {
        senses: Senses::ALL,
        other_images: &[],
        other_message_images: &[],
        audio_types: &[],
        image_side: 8000,
        image_side_among_many: 2000,
        image_length: 5 * 1024 * 1024,
        total_pages: 100,
        total_count: 100,
        // Gemini, and Anthropic on Bedrock, take 20 MB with the text.
        total_length: 18 * MEGABYTE,
    };

    /// For the APIs that scale an image down, whatever its size.
    pub const SCALING: Self = Self {
        image_side: u32::MAX,
        image_side_among_many: u32::MAX,
        image_length: 20 * MEGABYTE,
        total_pages: 1000,
        total_count: 500,
        ..Self::COMMON
    };
}

#[derive(Debug, PartialEq)]
pub enum Unfit {
    Kind,
    Size,
    /// It would fit by itself.
    NoRoom,
}

/// What some files take of the limits.
#[derive(Clone, Copy, Default)]
struct MediaLoad {
    count: u32,
    length: u32,
    pages: u32,
    longest_side: u32,
}

impl MediaLoad {
    fn with(self, kind: MediaKind, length: u32) -> Self {
        let (pages, side) = match kind {
            MediaKind::Image { width, height, .. } => (0, width.max(height)),
            MediaKind::Pdf { pages } => (pages, 0),
            MediaKind::Audio(_) => (0, 0),
        };
        Self {
            count: self.count + 1,
            length: self.length.saturating_add(length),
            pages: self.pages.saturating_add(pages),
            longest_side: self.longest_side.max(side),
        }
    }

    fn is_within(self, limits: &MediaLimits) -> bool {
        let side_limit = if self.count > FEW_FILES {
            limits.image_side_among_many
        } else {
            limits.image_side
        };
        self.count <= limits.total_count
            && self.length <= limits.total_length
            && self.pages <= limits.total_pages
            && self.longest_side <= side_limit
    }
}

/// Lets the files of one request through, in order. A later file never changes the fate of an earlier one,
/// because an API's cache and its checks of a model's reasoning need the start of a conversation to stay.
pub struct MediaAllowance {
    limits: &'static MediaLimits,
    senses: Senses,
    used: MediaLoad,
}

impl MediaAllowance {
    pub fn new(limits: &'static MediaLimits, senses: Option<Senses>) -> Self {
        Self {
            limits,
            senses: senses.unwrap_or(limits.senses),
            used: MediaLoad::default(),
        }
    }

    /// Counts a file that is in the request already.
    pub fn count(&mut self, kind: MediaKind, length: u32) {
        self.used = self.used.with(kind, length);
    }

    pub fn admit(&mut self, kind: MediaKind, length: u32, place: MediaPlace) -> Result<(), Unfit> {
        let is_long_image =
            matches!(kind, MediaKind::Image { .. }) && length > self.limits.image_length;
        let fits_beside = |load: MediaLoad| load.with(kind, length).is_within(self.limits);
        if !self.takes(kind, place) {
            Err(Unfit::Kind)
        } else if is_long_image || !fits_beside(MediaLoad::default()) {
            Err(Unfit::Size)
        } else if !fits_beside(self.used) {
            Err(Unfit::NoRoom)
        } else {
            self.count(kind, length);
            Ok(())
        }
    }

    fn takes(&self, kind: MediaKind, place: MediaPlace) -> bool {
        let (limits, senses) = (self.limits, self.senses);
        let is_in_message = place == MediaPlace::UserMessage;
        match kind {
            MediaKind::Image { image_type, .. } => {
                let is_taken = [ImageType::Png, ImageType::Jpeg, ImageType::Webp]
                    .contains(&image_type)
                    || limits.other_images.contains(&image_type)
                    || is_in_message && limits.other_message_images.contains(&image_type);
                senses.images && is_taken
            }
            MediaKind::Pdf { .. } => senses.documents,
            MediaKind::Audio(audio_type) => {
                senses.audio && is_in_message && limits.audio_types.contains(&audio_type)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn png(height: u32) -> MediaKind {
        MediaKind::Image {
            image_type: ImageType::Png,
            width: 1,
            height,
        }
    }

    fn pdf(pages: u32) -> MediaKind {
        MediaKind::Pdf { pages }
    }

    /// The fate of the last file, once the others have been offered.
    fn last_of(files: &[(MediaKind, u32)]) -> Result<(), Unfit> {
        let mut allowance = MediaAllowance::new(&MediaLimits::COMMON, None);
        let mut fate = Ok(());
        for (kind, length) in files {
            fate = allowance.admit(*kind, *length, MediaPlace::ToolResult);
        }
        fate
    }

    #[test]
    fn each_limit_is_inclusive() {
        for (kind, length, expected) in [
            (png(8000), 5 << 20, Ok(())),
            (png(8001), 1, Err(Unfit::Size)),
            (png(1), (5 << 20) + 1, Err(Unfit::Size)),
            (pdf(100), 18 * MEGABYTE, Ok(())),
            (pdf(101), 1, Err(Unfit::Size)),
            (MediaKind::Audio(AudioType::Wav), 1, Err(Unfit::Kind)),
        ] {
            assert_eq!(last_of(&[(kind, length)]), expected, "{kind:?}");
        }
    }

    #[test]
    fn a_large_image_and_many_files_rule_each_other_out_in_either_order() {
        let mut files = [(png(2000), 1); 21];
        assert_eq!(last_of(&files), Ok(()));
        files[20].0 = png(2001);
        assert_eq!(last_of(&files[1..]), Ok(()));
        assert_eq!(last_of(&files), Err(Unfit::NoRoom));
        files.reverse();
        assert_eq!(last_of(&files), Err(Unfit::NoRoom));
    }

    #[test]
    fn files_share_each_total_and_a_refused_one_uses_none_of_it() {
        let files = [13, 6, 5].map(|megabytes| (pdf(1), megabytes * MEGABYTE));
        assert_eq!(last_of(&files[..2]), Err(Unfit::NoRoom));
        assert_eq!(last_of(&files), Ok(()));
        assert_eq!(last_of(&[(pdf(60), 1), (pdf(41), 1)]), Err(Unfit::NoRoom));
        assert_eq!(last_of(&[(png(1), 1); 100]), Ok(()));
        assert_eq!(last_of(&[(png(1), 1); 101]), Err(Unfit::NoRoom));
    }

    #[test]
    fn the_app_can_rule_a_kind_out() {
        let senses = Senses {
            documents: false,
            ..Senses::ALL
        };
        let mut allowance = MediaAllowance::new(&MediaLimits::COMMON, Some(senses));
        let mut admit = |kind| allowance.admit(kind, 1, MediaPlace::ToolResult);
        assert_eq!(admit(pdf(1)), Err(Unfit::Kind));
        assert_eq!(admit(png(1)), Ok(()));
    }
}
