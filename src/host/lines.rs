//! Taking turns, one at a time for each key.

use super::name_map::NameMap;
use crate::js::{PlaceInLine, WaitingLine};
use std::rc::{Rc, Weak};

/// A line lasts while someone is in it.
#[derive(Clone, Default)]
pub struct LinesByKey(Rc<NameMap<Weak<WaitingLine>>>);

/// Dropping it leaves the line.
pub struct PlaceForKey {
    place: PlaceInLine,
    lines: LinesByKey,
    key: String,
}

impl LinesByKey {
    pub fn is_empty(&self) -> bool {
        self.0.len() == 0
    }

    pub fn join(&self, key: &str) -> PlaceForKey {
        let line = self.0.get(key).and_then(|line| line.upgrade());
        let line = line.unwrap_or_else(|| WaitingLine::new(1));
        self.0.insert(key, Rc::downgrade(&line));
        PlaceForKey {
            place: line.join(),
            lines: self.clone(),
            key: key.to_owned(),
        }
    }
}

impl PlaceForKey {
    /// Resolves, once, when everyone who came earlier has left.
    pub fn until_served(&self) -> impl Future<Output = ()> {
        self.place.until_served()
    }
}

impl Drop for PlaceForKey {
    fn drop(&mut self) {
        let line = self.lines.0.get(&self.key);
        if line.is_some_and(|line| line.strong_count() == 1) {
            self.lines.0.remove(&self.key);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::task::{Context, Waker};

    fn is_served(place: &PlaceForKey) -> bool {
        let turn = std::pin::pin!(place.until_served());
        turn.poll(&mut Context::from_waker(Waker::noop()))
            .is_ready()
    }

    #[test]
    fn each_key_has_a_line_of_its_own() {
        let lines = LinesByKey::default();
        let places = ["a", "b", "a"].map(|key| lines.join(key));
        assert_eq!(places.each_ref().map(is_served), [true, true, false]);
        drop(places);
        assert!(lines.is_empty());
    }
}
