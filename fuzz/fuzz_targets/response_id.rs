//! Any chunking finds the same id, and in a JSON object it is the one that `serde_json` finds.
#![no_main]

use mcp_wasm_client::wire::ResponseId;
use serde_json::Value;

fn find(message: &[u8], window_bytes: usize) -> Option<u32> {
    let mut finder = ResponseId::default();
    message.chunks(window_bytes).for_each(|window| finder.feed(window));
    finder.found()
}

/// An id that the client could have sent, which a server may have turned into a string.
fn own_id(id: &Value) -> Option<u32> {
    let text = id.as_str().map_or_else(|| id.to_string(), String::from);
    text.parse().ok().filter(|id: &u32| id.to_string() == text)
}

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (window_bytes, bytes) = input;
    assert_eq!(find(bytes, usize::from(window_bytes) + 1), find(bytes, usize::MAX));

    let Ok(Value::Object(message)) = serde_json::from_slice(bytes) else { return };
    // Written out again, the message has no repeated keys and no needless escapes.
    let found = find(&serde_json::to_vec(&message).unwrap(), usize::MAX);
    let is_response = message.contains_key("result") || message.contains_key("error");
    match message.get("id") {
        Some(id) if is_response && own_id(id).is_some() => assert_eq!(found, own_id(id)),
        Some(_) if is_response => {}
        _ => assert_eq!(found, None),
    }
});
