//! A transport of the app's own.

use super::error::{Error, Result};
use super::task::run_to_end;
use crate::deadline::Deadline;
use crate::error::Kind;
use crate::js::{self, Boxed, error};
use crate::transport::{self, Closing, Delivery, Outcome, Outgoing, Wiring};
use std::fmt::Display;
use std::rc::Rc;

/// A channel that carries JSON-RPC messages both ways, such as a worker, a data channel or a desktop shell's IPC.
///
/// The client does the rest: negotiation, ids, timeouts and cancellation. Implement the methods as `async fn`s.
/// An [`Error::other`] from one of them reaches the caller as [`Network`](Kind::Network).
pub trait Transport: 'static {
    /// Opens the channel. It is called once, before anything is sent.
    fn start(&self, inbox: Inbox) -> impl Future<Output = Result<()>>;

    /// Sends one message, which is JSON without line breaks.
    ///
    /// Sends begin in order, and may overlap. Each runs to its end, even if its call is cancelled.
    fn send(&self, message: String) -> impl Future<Output = Result<()>>;

    /// Releases the channel. It is also called if `start` failed or was given up.
    fn close(&self) -> impl Future<Output = ()>;
}

/// Where a [`Transport`] puts what arrives. It does nothing once the client has gone.
#[derive(Clone)]
pub struct Inbox(transport::Inbox);

impl Inbox {
    /// Hands over one whole message. Text that is not JSON-RPC becomes a [warning](crate::Client::on_warning).
    pub fn deliver(&self, message: &str) {
        self.0.deliver_text(&message.into(), None);
    }

    /// Says that the channel has ended. Pending calls fail with [`Closed`](Kind::Closed) and this reason.
    pub fn close(&self, reason: impl Display) {
        let error = error!(Closed, "The connection closed: {}", reason.to_string());
        self.0.closed(error);
    }
}

pub fn adapt(transport: impl Transport) -> Rc<dyn transport::Transport> {
    Rc::new(Adapter(Rc::new(transport)))
}

struct Adapter<T>(Rc<T>);

impl<T: Transport> transport::Transport for Adapter<T> {
    fn wiring(&self) -> Wiring {
        Wiring::Channel
    }

    fn start<'a>(
        self: Rc<Self>,
        inbox: transport::Inbox,
        _: &'a Deadline,
    ) -> Boxed<'a, Outcome<()>> {
        Box::pin(async move {
            let started = self.0.start(Inbox(inbox)).await;
            Ok(started.map_err(|error| failure("start", error))?)
        })
    }

    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>> {
        Box::pin(async move {
            let message = outgoing.text()?.into();
            let transport = self.0.clone();
            // In a task of its own, so that a cancelled call cannot leave half a message in the channel.
            let outcome = run_to_end(async move { transport.send(message).await }).await;
            outcome.map_err(|error| Delivery::Unknown.with(failure("send", error)))
        })
    }

    fn close(&self, _: Closing) -> Boxed<'_, ()> {
        Box::pin(self.0.close())
    }
}

fn failure(step: &'static str, error: Error) -> js::Error {
    let cause = error.into_core();
    if !cause.is(Kind::Usage) {
        return cause;
    }
    let template = "The transport could not {}: {}";
    error!(Network, template, step, cause.message()).with_cause(&cause)
}
