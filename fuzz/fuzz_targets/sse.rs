//! Any chunking gives the events, last id and delay that a plain reading of the HTML standard gives.
#![no_main]

use mcp_wasm_client::wire::{EventType, Sse};
use mcp_wasm_client_fuzz::scan;

/// The scanner keeps no more of an id or a delay than this.
const LONGEST_FIELD: usize = 4096;

#[derive(Debug, Default, PartialEq)]
struct Reading {
    events: Vec<(EventType, Vec<u8>)>,
    last_id: Vec<u8>,
    retry_ms: Option<u32>,
}

fn read_whole(stream: &[u8]) -> Reading {
    // Latin-1 keeps every byte as it is.
    let text: String =
        stream.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(stream).iter().map(|&byte| char::from(byte)).collect();
    let to_bytes = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut reading = Reading::default();
    let (mut data, mut event_type, mut id) = (Vec::new(), EventType::Message, "");
    for line in text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')) {
        let (name, value) = line.split_once(':').unwrap_or((line, ""));
        match (name, value.strip_prefix(' ').unwrap_or(value)) {
            _ if line.is_empty() => {
                reading.last_id = to_bytes(id);
                if !data.is_empty() {
                    reading.events.push((event_type, to_bytes(&data.join("\n"))));
                }
                (data, event_type) = (Vec::new(), EventType::Message);
            }
            ("data", value) => data.push(value),
            ("event", "" | "message") => event_type = EventType::Message,
            ("event", "endpoint") => event_type = EventType::Endpoint,
            ("event", _) => event_type = EventType::Other,
            ("id", value) if !value.contains('\0') => id = value,
            ("retry", value) if !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit()) => {
                reading.retry_ms = Some(value.parse().unwrap_or(u32::MAX));
            }
            _ => {}
        }
    }
    reading
}

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (window_bytes, stream) = input;
    let mut scanner = Sse::default();
    let events = scan(&mut scanner, stream, window_bytes);
    let expected = read_whole(stream);
    if stream.len() <= LONGEST_FIELD {
        assert_eq!(Reading { events, last_id: scanner.last_id, retry_ms: scanner.retry_ms }, expected);
    } else {
        assert_eq!(events, expected.events);
        assert!(scanner.last_id.len() <= LONGEST_FIELD);
    }
});
