//! Reading the first argument of `connect()`.

use crate::context::ClientContext;
use crate::error::Kind;
use crate::js::{self, Callback, Error, Fields, JsValue, Payload, Result, Slot, array, error};
use crate::transport::{Closing, Injected, Source, Transport};
use std::rc::Rc;

pub fn read_source(context: &Rc<ClientContext>, server: &JsValue) -> Result<Source> {
    let max_bytes = context.options.limits.message_bytes;
    let href = || {
        Fields::of(server, "server")
            .and_then(|url| url.text("href"))
            .ok()
            .flatten()
    };
    if let Some(address) = Payload::of(server).text().or_else(href) {
        Source::url(context, &address)
    } else if let Some(factory) = Callback::new(server.clone()) {
        let factory = context.keep(factory);
        Ok(Source::Factory(Box::new(move || match factory.upgrade() {
            Some(factory) => Box::pin(make_transport(factory.run(array![]), max_bytes)),
            None => Box::pin(async { Err(error!(Closed, "The client is closed.")) }),
        })))
    } else if let Some(transport) = Injected::read(server, max_bytes)? {
        Ok(Source::Transport(Rc::new(transport)))
    } else {
        Err(error!(
            Usage,
            "connect() needs a URL, a Transport, or a function that makes a Transport."
        ))
    }
}

fn make_transport(
    made: js::Settlement,
    max_bytes: f64,
) -> impl Future<Output = Result<Rc<dyn Transport>>> {
    let wanted = Rc::new(Slot::default());
    let waiting = Rc::downgrade(&wanted);
    js::spawn(async move {
        let transport = checked_transport(made.await, max_bytes);
        match (waiting.upgrade(), transport) {
            (Some(wanted), transport) => wanted.fill(transport),
            // A transport that arrives after connecting was given up may already hold a process.
            (None, Ok(transport)) => transport.close(Closing::EndSession).await,
            (None, Err(_)) => {}
        }
    });
    async move { wanted.take().await }
}

fn checked_transport(made: Result<JsValue>, max_bytes: f64) -> Result<Rc<dyn Transport>> {
    // A factory usually fails because it could not connect.
    let made = made.map_err(|thrown: Error| {
        thrown.or_wrap(Kind::Network, "The transport factory failed: {}")
    })?;
    match Injected::read(&made, max_bytes)? {
        Some(transport) => Ok(Rc::new(transport)),
        None => Err(error!(
            Usage,
            "The transport factory must return an object with start(), send() and close()."
        )),
    }
}
