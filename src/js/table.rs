//! Values under ids that count up from 1. No borrow outlives a method, so JS may re-enter at any time.

use std::cell::{Cell, RefCell};

pub struct Table<T> {
    last_id: Cell<u32>,
    len: Cell<usize>,
    /// Oldest first. A removed value leaves a gap until half are gaps.
    entries: RefCell<Vec<(u32, Option<T>)>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Table<T> {
    pub const fn new() -> Self {
        Self {
            last_id: Cell::new(0),
            len: Cell::new(0),
            entries: RefCell::new(Vec::new()),
        }
    }

    /// For a table that is still empty.
    pub fn skip_ids(&self, count: u32) {
        self.last_id.set(count);
    }

    pub fn next_id(&self) -> u32 {
        self.last_id.get().wrapping_add(1)
    }

    pub fn len(&self) -> usize {
        self.len.get()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn has(&self, id: u32) -> bool {
        self.with_entry(id, |value| value.as_ref().map(drop))
            .is_some()
    }

    /// A snapshot, oldest first. It may include ids whose values have been removed.
    pub fn ids(&self) -> impl Iterator<Item = u32> + use<T> {
        Vec::from_iter(self.entries.borrow().iter().map(|(id, _)| *id)).into_iter()
    }

    pub fn insert(&self, value: T) -> u32 {
        let id = self.next_id();
        self.last_id.set(id);
        self.len.set(self.len() + 1);
        self.entries.borrow_mut().push((id, Some(value)));
        id
    }

    /// Whether there was such a value.
    pub fn remove(&self, id: u32) -> bool {
        // Its destructor runs last, since that may use the table.
        let Some(_removed) = self.with_entry(id, Option::take) else {
            return false;
        };
        self.len.set(self.len() - 1);
        let mut entries = self.entries.borrow_mut();
        if self.len() * 2 < entries.len() {
            entries.retain(|(_, value)| value.is_some());
        }
        true
    }

    /// The id of the oldest value that passes a test, which must not touch the table.
    pub fn find(&self, test: &dyn Fn(&T) -> bool) -> Option<u32> {
        let entries = self.entries.borrow();
        let (id, _) = entries
            .iter()
            .find(|(_, value)| value.as_ref().is_some_and(test))?;
        Some(*id)
    }

    pub fn take(&self) -> impl Iterator<Item = T> + use<T> {
        self.len.set(0);
        self.entries
            .take()
            .into_iter()
            .filter_map(|(_, value)| value)
    }

    fn with_entry<R>(&self, id: u32, act: fn(&mut Option<T>) -> Option<R>) -> Option<R> {
        // Ordered by age, which stays right when the counter wraps.
        let age = |id: u32| self.last_id.get().wrapping_sub(id);
        let mut entries = self.entries.borrow_mut();
        let index = entries.binary_search_by(|(other, _)| age(id).cmp(&age(*other)));
        act(&mut entries.get_mut(index.ok()?)?.1)
    }
}

impl<T: Clone> Table<T> {
    pub fn get(&self, id: u32) -> Option<T> {
        self.with_entry(id, |value| value.clone())
    }

    /// A snapshot, oldest first.
    pub fn values(&self) -> impl Iterator<Item = T> + use<T> {
        self.entries
            .borrow()
            .clone()
            .into_iter()
            .filter_map(|(_, value)| value)
    }
}
