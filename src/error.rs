//! The causes of failure that an app can tell apart.

/// The cause of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The server answered with a JSON-RPC error.
    Rpc,
    /// The server was silent for too long.
    Timeout,
    /// The client or its connection was closed.
    Closed,
    /// The server could not be reached, or its reply was cut off.
    Network,
    /// The browser kept the page from the server.
    Cors,
    /// The server answered with an HTTP error.
    Http,
    /// The user must sign in, or signing in failed.
    Auth,
    /// The server broke the protocol.
    Protocol,
    /// A value does not match its schema.
    Validation,
    /// One of the stated limits was passed.
    Limit,
    /// The server or the runtime lacks something that is needed.
    Unsupported,
    /// The app passed a wrong argument, or its callback failed.
    Usage,
    /// The user said no.
    Denied,
    /// A bug in this package.
    Internal,
}

impl Kind {
    pub(crate) const ALL: [Self; 14] = [
        Self::Rpc,
        Self::Timeout,
        Self::Closed,
        Self::Network,
        Self::Cors,
        Self::Http,
        Self::Auth,
        Self::Protocol,
        Self::Validation,
        Self::Limit,
        Self::Unsupported,
        Self::Usage,
        Self::Denied,
        Self::Internal,
    ];

    /// The name that the manual and the npm package use, such as `timeout`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rpc => "rpc",
            Self::Timeout => "timeout",
            Self::Closed => "closed",
            Self::Network => "network",
            Self::Cors => "cors",
            Self::Http => "http",
            Self::Auth => "auth",
            Self::Protocol => "protocol",
            Self::Validation => "validation",
            Self::Limit => "limit",
            Self::Unsupported => "unsupported",
            Self::Usage => "usage",
            Self::Denied => "denied",
            Self::Internal => "internal",
        }
    }
}
