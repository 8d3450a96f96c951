//! Keeping each server's lists current, without letting a slow one hold up the rest.

use super::catalogue::Catalogue;
use super::link::Linked;
use super::{DEFAULT_PATIENCE_MS, Host, PATIENCE_WHILE_NONE_READY};
use crate::error::Kind;
use crate::js::collections::equal;
use crate::js::{JsValue, Json, Result, now, spawn, wait, within};
use crate::{array, object};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How long a list is believed, unless its `ttlMs` is longer. Even a server that announces changes may be unheard.
const LIFETIME_MS: f64 = 30_000.0;
const ANNOUNCED_LIFETIME_MS: f64 = 300_000.0;
const RETRY_MS: f64 = 5000.0;
/// So many listings may follow each other at once. After that each waits longer, up to [`RETRY_MS`].
const FREE_LISTINGS: f64 = 8.0;
const BACKOFF_STEP_MS: f64 = 50.0;
const CALM_MS: f64 = 1000.0;
const METHOD_NOT_FOUND: i32 = -32601;

#[derive(Clone, Copy, PartialEq)]
pub enum ListKind {
    Tools,
    Resources,
    Templates,
    Prompts,
}

struct Names {
    capability: &'static str,
    method: &'static str,
    field: &'static str,
    event: &'static str,
}

impl ListKind {
    fn names(self) -> Names {
        let (capability, method, field, event) = match self {
            Self::Tools => ("tools", "listTools", "tools", "toolsChanged"),
            Self::Resources => (
                "resources",
                "listResources",
                "resources",
                "resourcesChanged",
            ),
            Self::Templates => (
                "resources",
                "listResourceTemplates",
                "resourceTemplates",
                "resourcesChanged",
            ),
            Self::Prompts => ("prompts", "listPrompts", "prompts", "promptsChanged"),
        };
        Names {
            capability,
            method,
            field,
            event,
        }
    }
}

#[derive(Default)]
pub struct List {
    items: RefCell<JsValue>,
    expires: Cell<f64>,
    /// When the listing that is under way began.
    loading_since: Cell<Option<f64>>,
    /// The changes that were announced, and how many of them `items` reflects.
    announced: Cell<u32>,
    seen: Cell<u32>,
    last_loaded: Cell<f64>,
    streak: Cell<f64>,
}

impl List {
    fn items(&self) -> JsValue {
        self.items.borrow().clone()
    }

    /// False while the server is known to have something newer.
    pub fn is_current(&self) -> bool {
        self.seen.get() == self.announced.get()
    }
}

impl Linked {
    pub fn list(&self, kind: ListKind) -> &List {
        &self.link.lists[kind as usize]
    }

    pub async fn first_listing(&self, signal: &JsValue) -> Result<()> {
        let list = self.list(ListKind::Tools);
        list.loading_since.set(Some(now()));
        self.load(ListKind::Tools, signal).await?;
        list.loading_since.set(None);
        self.refresh(ListKind::Tools);
        Ok(())
    }

    /// Tools are listed again at once. The other lists wait until they are wanted.
    pub fn changed(&self, kind: ListKind) {
        let kinds: &[_] = if kind == ListKind::Resources {
            &[kind, ListKind::Templates]
        } else {
            &[kind]
        };
        for list in kinds.iter().map(|kind| self.list(*kind)) {
            list.announced.set(list.announced.get().wrapping_add(1));
            list.expires.set(0.0);
        }
        if kind == ListKind::Tools {
            self.refresh(kind)
        } else {
            self.host.announce(kind.names().event, &self.server)
        }
    }

    fn refresh(&self, kind: ListKind) {
        let list = self.list(kind);
        if list.loading_since.get().is_none() && list.expires.get() <= now() {
            list.loading_since.set(Some(now()));
            spawn(Box::pin(self.clone().reload(kind)));
        }
    }

