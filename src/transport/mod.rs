//! Moving messages to and from a server.

mod event_source;
mod failure;
mod framer;
pub mod http;
mod inbox;
mod injected;
mod interface;
mod renewal;
mod source;
mod stream_position;
mod websocket;

pub use failure::{Delivery, Effect, Effects, Failure, Outcome, Symptoms};
pub use framer::{Frame, Framer, too_large};
pub use inbox::{Inbox, Receiver};
pub use injected::Injected;
pub use interface::{
    Closing, ConnectionUse, GetStream, Outgoing, Reservation, Sender, SignIn, Transport, Wiring,
};
pub use renewal::renew_credentials;
pub use source::Source;
pub use stream_position::StreamPosition;
