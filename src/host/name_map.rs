//! Values by name, in the order in which they were put in.

use crate::js::Table;
use std::cell::RefCell;
use std::collections::HashMap;

/// No borrow outlives a method, and one hash table is compiled for all types of value.
pub struct NameMap<T> {
    ids: RefCell<HashMap<String, u32>>,
    values: Table<T>,
}

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        Self {
            ids: RefCell::default(),
            values: Table::new(),
        }
    }
}

impl<T: Clone + 'static> NameMap<T> {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn has(&self, name: &str) -> bool {
        self.ids.borrow().contains_key(name)
    }

    pub fn get(&self, name: &str) -> Option<T> {
        self.values.get(*self.ids.borrow().get(name)?)
    }

    /// Puts the value last, and drops any other of that name.
    pub fn insert(&self, name: &str, value: T) {
        self.remove(name);
        let id = self.values.insert(value);
        self.ids.borrow_mut().insert(name.to_owned(), id);
    }

    /// Puts last a value that has no name.
    pub fn push(&self, value: T) {
        self.values.insert(value);
    }

    pub fn remove(&self, name: &str) {
        let id = self.ids.borrow_mut().remove(name);
        if let Some(id) = id {
            self.values.remove(id);
        }
    }

    /// A snapshot.
    pub fn values(&self) -> impl Iterator<Item = T> + use<T> {
        self.values.values()
    }

    /// Leaves the map empty.
    pub fn take(&self) -> impl Iterator<Item = T> + use<T> {
        self.ids.take();
        self.values.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_put_in_again_goes_last() {
        let map = NameMap::default();
        for (name, value) in [("a", 1), ("b", 2), ("c", 3), ("a", 4)] {
            map.insert(name, value);
        }
        map.remove("c");
        map.push(5);
        assert_eq!((map.get("a"), map.get("c")), (Some(4), None));
        assert_eq!(map.take().collect::<Vec<_>>(), [2, 4, 5]);
        assert!(!map.has("a"));
    }
}
