//! Server-sent events, as the HTML standard parses them.

use super::scanner::{EventType, Scanner, Token};

/// Field names and values other than data are kept up to this length. A longer id cannot be sent back.
const LONGEST_FIELD: usize = 4096;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Data,
    Event,
    Id,
    Retry,
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Name,
    /// One space after the colon is not part of the value.
    AfterColon(Field),
    Value(Field),
}

#[derive(Default)]
pub struct Sse {
    state: State,
    /// The field name or value that is being read.
    text: Vec<u8>,
    past_first_line: bool,
    after_carriage_return: bool,
    has_data: bool,
    event_type: EventType,
    /// The id of the event that is being read. It counts only once that event is whole.
    next_id: Option<Vec<u8>>,
    /// The id of the last whole event; empty if there is none to resume from.
    pub last_id: Vec<u8>,
    pub retry_ms: Option<u32>,
}

impl Sse {
    /// Forgets a half-read event, and keeps what is needed to resume.
    pub fn reconnect(&mut self) {
        *self = Self {
            last_id: std::mem::take(&mut self.last_id),
            retry_ms: self.retry_ms,
            ..Self::default()
        };
    }

    fn keep(&mut self, bytes: &[u8]) {
        let room = (LONGEST_FIELD + 1).saturating_sub(self.text.len());
        self.text.extend(bytes.iter().take(room));
    }

    /// `None` if the name is empty.
    fn end_name(&mut self) -> Option<Field> {
        let name = match self.text.strip_prefix(BYTE_ORDER_MARK) {
            Some(name) if !self.past_first_line => name,
            _ => &self.text,
        };
        let field = match name {
            b"" => None,
            b"data" => Some(Field::Data),
            b"event" => Some(Field::Event),
            b"id" => Some(Field::Id),
            b"retry" => Some(Field::Retry),
            _ => Some(Field::Other),
        };
        self.past_first_line = true;
        self.text.clear();
        field
    }

    fn end_value(&mut self, field: Field) {
        let value = self.text.as_slice();
        match field {
            Field::Event => {
                self.event_type = match value {
                    b"" | b"message" => EventType::Message,
                    b"endpoint" => EventType::Endpoint,
                    _ => EventType::Other,
                };
            }
            Field::Id if value.len() > LONGEST_FIELD => self.next_id = Some(Vec::new()),
            Field::Id if value.iter().all(|&byte| byte != 0) => self.next_id = Some(value.to_vec()),
            Field::Retry if !value.is_empty() && value.iter().all(u8::is_ascii_digit) => {
                let append = |ms: u32, digit: &u8| {
                    ms.saturating_mul(10)
                        .saturating_add(u32::from(digit - b'0'))
                };
                self.retry_ms = Some(value.iter().fold(0, append));
            }
            _ => {}
        }
        self.text.clear();
        self.state = State::Name;
    }

    fn end_event(&mut self) -> Option<Token> {
        if let Some(id) = self.next_id.take() {
            self.last_id = id;
        }
        let event_type = std::mem::take(&mut self.event_type);
        std::mem::take(&mut self.has_data).then_some(Token::End(event_type))
    }

    /// Data lines after the first are joined with a line feed.
    fn start_value(&mut self, field: Field) -> Option<Token> {
        (field == Field::Data && std::mem::replace(&mut self.has_data, true))
            .then_some(Token::LineFeed)
    }

    fn end_line(&mut self) -> Option<Token> {
        match self.state {
            State::Name => match self.end_name() {
                None => self.end_event(),
                Some(field) => {
                    self.end_value(field);
                    self.start_value(field)
                }
            },
            State::AfterColon(field) | State::Value(field) => {
                self.end_value(field);
                None
            }
        }
    }
}

impl Scanner for Sse {
    fn next(&mut self, window: &[u8], at: &mut usize) -> Option<Token> {
        loop {
            let start = *at;
            let rest = window.get(start..)?;
            let byte = *rest.first()?;
            let after_carriage_return =
                std::mem::replace(&mut self.after_carriage_return, byte == b'\r');
            *at += 1;
            let token = match (self.state, byte) {
                (_, b'\n') if after_carriage_return => None,
                (_, b'\n' | b'\r') => self.end_line(),
                (State::Name, b':') => {
                    let field = self.end_name().unwrap_or(Field::Other);
                    self.state = State::AfterColon(field);
                    self.start_value(field)
                }
                (State::Name, _) => {
                    self.keep(&[byte]);
                    None
                }
                (State::AfterColon(field), b' ') => {
                    self.state = State::Value(field);
                    None
                }
                (State::AfterColon(field) | State::Value(field), _) => {
                    let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                    *at = start + length;
                    self.state = State::Value(field);
                    if field == Field::Data {
                        return Some(Token::Data(start..*at));
                    }
                    self.keep(rest.get(..length)?);
                    None
                }
            };
            if token.is_some() {
                return token;
            }
        }
    }
}
