//! However a stream is cut into chunks, the scanners find the same messages as an independent parser.

use fastrand::Rng;
use mcp_wasm_client::wire::{EventType, Lines, Scanner, Sse, Token};
use sse_core::{SseDecoder, SseEvent};

const CASES: u64 = 5000;

const PARTS: [&str; 24] = [
    "data",
    "data:",
    "data: ",
    "data: {\"a\":1}",
    "event: message",
    "event: endpoint",
    "event:",
    "event: x",
    "id: ",
    "id:7",
    "id",
    "retry: ",
    "12",
    ":",
    " ",
    "\n",
    "\n",
    "\n\n",
    "\r",
    "\r\n",
    "\r\n\r\n",
    "é世🦀",
    "\u{feff}",
    "\0",
];

fn stream(rng: &mut Rng) -> String {
    (0..rng.usize(..150))
        .map(|_| PARTS[rng.usize(..PARTS.len())])
        .collect()
}

/// Feeds `bytes` in chunks of random sizes, and calls `on_message` as each message ends.
fn scan<S: Scanner>(
    scanner: &mut S,
    mut bytes: &[u8],
    rng: &mut Rng,
    mut on_message: impl FnMut(&S, EventType, String),
) {
    let (longest, mut data) = (rng.usize(1..40), Vec::new());
    while !bytes.is_empty() {
        let (window, rest) = bytes.split_at(rng.usize(..=longest).min(bytes.len()));
        let mut at = 0;
        while let Some(token) = scanner.next(window, &mut at) {
            match token {
                Token::Data(range) => data.extend(&window[range]),
                Token::LineFeed => data.push(b'\n'),
                Token::End(kind) => on_message(
                    scanner,
                    kind,
                    String::from_utf8(std::mem::take(&mut data)).unwrap(),
                ),
            }
        }
        bytes = rest;
    }
}

#[test]
fn server_sent_events_match_the_oracle() {
    let mut messages = 0;
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let text = stream(rng);

        let (mut oracle, mut unread) = (SseDecoder::new(), text.as_bytes());
        let (mut expected, mut expected_retry) = (Vec::new(), None);
        while let Some(event) = oracle.next(&mut unread) {
            match event.unwrap() {
                SseEvent::Retry(ms) => expected_retry = Some(ms),
                SseEvent::Message(message) => {
                    let kind = match &*message.event {
                        "message" => EventType::Message,
                        "endpoint" => EventType::Endpoint,
                        _ => EventType::Other,
                    };
                    expected.push((
                        kind,
                        message.data,
                        message
                            .last_event_id
                            .unwrap_or_default()
                            .as_bytes()
                            .to_vec(),
                    ));
                }
            }
        }

        let (mut sse, mut found) = (Sse::default(), Vec::new());
        scan(&mut sse, text.as_bytes(), rng, |sse, kind, data| {
            found.push((kind, data, sse.last_id.clone()))
        });
        assert_eq!(found, expected, "seed {seed}: {text:?}");
        assert_eq!(sse.retry_ms, expected_retry, "seed {seed}: {text:?}");
        messages += found.len();
    }
    assert!(
        messages as u64 > CASES,
        "the streams held only {messages} messages"
    );
}

#[test]
fn lines_match_a_plain_split() {
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let text = stream(rng) + "\n";
        let mut found = Vec::new();
        scan(&mut Lines, text.as_bytes(), rng, |_, _, line| {
            found.push(line)
        });
        assert_eq!(
            found,
            text.split_terminator('\n').collect::<Vec<_>>(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_reconnection_resumes_from_the_last_whole_event() {
    let (mut sse, rng) = (Sse::default(), &mut Rng::with_seed(0));
    scan(
        &mut sse,
        b"retry: 250\nid: 1\n\nid: 2\ndata: {\"half",
        rng,
        |_, _, data| panic!("got {data}"),
    );
    sse.reconnect();
    let mut found = Vec::new();
    scan(&mut sse, b"data: whole\n\n", rng, |_, _, data| {
        found.push(data)
    });
    assert_eq!(
        (found, sse.last_id, sse.retry_ms),
        (vec!["whole".to_owned()], b"1".to_vec(), Some(250))
    );
}
