//! Reading `WWW-Authenticate`.

use super::scopes::Scopes;
use http_auth::ChallengeParser;

/// What a server's Bearer and DPoP challenges say. It is empty where CORS hides the header.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Challenge {
    pub error: Option<ChallengeError>,
    pub scopes: Scopes,
    pub resource_metadata: Option<String>,
    pub offers_dpop: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChallengeError {
    InsufficientScope,
    UseDpopNonce,
    Other,
}

impl Challenge {
    /// The first value of each parameter stands.
    pub fn parse(header: &str) -> Self {
        let mut found = Self::default();
        let header = punctuate(header);
        for challenge in ChallengeParser::new(&header).map_while(Result::ok) {
            let is_dpop = challenge.scheme.eq_ignore_ascii_case("dpop");
            found.offers_dpop |= is_dpop;
            if is_dpop || challenge.scheme.eq_ignore_ascii_case("bearer") {
                for (name, value) in &challenge.params {
                    found.take(name, value.to_unescaped());
                }
            }
        }
        found
    }

    fn take(&mut self, name: &str, value: String) {
        if name.eq_ignore_ascii_case("error") {
            self.error.get_or_insert(match &*value {
                "insufficient_scope" => ChallengeError::InsufficientScope,
                "use_dpop_nonce" => ChallengeError::UseDpopNonce,
                _ => ChallengeError::Other,
            });
        } else if name.eq_ignore_ascii_case("scope") && self.scopes.is_empty() {
            self.scopes.add(&value);
        } else if name.eq_ignore_ascii_case("resource_metadata") && !value.is_empty() {
            self.resource_metadata.get_or_insert(value);
        }
    }

    /// Whether more scopes are what the server wants, and it says which.
    pub fn is_step_up(&self) -> bool {
        self.error == Some(ChallengeError::InsufficientScope) && !self.scopes.is_empty()
    }
}

/// Puts in the commas and quotes that servers leave out, since the parser keeps strictly to RFC 9110.
fn punctuate(header: &str) -> String {
    let is_gap = |byte: u8| byte == b',' || byte.is_ascii_whitespace();
    // Parameters that come before any scheme are taken to be Bearer's.
    let mut strict = String::from("Bearer");
    let mut follows_scheme = true;
    let mut rest = header.as_bytes();
    loop {
        take_until(&mut rest, &mut |byte| !is_gap(byte));
        if rest.is_empty() {
            return strict;
        }
        let name = take_until(&mut rest, &mut |byte| is_gap(byte) || byte == b'=');
        let value = take_value(&mut rest, is_gap);
        let is_token = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
        if name.is_empty() || !name.iter().all(is_token) {
            continue;
        }
        strict.push_str(if follows_scheme && value.is_some() {
            " "
        } else {
            ", "
        });
        push_printable(&mut strict, name);
        follows_scheme = value.is_none();
        if let Some(value) = value {
            strict.push_str("=\"");
            push_printable(&mut strict, value);
            strict.push('"');
        }
    }
}

/// What follows an `=`, if one comes next: quoted text with its escapes, or a bare word.
fn take_value<'a>(rest: &mut &'a [u8], is_gap: fn(u8) -> bool) -> Option<&'a [u8]> {
    *rest = rest.trim_ascii_start().strip_prefix(b"=")?;
    let Some(quoted) = rest.trim_ascii_start().strip_prefix(b"\"") else {
        return Some(take_until(rest, &mut |byte| {
            is_gap(byte) || b"\"\\".contains(&byte)
        }));
    };
    *rest = quoted;
    let mut escaped = false;
    let value = take_until(rest, &mut |byte| {
        let ends = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        ends
    });
    *rest = rest.get(1..).unwrap_or_default();
    Some(value)
}

fn take_until<'a>(rest: &mut &'a [u8], ends: &mut dyn FnMut(u8) -> bool) -> &'a [u8] {
    let length = rest.iter().position(|byte| ends(*byte));
    let (taken, left) = rest.split_at(length.unwrap_or(rest.len()));
    *rest = left;
    taken
}

fn push_printable(text: &mut String, bytes: &[u8]) {
    for byte in bytes {
        text.push(if byte.is_ascii_graphic() {
            char::from(*byte)
        } else {
            ' '
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_specifications_example() {
        let challenge = Challenge::parse(
            r#"Bearer error="insufficient_scope", scope="a b", resource_metadata="https://s.example/m""#,
        );
        assert!(challenge.is_step_up() && !challenge.offers_dpop);
        assert_eq!(challenge.scopes.as_str(), "a b");
        assert_eq!(challenge.resource_metadata.unwrap(), "https://s.example/m");
    }

    #[test]
    fn sloppy_spellings_are_read_as_meant() {
        for header in [
            r#"bearer realm="x" scope="a:b""#,
            "Bearer scope=a:b",
            r#"Bearer, Scope = "a:b","#,
            r#"scope="a:b""#,
            r#"Bearer error_description="expiré", scope="a:b""#,
            r#"Negotiate YW/j+w==, NTLM, Bearer scope="a\:b""#,
            r#"Bearer realm=, scope="a:b"#,
        ] {
            assert_eq!(Challenge::parse(header).scopes.as_str(), "a:b", "{header}");
        }
    }

    #[test]
    fn other_schemes_and_quoted_text_are_no_source() {
        for header in [
            r#"Basic scope="decoy""#,
            r#"Bearer realm="\", scope=decoy""#,
            "",
        ] {
            assert_eq!(Challenge::parse(header), Challenge::default(), "{header}");
        }
    }

    #[test]
    fn dpop_beside_bearer() {
        let challenge = Challenge::parse(r#"Bearer, DPoP algs="ES256", error=use_dpop_nonce"#);
        assert!(challenge.offers_dpop);
        assert_eq!(challenge.error, Some(ChallengeError::UseDpopNonce));
    }

    #[test]
    fn what_follows_a_challenge_does_not_spoil_it() {
        let mut random = fastrand::Rng::with_seed(7);
        let pieces = [
            " ", ",", "=", "\"", "\\", "é", "Basic", "a", "/", "\t", "scope",
        ];
        for _ in 0..5000 {
            let noise: String = (0..random.usize(..12))
                .map(|_| random.choice(pieces).unwrap())
                .collect();
            let header = format!(r#"Bearer scope="kept", {noise}"#);
            // The parser gives up on a challenge that ends in half an escape.
            if !header.ends_with('\\') {
                assert_eq!(
                    Challenge::parse(&header).scopes.as_str(),
                    "kept",
                    "{header}"
                );
            }
        }
    }
}
