//! An authorization code flow, and the check of the URL that the user comes back to.

use super::extras::Extra;
use super::refusal::{Verdict, judge};
use super::session::Binding;
use std::rc::Rc;

/// What must be remembered while the user is away.
pub struct Flow {
    /// The MCP server's URL.
    pub server: String,
    pub binding: Rc<Binding>,
    pub uses_dpop: bool,
    /// A flow that release 0.1.0 began has none, and used that of the settings.
    pub redirect_uri: Option<String>,
    pub state: String,
    pub verifier: String,
    pub expects_iss: bool,
    pub extras: Vec<Extra>,
}

/// The parameters of a callback URL.
#[derive(Default)]
pub struct CallbackParameters {
    pub state: Option<String>,
    pub iss: Option<String>,
    pub code: Option<String>,
    pub error: Option<String>,
    pub description: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum CallbackAnswer<'a> {
    Code(&'a str),
    /// The user said no.
    Denied,
    Failed(Verdict),
    /// This parameter shows that the callback is not for the flow, so nothing else in it is believed.
    Foreign(&'static str),
}

impl CallbackParameters {
    /// Whether the URL is a callback at all, of any flow.
    pub fn is_one(&self) -> bool {
        self.state.is_some() && (self.code.is_some() || self.error.is_some())
    }

    /// The `state`, if this is a callback that could be for a flow of ours.
    pub fn own_state(&self) -> Option<&String> {
        self.state
            .as_ref()
            .filter(|state| self.is_one() && is_state(state))
    }

    /// `iss` is compared as RFC 9207 says: letter for letter.
    pub fn answer_to(&self, flow: &Flow) -> CallbackAnswer<'_> {
        if self.state.as_ref() != Some(&flow.state) {
            return CallbackAnswer::Foreign("state");
        }
        let must_match = self.iss.is_some() || flow.expects_iss;
        if must_match && self.iss.as_ref() != Some(&flow.binding.issuer) {
            return CallbackAnswer::Foreign("iss");
        }
        match (self.error.as_deref(), self.code.as_deref()) {
            (Some("access_denied"), _) => CallbackAnswer::Denied,
            (Some(error), _) => CallbackAnswer::Failed(judge(400, Some(error))),
            (None, Some(code)) if !code.is_empty() => CallbackAnswer::Code(code),
            _ => CallbackAnswer::Failed(Verdict::Unclear),
        }
    }
}

/// Whether this could be a `state` of ours. One from a callback is checked before it names a record.
fn is_state(text: &str) -> bool {
    let is_base64url = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    text.len() == 43 && text.bytes().all(is_base64url)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_answer(query: &str, expects_iss: bool, expected: &CallbackAnswer) {
        let flow = Flow {
            server: String::new(),
            binding: Rc::new(Binding {
                issuer: "https://id.example".into(),
                ..Default::default()
            }),
            uses_dpop: false,
            redirect_uri: None,
            state: "s".into(),
            verifier: String::new(),
            expects_iss,
            extras: Vec::new(),
        };
        let get = |name| {
            query
                .split('&')
                .find_map(|pair| pair.strip_prefix(name))
                .map(String::from)
        };
        let callback = CallbackParameters {
            state: get("state="),
            iss: get("iss="),
            code: get("code="),
            error: get("error="),
            description: None,
        };
        assert_eq!(&callback.answer_to(&flow), expected, "{query}");
    }

    #[test]
    fn iss_is_checked_when_promised_or_present() {
        assert_answer("state=s&code=c", false, &CallbackAnswer::Code("c"));
        assert_answer(
            "state=s&code=c&iss=https://id.example",
            true,
            &CallbackAnswer::Code("c"),
        );
        assert_answer("state=s&code=c", true, &CallbackAnswer::Foreign("iss"));
        assert_answer(
            "state=s&code=c&iss=https://id.example/",
            false,
            &CallbackAnswer::Foreign("iss"),
        );
    }

    #[test]
    fn not_even_an_error_is_believed_of_a_foreign_callback() {
        assert_answer(
            "error=access_denied",
            false,
            &CallbackAnswer::Foreign("state"),
        );
        assert_answer(
            "state=s&error=access_denied&iss=x",
            false,
            &CallbackAnswer::Foreign("iss"),
        );
    }

    #[test]
    fn an_error_outweighs_a_code() {
        assert_answer(
            "state=s&code=c&error=access_denied",
            false,
            &CallbackAnswer::Denied,
        );
        assert_answer(
            "state=s&error=invalid_client",
            false,
            &CallbackAnswer::Failed(Verdict::UnknownClient),
        );
        assert_answer(
            "state=s&code=c&error=server_error",
            false,
            &CallbackAnswer::Failed(Verdict::Outage),
        );
        assert_answer(
            "state=s&code=",
            false,
            &CallbackAnswer::Failed(Verdict::Unclear),
        );
    }

    #[test]
    fn a_state_has_one_shape() {
        assert!(is_state(&"a-_".repeat(15)[..43]));
        assert!(!is_state(&"../".repeat(15)[..43]));
        assert!(!is_state("short"));
    }
}
