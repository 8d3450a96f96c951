//! Whether a refusal is about the request, or about the session or the revision that it was sent in.

use crate::error::Kind;
use crate::protocol::code;
use crate::transport::failure::{Delivery, Symptoms};

pub struct Refusal {
    pub symptoms: Symptoms,
    pub mentions_session: bool,
    pub mentions_version: bool,
    pub has_session: bool,
    /// The server may have given a session id that CORS hid from the page.
    pub may_hide_session: bool,
    /// Nothing has succeeded on this link, so all that is known of the server is from a snapshot.
    pub is_from_snapshot: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    AboutRequest,
    SessionGone,
    ServerMayHaveChanged,
    SessionIdHidden,
}

impl Refusal {
    pub fn meaning(&self) -> Meaning {
        // A tool's own error may come under any status, and may speak of some other session.
        let may_be_a_tools = self.symptoms.kind == Kind::Rpc;
        let is_about_session = self.has_session && self.mentions_session;
        let is_about_version =
            self.mentions_version || self.symptoms.code == Some(code::UNSUPPORTED_VERSION);
        match self.symptoms.status {
            _ if matches!(
                self.symptoms.delivery,
                Delivery::NoCredentials | Delivery::Unknown
            ) =>
            {
                Meaning::AboutRequest
            }
            Some(404 | 410) if self.has_session && (!may_be_a_tools || self.mentions_session) => {
                Meaning::SessionGone
            }
            Some(404 | 410) if self.has_session => Meaning::ServerMayHaveChanged,
            _ if self.symptoms.kind == Kind::Auth => Meaning::AboutRequest,
            Some(400) if is_about_session && !may_be_a_tools => Meaning::SessionGone,
            Some(401) if is_about_session => Meaning::ServerMayHaveChanged,
            // The session was another user's. On a live client that is no reason to take it from them.
            Some(403) if is_about_session && self.is_from_snapshot => Meaning::ServerMayHaveChanged,
            Some(400 | 404..=406 | 410 | 415 | 422) if self.is_from_snapshot => {
                Meaning::ServerMayHaveChanged
            }
            Some(400) if self.mentions_session && !self.has_session && self.may_hide_session => {
                Meaning::SessionIdHidden
            }
            Some(400) if self.mentions_session || is_about_version => Meaning::ServerMayHaveChanged,
            _ => Meaning::AboutRequest,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_session(symptoms: Symptoms) -> Refusal {
        Refusal {
            symptoms,
            mentions_session: false,
            mentions_version: false,
            has_session: true,
            may_hide_session: false,
            is_from_snapshot: false,
        }
    }

    #[test]
    fn a_plain_404_ends_a_session() {
        assert_eq!(
            in_session(Symptoms::http(404)).meaning(),
            Meaning::SessionGone
        );
        assert_eq!(
            in_session(Symptoms::http(400)).meaning(),
            Meaning::AboutRequest
        );
    }

    #[test]
    fn a_json_rpc_error_may_be_a_tools_own() {
        let error = Symptoms::rpc(-32000);
        assert_eq!(
            in_session(error.under(404)).meaning(),
            Meaning::ServerMayHaveChanged
        );
        let about_a_session = |status| Refusal {
            mentions_session: true,
            ..in_session(error.under(status))
        };
        assert_eq!(
            about_a_session(400).meaning(),
            Meaning::ServerMayHaveChanged
        );
        assert_eq!(about_a_session(404).meaning(), Meaning::SessionGone);
        assert_eq!(about_a_session(200).meaning(), Meaning::AboutRequest);
    }

    #[test]
    fn a_session_may_be_refused_as_unauthorized_or_as_another_users() {
        let about_a_session = |kind, status, is_from_snapshot| Refusal {
            mentions_session: true,
            is_from_snapshot,
            ..in_session(Symptoms::of(kind, Delivery::Answered).under(status))
        };
        for (kind, status, is_from_snapshot, meaning) in [
            (Kind::Http, 401, false, Meaning::ServerMayHaveChanged),
            (Kind::Auth, 401, true, Meaning::AboutRequest),
            (Kind::Http, 403, true, Meaning::ServerMayHaveChanged),
            (Kind::Http, 403, false, Meaning::AboutRequest),
        ] {
            let refusal = about_a_session(kind, status, is_from_snapshot);
            assert_eq!(refusal.meaning(), meaning, "{kind:?} {status}");
        }
    }

    #[test]
    fn a_page_that_got_no_session_id_is_told_of_cors() {
        let refusal = Refusal {
            mentions_session: true,
            has_session: false,
            may_hide_session: true,
            ..in_session(Symptoms::http(400))
        };
        assert_eq!(refusal.meaning(), Meaning::SessionIdHidden);
    }

    #[test]
    fn a_snapshot_is_doubted_at_its_first_refusal() {
        let resumed = |status| Refusal {
            has_session: false,
            is_from_snapshot: true,
            ..in_session(Symptoms::http(status))
        };
        assert_eq!(resumed(405).meaning(), Meaning::ServerMayHaveChanged);
        assert_eq!(resumed(401).meaning(), Meaning::AboutRequest);
        assert_eq!(resumed(502).meaning(), Meaning::AboutRequest);
    }
}
