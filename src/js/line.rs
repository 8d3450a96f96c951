//! Taking turns. Each turn wakes one task, so a long line costs no more than its length.

use super::future::Slot;
use super::table::Table;
use std::cell::Cell;
use std::rc::Rc;

/// A first-come line, of which a fixed number are served at once.
pub struct WaitingLine {
    vacancies: Cell<u32>,
    /// Filled when it is that one's turn.
    waiting: Table<Rc<Slot<()>>>,
    last_served: Cell<u32>,
}

/// Dropping it leaves the line, or ends its turn.
pub struct PlaceInLine {
    line: Rc<WaitingLine>,
    id: u32,
    turn: Rc<Slot<()>>,
}

impl WaitingLine {
    pub fn new(served_at_once: u32) -> Rc<Self> {
        Rc::new(Self {
            vacancies: Cell::new(served_at_once),
            waiting: Table::new(),
            last_served: Cell::new(0),
        })
    }

    pub fn join(self: &Rc<Self>) -> PlaceInLine {
        let turn = Rc::<Slot<()>>::default();
        let id = self.waiting.insert(turn.clone());
        self.serve();
        PlaceInLine {
            line: self.clone(),
            id,
            turn,
        }
    }

    fn serve(&self) {
        while self.vacancies.get() > 0 && !self.waiting.is_empty() {
            self.last_served.update(|id| id.wrapping_add(1));
            if let Some(turn) = self.waiting.get(self.last_served.get()) {
                self.waiting.remove(self.last_served.get());
                self.vacancies.update(|count| count - 1);
                turn.fill(());
            }
        }
    }
}

impl PlaceInLine {
    /// Resolves, once, when its turn has come.
    pub fn until_served(&self) -> impl Future<Output = ()> {
        self.turn.take()
    }
}

impl Drop for PlaceInLine {
    fn drop(&mut self) {
        let line = &self.line;
        if !line.waiting.remove(self.id) {
            line.vacancies.update(|count| count + 1);
            line.serve();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_served(place: &PlaceInLine) -> bool {
        place.turn.peek().is_some()
    }

    #[test]
    fn so_many_are_served_at_once() {
        let line = WaitingLine::new(2);
        let places = [(); 3].map(|()| line.join());
        assert_eq!(places.each_ref().map(is_served), [true, true, false]);
    }

    #[test]
    fn leaving_from_the_middle_lets_nobody_jump_ahead() {
        let line = WaitingLine::new(1);
        let [first, second, third] = [(); 3].map(|()| line.join());
        drop(second);
        assert!(!is_served(&third));
        drop(first);
        assert!(is_served(&third));
    }
}
