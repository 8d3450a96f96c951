//! Whether a host could use an address.

use super::output::{Checked, ServerLocation};
use super::platform::Platform;

pub fn check(endpoint: &ServerLocation, platform: &Platform) -> Checked {
    match endpoint {
        ServerLocation::Local { command, .. } if command.is_empty() => {
            Err("its \"command\" is empty.".into())
        }
        ServerLocation::Local { command, .. } if is_web_address(command) => {
            Err("its \"command\" is a URL. Put that under \"url\".".into())
        }
        ServerLocation::Local { .. } => Ok(()),
        ServerLocation::Remote { url, headers } => {
            if !is_web_address(url) || (platform.hostname)(url).is_none() {
                return Err("its URL must be a whole address that starts with https://, http://, wss:// or ws://.".into());
            }
            headers
                .0
                .iter()
                .try_for_each(|(name, value)| check_header(name, value))
        }
    }
}

fn is_web_address(text: &str) -> bool {
    let (scheme, _) = text.split_once(':').unwrap_or_default();
    ["https", "http", "wss", "ws"]
        .iter()
        .any(|web| web.eq_ignore_ascii_case(scheme))
}

fn check_header(name: &str, value: &str) -> Checked {
    let is_in_token = |byte: u8| byte.is_ascii_alphanumeric() || b"_!#$%&'*+.^`|~-".contains(&byte);
    if name.is_empty() || !name.bytes().all(is_in_token) {
        // It may be a whole line, with the key in it.
        return Err("the name of a header has a character that HTTP does not allow.".into());
    }
    match value
        .chars()
        .all(|character| matches!(character, '\t' | ' '..='~' | '\u{A0}'..='\u{FF}'))
    {
        true => Ok(()),
        false => Err(format!(
            "the header \"{name}\" has a character that HTTP does not allow."
        )),
    }
}
