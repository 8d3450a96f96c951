//! Finds which call a message answers when it is too large to parse, so that only that call fails.

/// Reads the top level of a JSON object as it streams past.
#[derive(Default)]
pub struct ResponseId {
    depth: u32,
    in_string: bool,
    escaped: bool,
    in_value: bool,
    /// The last eight bytes of the current top-level key.
    key: u64,
    digits: Option<u32>,
    id: Option<u32>,
    is_response: bool,
}

const ID: u64 = u64::from_be_bytes(*b"\0\0\0\0\0\0id");
const RESULT: u64 = u64::from_be_bytes(*b"\0\0result");
const ERROR: u64 = u64::from_be_bytes(*b"\0\0\0error");

impl ResponseId {
    /// The id, once the message is known to be a response.
    pub fn found(&self) -> Option<u32> {
        self.id.filter(|_| self.is_response)
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.depth == 1 && self.in_value && self.key == ID && byte.is_ascii_digit() {
                let tens = self.digits.unwrap_or(0).saturating_mul(10);
                self.digits = Some(tens.saturating_add(u32::from(byte - b'0')));
            }
            if self.in_string {
                self.string_byte(byte);
            } else {
                self.structural_byte(byte);
            }
        }
    }

    fn string_byte(&mut self, byte: u8) {
        let escaped = std::mem::take(&mut self.escaped);
        match byte {
            b'"' if !escaped => self.in_string = false,
            b'\\' if !escaped => self.escaped = true,
            _ if !self.in_value => self.key = self.key << 8 | u64::from(byte),
            _ => {}
        }
    }

    fn structural_byte(&mut self, byte: u8) {
        match byte {
            b'"' => self.in_string = true,
            b'{' | b'[' => self.depth = self.depth.saturating_add(1),
            b':' if self.depth == 1 => {
                self.in_value = true;
                self.is_response |= matches!(self.key, RESULT | ERROR);
            }
            b',' | b'}' if self.depth == 1 => {
                self.id = self.digits.take().or(self.id);
                (self.in_value, self.key) = (false, 0);
            }
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id_of(json: &str) -> Option<u32> {
        let mut finder = ResponseId::default();
        json.as_bytes()
            .chunks(3)
            .for_each(|chunk| finder.feed(chunk));
        finder.found()
    }

    #[test]
    fn finds_the_id_at_either_end() {
        assert_eq!(
            id_of(r#"{"jsonrpc":"2.0","id":12,"result":{"text":"unfinis"#),
            Some(12)
        );
        assert_eq!(
            id_of(r#"{"result":{"id":1,"a":["\"},\"id\":2\\"]}, "id" : "34"}"#),
            Some(34)
        );
        assert_eq!(id_of(r#"{"error":{"code":1},"id":5}"#), Some(5));
    }

    #[test]
    fn a_request_or_an_unfinished_id_is_no_answer() {
        assert_eq!(
            id_of(r#"{"id":1,"method":"result","params":{"result":1}}"#),
            None
        );
        assert_eq!(id_of(r#"{"result":{},"id":1"#), None);
        assert_eq!(id_of(r#"{"result":{},"uuid":1}"#), None);
    }
}
