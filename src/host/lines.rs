//! Taking turns. Each turn wakes one task, so a long line costs no more than its length.

use crate::js::Slot;
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

/// A first-come line for each key.
#[derive(Clone, Default)]
pub struct WaitingLines(Rc<RefCell<HashMap<String, VecDeque<Rc<Waiter>>>>>);

#[derive(Default)]
struct Waiter {
    is_first: Slot<()>,
    has_left: Cell<bool>,
}

/// Dropping it leaves the line.
pub struct PlaceInLine {
    lines: WaitingLines,
    key: String,
    waiter: Rc<Waiter>,
}

impl WaitingLines {
    pub fn join(&self, key: &str) -> PlaceInLine {
        let waiter = Rc::<Waiter>::default();
        let mut lines = self.0.borrow_mut();
        let line = lines.entry(key.to_owned()).or_default();
        if line.is_empty() {
            waiter.is_first.fill(());
        }
        line.push_back(waiter.clone());
        PlaceInLine {
            lines: self.clone(),
            key: key.to_owned(),
            waiter,
        }
    }
}

impl PlaceInLine {
    /// Resolves, once, when everyone who came earlier has left.
    pub fn until_first(&self) -> impl Future<Output = ()> {
        self.waiter.is_first.take()
    }
}

impl Drop for PlaceInLine {
    fn drop(&mut self) {
        self.waiter.has_left.set(true);
        let mut lines = self.lines.0.borrow_mut();
        let Some(line) = lines.get_mut(&self.key) else {
            return;
        };
        while line.pop_front_if(|waiter| waiter.has_left.get()).is_some() {}
        match line.front() {
            Some(next) => next.is_first.fill(()),
            None => drop(lines.remove(&self.key)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::task::{Context, Waker};

    fn is_first(place: &PlaceInLine) -> bool {
        let turn = std::pin::pin!(place.until_first());
        turn.poll(&mut Context::from_waker(Waker::noop()))
            .is_ready()
    }

    #[test]
    fn each_key_has_a_line_of_its_own() {
        let lines = WaitingLines::default();
        let places = ["a", "b", "a"].map(|key| lines.join(key));
        assert_eq!(places.each_ref().map(is_first), [true, true, false]);
        drop(places);
        assert!(lines.0.borrow().is_empty());
    }

    #[test]
    fn leaving_from_the_middle_lets_nobody_jump_ahead() {
        let lines = WaitingLines::default();
        let [first, second, third] = ["a"; 3].map(|key| lines.join(key));
        drop(second);
        assert!(!is_first(&third));
        drop(first);
        assert!(is_first(&third));
    }
}
