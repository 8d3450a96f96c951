//! What the targets share.

use mcp_wasm_client::wire::{EventType, Scanner, Token};

/// The messages in `stream`, read `window_bytes` at a time.
pub fn scan(scanner: &mut dyn Scanner, stream: &[u8], window_bytes: u8) -> Vec<(EventType, Vec<u8>)> {
    let (mut messages, mut data) = (Vec::new(), Vec::new());
    for window in stream.chunks(usize::from(window_bytes) + 1) {
        let mut at = 0;
        while let Some(token) = scanner.next(window, &mut at) {
            match token {
                Token::Data(range) => data.extend(&window[range]),
                Token::LineFeed => data.push(b'\n'),
                Token::End(event_type) => messages.push((event_type, std::mem::take(&mut data))),
            }
        }
        assert_eq!(at, window.len(), "part of the window was not read");
    }
    messages
}
