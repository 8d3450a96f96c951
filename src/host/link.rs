//! One attempt to connect to a server, and the life of the client that comes of it.

use super::Host;
use super::catalogue::Catalogue;
use super::lists::{List, ListKind};
use super::server::Server;
use crate::error::Kind;
use crate::js::collections::set_header;
use crate::js::{Error, JsValue, Json, Result, construct, function, global, promise, spawn, wait};
use crate::{array, error, object};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::closure::Closure;

/// The client's default. A shorter `timeout` is meant for calls, and would not let a process start.
const CONNECT_TIMEOUT_MS: f64 = 60_000.0;
const CHANGE_EVENTS: [&str; 3] = ["toolsChanged", "resourcesChanged", "promptsChanged"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Connecting,
    Live,
    Closing,
    Closed,
}

#[derive(Default)]
pub struct Link {
    phase: Cell<Phase>,
    /// Aborts connecting.
    controller: JsValue,
    client: RefCell<JsValue>,
    pub lists: [List; 4],
    pub catalogue: RefCell<Rc<Catalogue>>,
}

impl Link {
    pub fn client(&self) -> JsValue {
        self.client.borrow().clone()
    }

    pub fn is_connecting(&self) -> bool {
        self.phase.get() == Phase::Connecting
    }

    pub fn is_live(&self) -> bool {
        self.phase.get() == Phase::Live
    }

    pub fn has_ended(&self) -> bool {
        !self.is_connecting() && !self.is_live()
    }

    pub fn is_at_rest(&self) -> bool {
        self.is_live() || self.phase.get() == Phase::Closed
    }
}

/// A link with what it belongs to, for the tasks and listeners that serve it.
#[derive(Clone)]
pub struct Linked {
    pub host: Rc<Host>,
    pub server: Rc<Server>,
    pub link: Rc<Link>,
}

impl Host {
    /// Ends the server's link and, unless the server is switched off, starts another.
    pub(super) fn restart(self: &Rc<Self>, server: &Rc<Server>) {
        if server.is_disabled() {
            self.end_link(server);
            // A listener may just have switched it on again.
            if server.is_disabled() {
                self.set_status(server, "disabled", None);
            }
            return;
        }
        let link = Rc::new(Link {
            controller: construct("AbortController", array![]).unwrap_or_default(),
            ..Link::default()
        });
        // All state is settled before any listener runs, since one may call the host again.
        let previous = server.link.replace(Some(link.clone()));
        self.open_links.set(self.open_links.get() + 1);
        spawn(Box::pin(
            Linked {
                host: self.clone(),
                server: server.clone(),
                link: link.clone(),
            }
            .run(previous.clone()),
        ));
        if let Some(previous) = previous {
            self.end(server, &previous);
        }
        if link.is_connecting() {
            self.set_status(server, "connecting", None);
        }
    }

    pub(super) fn end_link(&self, server: &Server) {
        if let Some(link) = server.last_link() {
            self.end(server, &link);
        }
    }

    fn end(&self, server: &Server, link: &Link) {
        if link.has_ended() {
            return;
        }
        let was_live = link.phase.replace(Phase::Closing) == Phase::Live;
        self.changes.notify();
        if !was_live {
            link.controller.ask("abort", array![]);
        } else if !self.closed.get() {
            CHANGE_EVENTS
                .iter()
                .for_each(|event| self.announce(event, server));
        }
    }
}

impl Linked {
    async fn run(self, previous: Option<Rc<Link>>) {
        let Self { host, server, link } = &self;
        // The old process may hold a port or a lock that the new one needs.
        if let Some(previous) = previous {
            host.changes
                .until(|| previous.phase.get() == Phase::Closed)
                .await;
        }
        if link.is_connecting() {
            match self.connect().await {
                Err(error) => self.fail(error),
                Ok(()) if link.is_connecting() => {
                    link.phase.set(Phase::Live);
                    host.set_status(server, "connected", None);
                    CHANGE_EVENTS
                        .iter()
                        .for_each(|event| host.announce(event, server));
                }
                Ok(()) => {}
            }
        }
        host.changes.until(|| link.has_ended()).await;
        let client = link.client.take();
        if client.is_present() {
            drop(wait(client.invoke("close", array![])).await);
        }
        link.phase.set(Phase::Closed);
        host.open_links.set(host.open_links.get() - 1);
        host.changes.notify();
    }

