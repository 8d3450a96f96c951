//! What a file is, and how large a picture, by its first bytes. An API refuses one whose declared type is wrong.
//!
//! The file stays in JS and is read a byte at a time, which is why this is not left to a crate.

/// Gives the byte at an offset, or `None` past the end.
pub type ByteAt<'a> = &'a dyn Fn(u32) -> Option<u8>;

/// A JPEG has a few dozen segments before its size. This ends the search in one made of nothing else.
const MAX_JPEG_SEGMENTS: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImageType {
    Png,
    Jpeg,
    Gif,
    /// Its header is that of any GIF.
    AnimatedGif,
    Webp,
    Heic,
}

impl ImageType {
    pub fn of(file: ByteAt) -> Option<Self> {
        let signatures: [(u32, &[u8], Self); 5] = [
            (0, b"\x89PNG\r\n", Self::Png),
            (0, b"\xFF\xD8\xFF", Self::Jpeg),
            (0, b"GIF8", Self::Gif),
            (8, b"WEBP", Self::Webp),
            (4, b"ftyphei", Self::Heic),
        ];
        let mut found = signatures
            .into_iter()
            .filter(|(offset, bytes, _)| has_bytes(file, *offset, bytes));
        found.next().map(|(_, _, image_type)| image_type)
    }

    pub fn mime_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Gif | Self::AnimatedGif => "image/gif",
            Self::Webp => "image/webp",
            Self::Heic => "image/heic",
        }
    }

    /// Width and height in pixels, if the header has them.
    pub fn size(self, file: ByteAt) -> Option<(u32, u32)> {
        match self {
            Self::Png => big_endian(file, 16, 4).zip(big_endian(file, 20, 4)),
            Self::Gif | Self::AnimatedGif => {
                little_endian(file, 6, 2).zip(little_endian(file, 8, 2))
            }
            Self::Jpeg => jpeg_size(file),
            Self::Webp => webp_size(file),
            Self::Heic => None,
        }
    }
}

pub fn is_pdf(file: ByteAt) -> bool {
    has_bytes(file, 0, b"%PDF-")
}

fn jpeg_size(file: ByteAt) -> Option<(u32, u32)> {
    let mut offset = 2;
    for _ in 0..MAX_JPEG_SEGMENTS {
        offset += match file(offset + 1)? {
            // Padding before a marker.
            0xFF => 1,
            // The start of a frame. Three markers in that range mean something else.
            marker @ 0xC0..=0xCF if ![0xC4, 0xC8, 0xCC].contains(&marker) => {
                return big_endian(file, offset + 7, 2).zip(big_endian(file, offset + 5, 2));
            }
            _ => 2 + big_endian(file, offset + 2, 2)?,
        };
    }
    None
}

fn webp_size(file: ByteAt) -> Option<(u32, u32)> {
    const SIDE_BITS: u32 = 0x3FFF;
    match file(15)? {
        b'X' => Some((
            little_endian(file, 24, 3)? + 1,
            little_endian(file, 27, 3)? + 1,
        )),
        b'L' => {
            let sides = little_endian(file, 21, 4)?;
            Some(((sides & SIDE_BITS) + 1, (sides >> 14 & SIDE_BITS) + 1))
        }
        _ => {
            let sides = little_endian(file, 26, 4)?;
            Some((sides & SIDE_BITS, sides >> 16 & SIDE_BITS))
        }
    }
}

fn has_bytes(file: ByteAt, offset: u32, bytes: &[u8]) -> bool {
    (offset..)
        .zip(bytes)
        .all(|(at, byte)| file(at) == Some(*byte))
}

fn big_endian(file: ByteAt, offset: u32, length: u32) -> Option<u32> {
    (offset..offset + length).try_fold(0, |number, at| Some(number << 8 | u32::from(file(at)?)))
}

fn little_endian(file: ByteAt, offset: u32, length: u32) -> Option<u32> {
    Some(big_endian(file, offset, length)?.swap_bytes() >> (32 - 8 * length))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\x05\0\0\0\x23\x28";
    const JPEG: &[u8] =
        b"\xFF\xD8\xFF\xE1\0\x04\xFF\xC0\xFF\xC4\0\x02\xFF\xFF\xC2\0\x11\x08\x23\x28\x05\0";
    const GIF: &[u8] = b"GIF89a\0\x05\x28\x23";
    const LOSSY: &[u8] = b"RIFF\0\0\0\0WEBPVP8 \0\0\0\0\0\0\0\x9d\x01\x2a\0\x05\x28\x23";
    const LOSSLESS: &[u8] = b"RIFF\0\0\0\0WEBPVP8L\0\0\0\0\x2f\xFF\xC4\xC9\x08";
    const EXTENDED: &[u8] = b"RIFF\0\0\0\0WEBPVP8X\0\0\0\0\0\0\0\0\xFF\x04\0\x27\x23\0";
    const FILES: [(&[u8], ImageType); 6] = [
        (PNG, ImageType::Png),
        (JPEG, ImageType::Jpeg),
        (GIF, ImageType::Gif),
        (LOSSY, ImageType::Webp),
        (LOSSLESS, ImageType::Webp),
        (EXTENDED, ImageType::Webp),
    ];

    fn read(bytes: &[u8]) -> Option<(ImageType, Option<(u32, u32)>)> {
        let file = |offset: u32| bytes.get(offset as usize).copied();
        ImageType::of(&file).map(|image_type| (image_type, image_type.size(&file)))
    }

    #[test]
    fn each_type_gives_its_size() {
        for (bytes, image_type) in FILES {
            assert_eq!(read(bytes), Some((image_type, Some((1280, 9000)))));
        }
    }

    #[test]
    fn other_files_are_no_images() {
        for bytes in [&b""[..], b"<svg/>", b"%PDF-1.7", b"RIFF\0\0\0\0WAVEfmt "] {
            assert_eq!(read(bytes), None);
        }
    }

    #[test]
    fn a_header_that_is_cut_short_has_no_size_whatever_else_is_spoilt() {
        let mut random = fastrand::Rng::with_seed(3);
        for (bytes, _) in FILES {
            assert_eq!(read(&bytes[..bytes.len() - 1]).unwrap().1, None);
            for _ in 0..500 {
                let mut spoilt = bytes[..9].to_vec();
                spoilt[random.usize(..9)] = random.u8(..);
                assert_eq!(read(&spoilt).and_then(|(_, size)| size), None);
            }
        }
    }
}
