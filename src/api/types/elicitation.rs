//! A server's questions to the user.

use super::open::{Object, open_struct};
use crate::api::error::Result;
use serde::Serialize;

open_struct! {
    /// A form for the user to fill in.
    FormRequest {
        /// The fields, as a JSON Schema. They keep the server's order only with `serde_json`'s `preserve_order`.
        requested_schema: Object,
    }
    optional {
        /// What the server asks.
        message: String,
    }
}

/// What the user did with a form.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "action", content = "content", rename_all = "lowercase")]
pub enum FormAnswer {
    /// They sent these values.
    Accept(Object),
    /// They said no.
    Decline,
    /// They dismissed it.
    Cancel,
}

impl FormAnswer {
    /// Accepts with the fields of a struct or a map.
    pub fn accept(values: impl Serialize) -> Result<Self> {
        let fields = serde_json::from_value(serde_json::to_value(values)?)?;
        Ok(Self::Accept(fields))
    }
}

open_struct! {
    /// A page that the server wants the user to visit. Show its address, and open it only if they agree.
    UrlRequest {
        /// It is https, or http on loopback.
        url: String,
        /// The host, with its port, as a browser would resolve it.
        host: String,
        /// Whether the host has non-ASCII letters, which can imitate another site's name.
        punycode: bool,
    }
    optional {
        /// Why the server asks.
        message: String,
        /// In 2025-11-25, the id for [`on_elicitation_complete`](crate::Client::on_elicitation_complete).
        elicitation_id: Option<String>,
    }
}

/// What the user did with a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum UrlAnswer {
    /// They agreed to open it.
    Accept,
    /// They said no.
    Decline,
    /// They dismissed it.
    Cancel,
}
