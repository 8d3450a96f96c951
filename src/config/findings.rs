//! Gathers the servers and the problems of one text.

use super::entry::Entry;
use super::output::{ParsedConfig, Problem};
use std::collections::BTreeMap;

/// For all servers and problems together. Rules and defaults can make them far larger than the file.
const MAX_BYTES: usize = 16 * 1024 * 1024;

#[derive(Default)]
pub struct Findings {
    pub parsed: ParsedConfig,
    /// Where each name is among the servers.
    places: BTreeMap<String, usize>,
    entry_count: usize,
    bytes: usize,
}

impl Findings {
    pub fn is_full(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    /// Returns the entry's number in the text, from 1.
    pub fn count_entry(&mut self) -> usize {
        self.entry_count += 1;
        self.entry_count
    }

    pub fn has_server(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    pub fn keep(&mut self, name: String, entry: Entry) {
        let Entry {
            mut server, notes, ..
        } = entry;
        let place = self.places.get(&name);
        if let Some((_, first)) = place.and_then(|place| self.parsed.servers.get_mut(*place)) {
            // Projects often have the same server. If any has it switched off, it is off.
            let is_off = std::mem::replace(&mut server.disabled, first.disabled);
            if *first == server {
                first.disabled |= is_off;
            } else {
                self.report(Problem::of_server(
                    &name,
                    "is defined in more than one place. The first is used.",
                ));
            }
            return;
        }
        for note in notes {
            self.report(Problem {
                client_id: note.client_id,
                ..Problem::of_server(&name, &note.predicate)
            });
        }
        if self.make_room(server.weight()) {
            self.places.insert(name.clone(), self.parsed.servers.len());
            self.parsed.servers.push((name, server));
        }
    }

    pub fn report(&mut self, problem: Problem) {
        if self.make_room(problem.weight()) {
            self.parsed.problems.push(problem);
        }
    }

    /// False if there is none.
    fn make_room(&mut self, bytes: usize) -> bool {
        if self.is_full() {
            return false;
        }
        self.bytes += bytes;
        if self.is_full() {
            let message = "The servers come to over 16 MB. The rest were left out.";
            self.parsed.problems.push(Problem::of_file(message));
        }
        !self.is_full()
    }
}
