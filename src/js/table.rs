//! Values under ids that count up from 1. No borrow outlives a method, so JS may re-enter at any time.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

type Erased = Rc<dyn Any>;
type Entries = std::vec::IntoIter<(u32, Option<Erased>)>;

/// Keeps `T`'s own destructor out of a vtable; see [`ToJs`](super::ToJs).
#[repr(C)]
struct Stored<T>(u8, T);

fn stored<T: 'static>(value: &dyn Any) -> Option<&T> {
    value.downcast_ref().map(|Stored(_, value)| value)
}

pub struct Table<T>(Untyped, PhantomData<T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Table<T> {
    pub const fn new() -> Self {
        Self(
            Untyped {
                last_id: Cell::new(0),
                len: Cell::new(0),
                entries: RefCell::new(Vec::new()),
            },
            PhantomData,
        )
    }

    /// For a table that is still empty.
    pub fn skip_ids(&self, count: u32) {
        self.0.last_id.set(count);
    }

    pub fn next_id(&self) -> u32 {
        self.0.last_id.get().wrapping_add(1)
    }

    pub fn len(&self) -> usize {
        self.0.len.get()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn has(&self, id: u32) -> bool {
        self.0.get(id).is_some()
    }

    /// A snapshot, oldest first. It may include ids whose values have been removed.
    pub fn ids(&self) -> impl Iterator<Item = u32> + use<T> {
        self.0.values().map(|(id, _)| id)
    }

    /// Whether there was such a value.
    pub fn remove(&self, id: u32) -> bool {
        self.0.remove(id).is_some()
    }
}

impl<T: Clone + 'static> Table<T> {
    pub fn insert(&self, value: T) -> u32 {
        self.0.insert(Rc::new(Stored(0, value)))
    }

    pub fn get(&self, id: u32) -> Option<T> {
        stored(&*self.0.get(id)?).cloned()
    }

    /// The id of the oldest value that passes a test, which must not touch the table.
    pub fn find(&self, test: &dyn Fn(&T) -> bool) -> Option<u32> {
        self.0.find(&|value| stored(value).is_some_and(test))
    }

    /// A snapshot, oldest first.
    pub fn values(&self) -> impl Iterator<Item = T> + use<T> {
        typed(self.0.values())
    }

    pub fn take(&self) -> impl Iterator<Item = T> + use<T> {
        typed(self.0.take())
    }
}

fn typed<T: Clone + 'static>(mut values: Entries) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || stored(&*next(&mut values)?).cloned())
}

fn next(entries: &mut Entries) -> Option<Erased> {
    entries.find_map(|(_, value)| value)
}

/// The part that is compiled once, however many types of table there are.
struct Untyped {
    last_id: Cell<u32>,
    len: Cell<usize>,
    /// Oldest first. A removed value leaves a gap until half are gaps.
    entries: RefCell<Vec<(u32, Option<Erased>)>>,
}

impl Untyped {
    fn insert(&self, value: Erased) -> u32 {
        let id = self.last_id.get().wrapping_add(1);
        self.last_id.set(id);
        self.len.set(self.len.get() + 1);
        self.entries.borrow_mut().push((id, Some(value)));
        id
    }

    fn get(&self, id: u32) -> Option<Erased> {
        self.entries.borrow().get(self.index_of(id)?)?.1.clone()
    }

    fn remove(&self, id: u32) -> Option<Erased> {
        let index = self.index_of(id)?;
        let mut entries = self.entries.borrow_mut();
        let value = entries.get_mut(index)?.1.take()?;
        self.len.set(self.len.get() - 1);
        if self.len.get() * 2 < entries.len() {
            entries.retain(|(_, value)| value.is_some());
        }
        Some(value)
    }

    fn find(&self, test: &dyn Fn(&dyn Any) -> bool) -> Option<u32> {
        self.entries
            .borrow()
            .iter()
            .find(|(_, value)| value.as_deref().is_some_and(test))
            .map(|(id, _)| *id)
    }

    fn values(&self) -> Entries {
        self.entries.borrow().clone().into_iter()
    }

    fn take(&self) -> Entries {
        self.len.set(0);
        self.entries.take().into_iter()
    }

    fn index_of(&self, id: u32) -> Option<usize> {
        // Ordered by age, which stays right when the counter wraps.
        let age = |id: u32| self.last_id.get().wrapping_sub(id);
        self.entries
            .borrow()
            .binary_search_by(|(other, _)| age(id).cmp(&age(*other)))
            .ok()
    }
}
