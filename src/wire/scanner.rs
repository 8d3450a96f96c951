//! What a scanner finds in a window of bytes.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EventType {
    #[default]
    Message,
    /// Where a 2024-11-05 server wants its POSTs.
    Endpoint,
    Other,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Token {
    /// These bytes of the window belong to the current message.
    Data(Range<usize>),
    /// So does a line feed that is not in the window.
    LineFeed,
    /// The current message is complete.
    End(EventType),
}

pub trait Scanner {
    /// The next token at or after `*at`, which it advances. `None` once the window is used up.
    fn next(&mut self, window: &[u8], at: &mut usize) -> Option<Token>;
}
