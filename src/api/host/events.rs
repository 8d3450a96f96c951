//! Listening to a host.

use super::handle::Host;
use super::reports::{AuditEvent, ServerState};
use crate::api::error::Error;
use crate::api::listener::Listener;
use crate::host::events::HostEvent;
use crate::js::Event;

/// Events. A listener that holds a clone of the host keeps it open, until you drop the [`Listener`] or close it.
impl Host {
    /// A server was added, or its status changed.
    pub fn on_status(&self, listener: impl Fn(ServerState) + 'static) -> Listener {
        self.on("status", move |event| {
            if let HostEvent::Status(state) = event {
                listener(ServerState::of(state));
            }
        })
    }

    /// The server of this name was removed.
    pub fn on_removed(&self, listener: impl Fn(&str) + 'static) -> Listener {
        self.on_server("removed", listener)
    }

    /// The tools of the server of this name changed.
    pub fn on_tools_changed(&self, listener: impl Fn(&str) + 'static) -> Listener {
        self.on_server("toolsChanged", listener)
    }

    /// The resources of the server of this name may have changed.
    pub fn on_resources_changed(&self, listener: impl Fn(&str) + 'static) -> Listener {
        self.on_server("resourcesChanged", listener)
    }

    /// The prompts of the server of this name may have changed.
    pub fn on_prompts_changed(&self, listener: impl Fn(&str) + 'static) -> Listener {
        self.on_server("promptsChanged", listener)
    }

    /// A call ended, allowed or not.
    pub fn on_audit(&self, listener: impl Fn(AuditEvent) + 'static) -> Listener {
        self.on("audit", move |event| {
            if let HostEvent::Audit(record) = event {
                listener(AuditEvent::of(record));
            }
        })
    }

    /// Something was tolerated, such as a list or a store that failed. It gets the server's name, if one is concerned.
    pub fn on_warning(&self, listener: impl Fn(Option<&str>, Error) + 'static) -> Listener {
        self.on("warning", move |event| {
            if let HostEvent::Warning { server, error } = event {
                listener(server.as_deref(), Error::from_core(error.clone()));
            }
        })
    }

    fn on_server(&self, name: &str, listener: impl Fn(&str) + 'static) -> Listener {
        self.on(name, move |event| {
            if let HostEvent::Removed { server } | HostEvent::ListChanged { server, .. } = event {
                listener(server);
            }
        })
    }

    fn on(&self, name: &str, listener: impl Fn(&HostEvent) + 'static) -> Listener {
        match HostEvent::NAMES.iter().position(|known| *known == name) {
            Some(kind) => Listener::add(&self.core().context.events.emitter, kind, listener),
            None => Listener::NONE,
        }
    }
}
