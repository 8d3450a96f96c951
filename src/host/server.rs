//! What the host knows about a server whether or not it is connected.

use super::Host;
use super::link::Link;
use crate::error::Kind;
use crate::js::collections::as_list;
use crate::js::strings::Strings;
use crate::js::{Error, JsValue, Json, Result};
use crate::{array, object};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Server {
    pub(super) id: u32,
    pub(super) name: JsValue,
    pub(super) prefix: JsValue,
    /// A `ServerState`. It is replaced, never changed, since the app holds on to it.
    state: RefCell<JsValue>,
    /// The latest, which may have ended.
    pub(super) link: RefCell<Option<Rc<Link>>>,
    /// By tool name, the definition that the user said "always" to.
    pub(super) approved: JsValue,
}

impl Server {
    pub(super) fn new(id: u32, name: &JsValue, prefix: JsValue, config: &JsValue) -> Self {
        let state = object! { "name" => name, "config" => config.merged(&JsValue::UNDEFINED) };
        Self {
            id,
            name: name.clone(),
            prefix,
            state: state.into(),
            link: None.into(),
            approved: object! {},
        }
    }

    pub(super) fn state(&self) -> JsValue {
        self.state.borrow().clone()
    }

    pub(super) fn config(&self) -> JsValue {
        self.state().get("config")
    }

    pub(super) fn is_disabled(&self) -> bool {
        self.config().get("disabled").is_truthy()
    }

    pub(super) fn is_connecting(&self) -> bool {
        self.last_link().is_some_and(|link| link.is_connecting())
    }

    pub(super) fn last_link(&self) -> Option<Rc<Link>> {
        self.link.borrow().clone()
    }

    pub(super) fn live_link(&self) -> Option<Rc<Link>> {
        self.last_link().filter(|link| link.is_live())
    }

    pub(super) fn client(&self) -> JsValue {
        self.live_link()
            .map(|link| link.client())
            .unwrap_or_default()
    }

    pub(super) fn filter(&self) -> Filter {
        let (config, names) = (self.config(), |list: JsValue| {
            list.is_present().then(|| Names::new(&list))
        });
        Filter {
            include: names(config.get("includeTools")),
            exclude: names(config.get("excludeTools")),
        }
    }
}

/// `includeTools` and `excludeTools`. A tool's own name counts for more than a pattern, and exclusion wins a tie.
pub struct Filter {
    include: Option<Names>,
    exclude: Option<Names>,
}

struct Names {
    exact: JsValue,
    patterns: JsValue,
}

#[derive(PartialEq, PartialOrd)]
enum Mention {
    None,
    Pattern,
    Exact,
}

impl Names {
    fn new(list: &JsValue) -> Self {
        let (exact, patterns) = (object! {}, array![]);
        for name in as_list(list).items() {
            exact.set_key(&name, &JsValue::TRUE);
            if name.includes(&"*") {
                patterns.push(&name);
            }
        }
        Self { exact, patterns }
    }

    fn mention(&self, tool: &JsValue) -> Mention {
        if self.exact.get_key(tool).is_true() {
            Mention::Exact
        } else if self.patterns.items().any(|pattern| tool.fits(&pattern)) {
            Mention::Pattern
        } else {
            Mention::None
        }
    }
}

impl Filter {
    pub fn allows(&self, tool: &JsValue) -> bool {
        let included = self
            .include
            .as_ref()
            .map_or(Mention::Pattern, |names| names.mention(tool));
        included
            > self
                .exclude
                .as_ref()
                .map_or(Mention::None, |names| names.mention(tool))
    }
}

impl Host {
    pub fn set_tool_enabled(&self, server: &JsValue, tool: &JsValue, enabled: bool) -> Result<()> {
        let server = self.server(server)?;
        let (config, excluded) = (server.config(), array![]);
        as_list(&config.get("excludeTools"))
            .items()
            .filter(|name| !name.same(tool))
            .for_each(|name| excluded.push(&name));
        if !enabled {
            excluded.push(tool);
        }
        self.configure(&server, &object! { "excludeTools" => excluded });
        if enabled && !server.filter().allows(tool) {
            let included = as_list(&config.get("includeTools").or(&"*"));
            included.push(tool);
            self.configure(&server, &object! { "includeTools" => included });
        }
        self.events.emit("status", &server.state());
        self.announce("toolsChanged", &server);
        Ok(())
    }

    pub(super) fn configure(&self, server: &Server, changes: &JsValue) {
        server.state.replace(
            server
                .state()
                .merged(&object! { "config" => server.config().merged(changes) }),
        );
        self.snapshot.take();
        self.changes.notify();
    }

    pub(super) fn set_status(&self, server: &Server, status: &'static str, error: Option<&Error>) {
        let error = error.map(|error| error.old()).unwrap_or_default();
        let state = object! { "name" => server.name, "status" => status, "error" => error, "config" => server.config() };
        server.state.replace(state.clone());
        self.snapshot.take();
        self.changes.notify();
        self.events.emit("status", &state);
    }

    pub(super) fn set_failed(&self, server: &Server, error: &Error) {
        self.set_status(
            server,
            if error.is(Kind::Auth) {
                "needs-auth"
            } else {
                "failed"
            },
            Some(error),
        );
    }

    pub(super) fn announce(&self, event: &'static str, server: &Server) {
        self.events
            .emit(event, &object! { "server" => server.name });
    }
}
