//! The events of a host. A listener may change the host, so none hears of a change from within it.

use super::client::ListKind;
use super::name_map::NameMap;
use super::reports::{AuditRecord, ServerState};
use crate::js::{Emitter, Error, Event, sleep, spawn};
use std::cell::Cell;
use std::rc::Rc;

/// Listeners that answer each event with another change get so many rounds before other work has its turn.
const ROUNDS_WITHOUT_REST: u32 = 16;
const REST_MS: f64 = 10.0;
/// The place of `status` among the events' names.
const STATUS: usize = 0;

#[derive(Clone)]
pub enum HostEvent {
    Status(Rc<ServerState>),
    Removed {
        server: String,
    },
    ListChanged {
        server: String,
        list: ListKind,
    },
    Audit(Rc<AuditRecord>),
    Warning {
        server: Option<String>,
        error: Error,
    },
}

impl Event for HostEvent {
    const NAMES: &'static [&'static str] = &[
        "status",
        "removed",
        "toolsChanged",
        "resourcesChanged",
        "promptsChanged",
        "audit",
        "warning",
    ];

    fn kind(&self) -> usize {
        match self {
            Self::Status(_) => STATUS,
            Self::Removed { .. } => 1,
            Self::ListChanged { list, .. } => match list {
                ListKind::Tools => 2,
                ListKind::Resources | ListKind::Templates => 3,
                ListKind::Prompts => 4,
            },
            Self::Audit(_) => 5,
            Self::Warning { .. } => 6,
        }
    }
}

/// Makes an event when its time has come.
type Announcement = Rc<dyn Fn() -> HostEvent>;

pub struct HostEvents {
    pub emitter: Rc<Emitter<HostEvent>>,
    waiting: NameMap<Announcement>,
    is_delivering: Cell<bool>,
}

impl HostEvents {
    pub fn new() -> Rc<Self> {
        Rc::new(Self {
            emitter: Emitter::new(|| ()),
            waiting: NameMap::default(),
            is_delivering: Cell::new(false),
        })
    }

    pub fn warn(&self, server: Option<&String>, error: Error) {
        let warning = HostEvent::Warning {
            server: server.cloned(),
            error,
        };
        let emitter = self.emitter.clone();
        spawn(async move { emitter.emit_or_keep(warning) });
    }

    pub fn announce(self: &Rc<Self>, event: HostEvent) {
        self.waiting.push(Rc::new(move || event.clone()));
        self.start_delivering();
    }

    pub fn announce_list(self: &Rc<Self>, server: &str, list: ListKind) {
        let event = HostEvent::ListChanged {
            server: server.to_owned(),
            list,
        };
        self.announce_latest(list.capability(), server, Rc::new(move || event.clone()));
    }

    /// A config can list thousands of tools, so the state is made only if someone will hear of it.
    pub fn announce_config(
        self: &Rc<Self>,
        server: &str,
        state: impl Fn() -> Rc<ServerState> + 'static,
    ) {
        if self.emitter.is_heard(STATUS) {
            self.announce_latest(
                "config",
                server,
                Rc::new(move || HostEvent::Status(state())),
            );
        }
    }

    /// Of several changes to one subject of one server, only the last is told.
    fn announce_latest(self: &Rc<Self>, subject: &str, server: &str, event: Announcement) {
        self.waiting.insert(&[subject, " ", server].concat(), event);
        self.start_delivering();
    }

    fn start_delivering(self: &Rc<Self>) {
        if !self.is_delivering.replace(true) {
            spawn(self.clone().deliver());
        }
    }

    async fn deliver(self: Rc<Self>) {
        let mut rounds = 0;
        while self.waiting.len() > 0 {
            if rounds < ROUNDS_WITHOUT_REST {
                rounds += 1;
            } else {
                sleep(REST_MS).await;
            }
            for announcement in self.waiting.take() {
                self.emitter.emit(&announcement());
            }
        }
        self.is_delivering.set(false);
    }
}
