//! What a redirect leaves in this tab's `sessionStorage` for the next page. Each record can be taken once.

use super::records;
use super::views::{FailureRecord, TabRecord};
use crate::auth::platform::page;
use crate::auth::rules::callback::Flow;
use crate::error::Kind;
use crate::js::{Error, JsString, Payload, Result, error, object, text};
use std::rc::Rc;

/// From the page that leaves to the callback page. It is named by the flow's `state`.
pub struct Departure {
    pub flow: Rc<Flow>,
    /// The name of the session that the flow is for.
    pub session: JsString,
    pub return_to: JsString,
    /// The app's options as JSON, if the callback page can act for the app with those alone.
    pub options: Option<Payload>,
}

impl Departure {
    pub fn put(&self) -> Result<()> {
        let record = object! {
            "flow" => records::write_flow(&self.flow),
            "session" => self.session,
            "returnTo" => self.return_to,
            "options" => self.options,
        };
        put(&self.flow.state.as_str().into(), &record)
    }

    pub fn take(state: &JsString) -> Result<Option<Self>> {
        let record = TabRecord(&take(state)?);
        let flow = records::read_flow(&record.flow());
        Ok(flow.map(|flow| Self {
            flow,
            session: text!("{}", record.session()),
            return_to: text!("{}", record.return_to()),
            options: record.options().present(),
        }))
    }
}

/// From the callback page to the page that left. It is named by the session.
pub enum Arrival {
    /// The app must trade the code in this callback URL.
    Unfinished(Rc<Flow>, JsString),
    Finished(Result<()>),
}

impl Arrival {
    pub fn put(&self, session: &JsString) -> Result<()> {
        let record = match self {
            Self::Unfinished(flow, url) => {
                object! { "flow" => records::write_flow(flow), "callback" => url }
            }
            Self::Finished(Ok(())) => object! {},
            Self::Finished(Err(error)) => {
                let failure =
                    object! { "denied" => error.is(Kind::Denied), "message" => error.message() };
                object! { "failure" => failure }
            }
        };
        put(session, &record)
    }

    pub fn take(session: &JsString) -> Result<Option<Self>> {
        Ok(take(session)?
            .present()
            .map(|record| Self::read(TabRecord(&record))))
    }

    fn read(record: TabRecord) -> Self {
        if let Some(flow) = records::read_flow(&record.flow()) {
            return Self::Unfinished(flow, text!("{}", record.callback()));
        }
        let failure = FailureRecord(&record.failure());
        let kind = if failure.denied() {
            Kind::Denied
        } else {
            Kind::Auth
        };
        Self::Finished(match failure.message() {
            Some(message) => Err(Error::with_message(kind, message)),
            None => Ok(()),
        })
    }
}

fn key(name: &JsString) -> JsString {
    text!("mcp-wasm-client {}", name)
}

fn put(name: &JsString, record: &Payload) -> Result<()> {
    page::keep_in_tab(&key(name), &records::encode(record)?).map_err(|_| {
        error!(
            Unsupported,
            "Redirect mode needs sessionStorage, which is blocked here. Use mode: \"popup\"."
        )
    })
}

/// Where storage is blocked, none was put.
fn take(name: &JsString) -> Result<Payload> {
    records::decode(page::take_from_tab(&key(name)).unwrap_or_default())
}
