//! What may stand in an HTTP header.

/// Whether a value can be sent as it is. Any other goes as `=?base64?...?=`.
pub fn is_plain_value(value: &[u8]) -> bool {
    value.iter().all(|byte| matches!(byte, b' '..=b'~'))
        && value.first() != Some(&b' ')
        && value.last() != Some(&b' ')
        && !(value.starts_with(b"=?base64?") && value.ends_with(b"?="))
}

/// Whether this is a field name: RFC 9110's `token`.
pub fn is_token(name: &[u8]) -> bool {
    !name.is_empty()
        && name
            .iter()
            .all(|byte| byte.is_ascii_graphic() && !br#""(),/:;<=>?@[\]{}"#.contains(byte))
}

/// One character for each byte, which is how `fetch` and `btoa` take bytes.
pub fn byte_string(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| char::from(byte)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unpadded_ascii_is_plain() {
        for value in ["", "us-west1", "two words", "=?base64?", "=?BASE64?x?="] {
            assert!(is_plain_value(value.as_bytes()), "{value:?}");
        }
        for value in [
            "Hello, 世界",
            " left",
            "right ",
            "a\nb",
            "a\tb",
            "\x7f",
            "=?base64?literal?=",
        ] {
            assert!(!is_plain_value(value.as_bytes()), "{value:?}");
        }
    }

    #[test]
    fn tokens_have_no_separators() {
        assert!(is_token(b"Region-1_a.b!#$%&'*+^`|~"));
        for name in ["", "a b", "a:b", "a\r\n", "é", "a\"", "a\\"] {
            assert!(!is_token(name.as_bytes()), "{name:?}");
        }
    }
}
