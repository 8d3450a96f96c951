//! Any chunking gives the lines that `split` gives.
#![no_main]

use mcp_wasm_client::wire::Lines;
use mcp_wasm_client_fuzz::scan;

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (window_bytes, stream) = input;
    let mut expected: Vec<_> = stream.split(|&byte| byte == b'\n').collect();
    expected.pop();
    let lines: Vec<_> = scan(&mut Lines, stream, window_bytes).into_iter().map(|(_, line)| line).collect();
    assert_eq!(lines, expected);
});
