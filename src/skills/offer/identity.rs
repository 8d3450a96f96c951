//! What makes a server the same one. Its own account of itself does not count.

use crate::js::{self, Fields, JsValue, Result, array};

pub struct Identity {
    /// Its name in the host, and its URL or command line.
    pub address: String,
    /// The transport or the client, for a server that the app reaches by itself.
    channel: JsValue,
}

impl Identity {
    /// `config` is a `ServerConfig`.
    pub fn of(name: &String, config: &Fields) -> Result<Self> {
        let parts = array![name];
        for key in ["url", "command", "args", "cwd"] {
            parts.push(&config.value(key)?.unwrap_or_default());
        }
        let channel = config.value("transport")?.or(config.value("client")?);
        Ok(Self {
            address: parts.stringify()?.into(),
            channel: channel.unwrap_or_default(),
        })
    }

    pub fn is(&self, other: &Self) -> bool {
        self.address == other.address && js::same(&self.channel, &other.channel)
    }
}
