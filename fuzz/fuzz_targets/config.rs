//! No text makes the config parser panic, and neither a byte order mark nor CRLF changes what it gives.
#![no_main]

use mcp_wasm_client::config::{Platform, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let platform = Platform {
        variable: &|name| (name == "KEY").then(|| "k".into()),
        hostname: &|url| Some(url.split_once("://")?.1.into()),
    };
    let text = text.replace('\r', "");
    let from_windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    assert_eq!(parse(from_windows, &platform), parse(text, &platform));
});
