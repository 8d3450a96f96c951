//! Listeners for a few kinds of event.

use super::table::Table;
use super::task::spawn;
use std::rc::Rc;

/// Warnings from starting up come before the app can listen, so the last few are kept for it.
const KEPT_EVENTS: u32 = 32;

pub trait Event: Clone + 'static {
    /// The name of each kind of event.
    const NAMES: &'static [&'static str];

    /// A position in [`NAMES`](Self::NAMES).
    fn kind(&self) -> usize;
}

pub type Listener<E> = Rc<dyn Fn(&E)>;

/// A listener may add and remove listeners, and emit.
pub struct Emitter<E> {
    by_kind: Vec<Table<Listener<E>>>,
    kept: Table<E>,
    on_change: Box<dyn Fn()>,
}

#[derive(Clone, Copy)]
pub struct ListenerId {
    kind: usize,
    id: u32,
}

impl<E: Event> Emitter<E> {
    /// `on_change` is called when a kind of event gets its first listener or loses its last.
    pub fn new(on_change: impl Fn() + 'static) -> Rc<Self> {
        Rc::new(Self {
            by_kind: E::NAMES.iter().map(|_| Table::new()).collect(),
            kept: Table::new(),
            on_change: Box::new(on_change),
        })
    }

    pub fn add(self: &Rc<Self>, kind: usize, listener: Listener<E>) -> ListenerId {
        let Some(listeners) = self.by_kind.get(kind) else {
            return ListenerId { kind, id: 0 };
        };
        let id = listeners.insert(listener);
        if listeners.len() == 1 {
            (self.on_change)();
            let this = self.clone();
            spawn(async move {
                this.kept.take().for_each(|event| this.emit_or_keep(event));
            });
        }
        ListenerId { kind, id }
    }

    pub fn remove(&self, ListenerId { kind, id }: ListenerId) {
        if let Some(listeners) = self.by_kind.get(kind)
            && listeners.remove(id)
            && listeners.is_empty()
        {
            (self.on_change)();
        }
    }

    /// Lets go of the listeners and the events, which may refer to what they belong to.
    pub fn clear(&self) {
        drop(self.kept.take());
        self.by_kind
            .iter()
            .for_each(|listeners| drop(listeners.take()));
    }

    pub fn is_heard(&self, kind: usize) -> bool {
        self.by_kind
            .get(kind)
            .is_some_and(|listeners| !listeners.is_empty())
    }

    pub fn emit(&self, event: &E) {
        let Some(listeners) = self.by_kind.get(event.kind()) else {
            return;
        };
        for listener in listeners.ids().filter_map(|id| listeners.get(id)) {
            listener(event);
        }
    }

    /// With nobody listening, the event waits for the first listener of its kind.
    pub fn emit_or_keep(&self, event: E) {
        if self.is_heard(event.kind()) {
            self.emit(&event);
        } else {
            let id = self.kept.insert(event);
            self.kept.remove(id.wrapping_sub(KEPT_EVENTS));
        }
    }
}
