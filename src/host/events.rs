//! The events of a host. A listener may change the host, so none hears of a change from within it.

use super::interop::library::ListKind;
use super::reports::{AuditRecord, ServerState};
use crate::js::{Emitter, Error, Event, sleep, spawn};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Listeners that answer each event with another change get so many rounds before other work has its turn.
const ROUNDS_WITHOUT_REST: u32 = 16;
const REST_MS: f64 = 10.0;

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
            Self::Status(_) => 0,
            Self::Removed { .. } => 1,
            Self::ListChanged {
                list: ListKind::Tools,
                ..
            } => 2,
            Self::ListChanged {
                list: ListKind::Resources | ListKind::Templates,
                ..
            } => 3,
            Self::ListChanged {
                list: ListKind::Prompts,
                ..
            } => 4,
            Self::Audit(_) => 5,
            Self::Warning { .. } => 6,
        }
    }
}

/// Of several changes to one such thing of one server, only the last is told.
#[derive(Clone, Copy, PartialEq)]
pub enum ChangeSubject {
    Config,
    List(ListKind),
}

struct Announcement {
    about: Option<(ChangeSubject, String)>,
    event: Box<dyn FnOnce() -> HostEvent>,
}

pub struct HostEvents {
    pub emitter: Rc<Emitter<HostEvent>>,
    waiting: RefCell<Vec<Announcement>>,
    is_delivering: Cell<bool>,
}

impl HostEvents {
    pub fn new() -> Rc<Self> {
        Rc::new(Self {
            emitter: Emitter::new(|| ()),
            waiting: RefCell::default(),
            is_delivering: Cell::new(false),
        })
    }

    pub fn warn(&self, server: Option<&String>, error: Error) {
        let warning = HostEvent::Warning {
            server: server.cloned(),
            error,
        };
        let emitter = self.emitter.clone();
        spawn(Box::pin(async move { emitter.emit_or_keep(warning) }));
    }

    pub fn announce(self: &Rc<Self>, event: HostEvent) {
        self.enqueue(Announcement {
            about: None,
            event: Box::new(|| event),
        });
    }

    pub fn announce_list(self: &Rc<Self>, server: &str, list: ListKind) {
        let event = HostEvent::ListChanged {
            server: server.to_owned(),
            list,
        };
        self.announce_latest(server, ChangeSubject::List(list), Box::new(|| event));
    }

    pub fn announce_latest(
        self: &Rc<Self>,
        server: &str,
        subject: ChangeSubject,
        event: Box<dyn FnOnce() -> HostEvent>,
    ) {
        let about = Some((subject, server.to_owned()));
        self.waiting
            .borrow_mut()
            .retain(|earlier| earlier.about != about);
        self.enqueue(Announcement { about, event });
    }

    fn enqueue(self: &Rc<Self>, announcement: Announcement) {
        self.waiting.borrow_mut().push(announcement);
        if !self.is_delivering.replace(true) {
            spawn(Box::pin(self.clone().deliver()));
        }
    }

    async fn deliver(self: Rc<Self>) {
        let mut rounds = 0;
        while !self.waiting.borrow().is_empty() {
            if rounds < ROUNDS_WITHOUT_REST {
                rounds += 1;
            } else {
                sleep(REST_MS).await;
            }
            for announcement in self.waiting.take() {
                self.emitter.emit(&(announcement.event)());
            }
        }
        self.is_delivering.set(false);
    }
}
