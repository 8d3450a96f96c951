//! Sizes and digests.

use sha2::{Digest, Sha256};

/// How a file differs from what its skill's entry says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Discrepancy {
    Unlisted,
    Size,
    Digest,
    Frontmatter,
}

/// Takes bytes piece by piece, so that no whole file is in wasm memory.
#[derive(Default)]
pub struct Measure(Sha256);

impl Measure {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// With its length, so that no two lists of fields give the same bytes.
    pub fn add_field(&mut self, field: &str) {
        self.add(&(field.len() as u64).to_le_bytes());
        self.add(field.as_bytes());
    }

    /// As the extension writes it: `sha256:` and 64 hexadecimal digits.
    pub fn digest(self) -> String {
        let digits = self.0.finalize().map(|byte| format!("{byte:02x}"));
        format!("sha256:{}", digits.join(""))
    }
}

pub fn is_digest(text: &str) -> bool {
    let is_hex =
        |digits: &str| digits.len() == 64 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.strip_prefix("sha256:").is_some_and(is_hex)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_is_that_of_the_standard() {
        let mut measure = Measure::default();
        measure.add(b"a");
        measure.add(b"bc");
        assert_eq!(
            measure.digest(),
            "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
        );
    }
}
