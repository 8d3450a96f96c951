//! What every layer of one client shares.

use crate::events::{ClientEvent, EventKind};
use crate::js::{AsyncContext, Boxed, Changes, Emitter, Error, JsString, Payload};
use crate::options::{ClientOptions, Hooks};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

pub struct ClientContext {
    pub options: ClientOptions,
    hooks: RefCell<Rc<Hooks>>,
    pub events: Rc<Emitter<ClientEvent>>,
    /// Notified when anything that a background task of this client waits for has changed.
    pub changes: Rc<Changes>,
    /// That of `connect()`, for work that belongs to no one call.
    pub async_context: AsyncContext,
    /// For errors: the URL without its query, or else the server's own name.
    pub server_label: RefCell<Option<JsString>>,
    is_closed: Cell<bool>,
    kept: RefCell<Vec<Rc<dyn Any>>>,
}

impl ClientContext {
    pub fn new(options: ClientOptions, hooks: Hooks) -> Rc<Self> {
        let changes = Rc::<Changes>::default();
        let shared = changes.clone();
        Rc::new(Self {
            options,
            hooks: RefCell::new(Rc::new(hooks)),
            events: Emitter::new(move || shared.notify()),
            changes,
            async_context: AsyncContext::current(),
            server_label: RefCell::default(),
            is_closed: Cell::new(false),
            kept: RefCell::default(),
        })
    }

    pub fn hooks(&self) -> Rc<Hooks> {
        self.hooks.borrow().clone()
    }

    /// Whether the server may ask for anything.
    pub fn answers_anything(&self) -> bool {
        let hooks = self.hooks();
        hooks.on_sampling.is_some()
            || hooks.can_elicit()
            || !hooks.handlers.is_empty()
            || self.options.roots.is_some()
    }

    pub fn is_heard(&self, kind: EventKind) -> bool {
        self.events.is_heard(kind as usize)
    }

    pub fn emit(&self, kind: EventKind, params: Payload) {
        self.events.emit(&ClientEvent::Heard(kind, params));
    }

    pub fn warn(&self, warning: Error) {
        self.events.emit_or_keep(ClientEvent::Warning(warning));
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    pub fn mark_closed(&self) {
        self.is_closed.set(true);
        self.changes.notify();
    }

    pub fn until_closed(&self) -> Boxed<'_, ()> {
        self.changes.until(|| self.is_closed())
    }

    /// Holds something else of the app's until [`release`](Self::release).
    pub fn keep<T: 'static>(&self, value: T) -> Weak<T> {
        let value = Rc::new(value);
        self.kept.borrow_mut().push(value.clone());
        Rc::downgrade(&value)
    }

    /// Lets go of the app's functions, which may refer to the client and so keep it from being collected.
    pub fn release(&self) {
        self.events.clear();
        self.hooks.take();
        self.kept.take();
    }
}
