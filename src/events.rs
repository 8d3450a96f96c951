//! The events of a client.

use crate::js::{self, Error, Payload};

/// Whether a client can reach its server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// As far as the client knows, it can.
    Connected,
    /// It cannot, and keeps trying.
    Reconnecting,
    /// The client was closed, or its only transport has ended.
    Closed,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Connected => "connected",
            Self::Reconnecting => "reconnecting",
            Self::Closed => "closed",
        }
    }
}

/// A kind of event to listen to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// The tools changed, or may have while the client could not hear.
    ToolsChanged,
    /// The prompts changed, or may have.
    PromptsChanged,
    /// The resources changed, or may have.
    ResourcesChanged,
    /// A subscribed resource changed.
    ResourceUpdated,
    /// A log message from the server.
    Log,
    /// A notification that no other event covers.
    Notification,
    /// The user finished at a URL that they were shown.
    ElicitationComplete,
    /// Every JSON-RPC message, for debugging.
    Message,
    /// The client's [`Status`] changed.
    Status,
    /// Something was tolerated.
    Warning,
    /// The server's revision, name, version, capabilities or instructions are no longer what they were.
    ServerChanged,
}

#[derive(Clone)]
pub enum ClientEvent {
    /// Something that the server said, with its params where it has any.
    Heard(EventKind, Payload),
    Status(Status),
    Warning(Error),
}

impl js::Event for ClientEvent {
    /// In the order of [`EventKind`].
    const NAMES: &'static [&'static str] = &[
        "toolsChanged",
        "promptsChanged",
        "resourcesChanged",
        "resourceUpdated",
        "log",
        "notification",
        "elicitationComplete",
        "message",
        "status",
        "warning",
        "serverChanged",
    ];

    fn kind(&self) -> usize {
        let kind = match self {
            Self::Heard(kind, _) => *kind,
            Self::Status(_) => EventKind::Status,
            Self::Warning(_) => EventKind::Warning,
        };
        kind as usize
    }
}