    async fn reload(self, kind: ListKind) {
        let (Self { host, server, link }, list) = (&self, self.list(kind));
        let (started, before) = (now(), list.items());
        while list.expires.get() <= now() && !link.has_ended() {
            // A server that announces a change whenever it is listed must not spin the page.
            list.streak
                .set(if now() - list.last_loaded.get() < CALM_MS {
                    list.streak.get() + 1.0
                } else {
                    0.0
                });
            let pause = ((list.streak.get() - FREE_LISTINGS) * BACKOFF_STEP_MS).min(RETRY_MS);
            within(pause, host.changes.until(|| link.has_ended())).await;
            let outcome = self.load(kind, &JsValue::UNDEFINED).await;
            list.last_loaded.set(now());
            if let (Err(error), true) = (outcome, link.is_live()) {
                list.expires.set(now() + RETRY_MS);
                host.warn(&server.name, &error);
            }
        }
        list.loading_since.set(None);
        host.changes.notify();
        // Whoever asked for another list has it now, unless it came too late for them.
        let is_news = kind == ListKind::Tools || now() - started >= DEFAULT_PATIENCE_MS;
        if is_news && link.is_live() && !equal(&before, &list.items()) {
            host.announce(kind.names().event, server);
        }
    }

    async fn load(&self, kind: ListKind, signal: &JsValue) -> Result<()> {
        let (list, names, client) = (self.list(kind), kind.names(), self.link.client());
        let (capability, announced) = (
            client.get("capabilities").get(names.capability),
            list.announced.get(),
        );
        let mut result = JsValue::UNDEFINED;
        if capability.is_present() {
            match wait(client.invoke(
                names.method,
                array![JsValue::UNDEFINED, object! { "signal" => signal }],
            ))
            .await
            {
                Ok(listed) => result = listed,
                // Many servers with resources have no handler for templates.
                Err(error) if error.has_code(METHOD_NOT_FOUND) || error.is(Kind::Unsupported) => {}
                Err(error) => return Err(error),
            }
        }
        let items = result.get(names.field);
        if kind == ListKind::Tools {
            self.link
                .catalogue
                .replace(Rc::new(Catalogue::new(&self.server, &items)));
            self.server.drop_outdated_approvals(&self.catalogue());
        }
        list.items.replace(items);
        list.seen.set(announced);
        if list.is_current() {
            let lifetime = if capability.get("listChanged").is_true() {
                ANNOUNCED_LIFETIME_MS
            } else {
                LIFETIME_MS
            };
            list.expires
                .set(now() + result.get("ttlMs").number().unwrap_or(0.0).max(lifetime));
        }
        Ok(())
    }
}

/// Brings one list of these servers up to date. A listing is waited for only while it is young.
pub async fn refresh_all(links: &[Linked], kind: ListKind) {
    links.iter().for_each(|linked| linked.refresh(kind));
    for linked in links {
        let list = linked.list(kind);
        let Some(since) = list.loading_since.get() else {
            continue;
        };
        let is_done = || list.loading_since.get().is_none();
        let any_ready = || {
            links
                .iter()
                .any(|other| other.list(kind).items().count() > 0)
        };
        let changes = &linked.host.changes;
        within(
            since - now() + DEFAULT_PATIENCE_MS * PATIENCE_WHILE_NONE_READY,
            changes.until(|| is_done() || any_ready()),
        )
        .await;
        within(since - now() + DEFAULT_PATIENCE_MS, changes.until(is_done)).await;
    }
}

impl Host {
    pub(super) fn live_links(self: &Rc<Self>) -> Vec<Linked> {
        let mut links = Vec::new();
        for server in self.servers.values() {
            if let Some(link) = server.live_link() {
                links.push(Linked {
                    host: self.clone(),
                    server,
                    link,
                });
            }
        }
        links
    }

    pub async fn gather(self: &Rc<Self>, kind: ListKind) -> Result {
        self.check_open()?;
        refresh_all(&self.live_links(), kind).await;
        let gathered = array![];
        for linked in self.live_links() {
            let (items, source) = (
                linked.list(kind).items(),
                object! { "server" => linked.server.name },
            );
            items
                .items()
                .for_each(|item| gathered.push(&item.merged(&source)));
        }
        Ok(gathered)
    }
}
