//! What is let into a header is what the `http` crate lets in, and arrives as it was sent.
#![no_main]

use http::{HeaderName, HeaderValue};
use mcp_wasm_client::wire::header::{byte_string, is_plain_value, is_token};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(is_token(bytes), HeaderName::from_bytes(bytes).is_ok());
    if is_plain_value(bytes) {
        let value = HeaderValue::from_bytes(bytes).unwrap();
        let text = value.to_str().unwrap();
        assert_eq!(text.trim(), text);
        assert_eq!(text.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")), None);
    }
    assert!(byte_string(bytes).chars().map(u32::from).eq(bytes.iter().map(|&byte| u32::from(byte))));
});