    fn fail(&self, error: Error) {
        if !self.link.has_ended() {
            self.host.set_failed(
                &self.server,
                &error.or_wrap(Kind::Usage, "The server could not be started: {}"),
            );
            self.host.end(&self.server, &self.link);
        }
    }

    async fn connect(&self) -> Result<()> {
        // The options come first: making them can fail, and must not leave a transport behind.
        let options = self.client_options()?;
        let client = wait(
            self.host
                .library
                .invoke("connect", array![self.target()?, options]),
        )
        .await?;
        self.link.client.replace(client.clone());
        if self.link.has_ended() {
            return Ok(());
        }
        self.listen(&client, "warning", |this, error| {
            this.host.warn(&this.server.name, &Error::from(error))
        });
        self.listen(&client, "status", Self::follow_status);
        self.listen(&client, "toolsChanged", |this, _| {
            this.changed(ListKind::Tools)
        });
        self.listen(&client, "promptsChanged", |this, _| {
            this.changed(ListKind::Prompts)
        });
        self.listen(&client, "resourcesChanged", |this, _| {
            this.changed(ListKind::Resources)
        });
        self.first_listing(&options.get("signal")).await
    }

    fn listen(&self, client: &JsValue, event: &'static str, listener: fn(&Self, JsValue)) {
        let this = self.clone();
        let listener = function(move |value| {
            if !this.link.has_ended() {
                listener(&this, value);
            }
        });
        client.ask("on", array![event, listener]);
    }

    fn follow_status(&self, status: JsValue) {
        if status.is("closed") {
            // A call on a closed client fails with the reason why it closed.
            let (this, cause) = (
                self.clone(),
                wait(self.link.client().invoke("ping", array![])),
            );
            spawn(Box::pin(async move {
                this.fail(
                    cause
                        .await
                        .err()
                        .unwrap_or_else(|| error!(Closed, "The connection closed.")),
                )
            }));
        } else if self.link.is_live() {
            self.host.set_status(
                &self.server,
                if status.is("connected") {
                    "connected"
                } else {
                    "reconnecting"
                },
                None,
            );
        }
    }

    fn target(&self) -> Result {
        let (config, stdio) = (self.server.config(), self.host.options.get("stdio"));
        let direct = config.get("transport").or(&config.get("url"));
        if direct.is_present() {
            Ok(direct)
        } else if !config.has("command") {
            Err(error!(
                Usage,
                "The config of \"{}\" needs a url, a command or a transport.", self.server.name
            ))
        } else if stdio.is_function() {
            let process = object! {};
            for key in ["command", "args", "env", "cwd"]
                .into_iter()
                .filter(|key| config.has(key))
            {
                process.set(key, &config.get(key));
            }
            stdio.call(array![process])
        } else {
            Err(error!(
                Unsupported,
                "\"{}\" is a local command, which was not started. In Node, give createHost() the stdio of mcp-wasm-client/node; a browser needs a URL.",
                self.server.name
            ))
        }
    }

    fn client_options(&self) -> Result {
        let (config, given) = (self.server.config(), self.host.options.get("clientOptions"));
        let given = if given.is_function() {
            given.call(array![self.server.name])?
        } else {
            given
        };
        let mut signal = self.link.controller.get("signal");
        if given.has("signal") {
            signal =
                global("AbortSignal").invoke("any", array![array![signal, given.get("signal")]])?;
        }
        let options = given.merged(&object! { "signal" => signal });
        if let Some(timeout) = config
            .get("timeout")
            .number()
            .filter(|timeout| *timeout > CONNECT_TIMEOUT_MS)
        {
            options.set("timeout", &timeout);
        }
        if config.has("headers") {
            options.set(
                "headers",
                &with_headers(given.get("headers"), config.get("headers")),
            );
        }
        Ok(options)
    }
}

/// The app's `headers` option, a record or a function, with a server's own on top.
fn with_headers(shared: JsValue, own: JsValue) -> JsValue {
    if !shared.is_function() {
        let headers = shared.merged(&JsValue::UNDEFINED);
        own.keys()
            .for_each(|name| set_header(&headers, &name, &own.get_key(&name)));
        return headers;
    }
    let headers = Closure::<dyn Fn() -> JsValue>::new(move || {
        let (shared, own) = (wait(shared.call(array![])), own.clone());
        promise(Box::pin(
            async move { Ok(with_headers(shared.await?, own)) },
        ))
    });
    headers.into_js_value()
}
