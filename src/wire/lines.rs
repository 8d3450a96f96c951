//! One message per line, as on stdio.

use super::scanner::{EventType, Scanner, Token};

/// A carriage return before the line feed is left in: to JSON it is white space.
pub struct Lines;

impl Scanner for Lines {
    fn next(&mut self, window: &[u8], at: &mut usize) -> Option<Token> {
        let start = *at;
        let rest = window.get(start..)?;
        if *rest.first()? == b'\n' {
            *at += 1;
            return Some(Token::End(EventType::Message));
        }
        *at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        Some(Token::Data(start..*at))
    }
}
