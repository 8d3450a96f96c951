//! Results that the server allows to be reused. Each client has its own, kept outside wasm memory.

use crate::js::{JsString, JsValue, Payload, Table};
use js_sys::Map;
use std::cell::Cell;
use std::rc::Rc;

/// Each entry has a small part in wasm memory.
const MOST_ENTRIES: usize = 20_000;

/// What makes a result outdated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// Of its topic.
    pub generation: u32,
    /// Counts changes of credentials.
    pub identity: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Freshness {
    stamp: Stamp,
    expires: f64,
}

impl Freshness {
    pub fn holds(self, stamp: Stamp, now: f64) -> bool {
        self.stamp == stamp && now < self.expires
    }
}

/// How a result came about.
#[derive(Clone, Copy)]
pub struct Provenance {
    pub ttl_ms: f64,
    pub is_public: bool,
    /// Something that the client cannot see may have said who is asking.
    pub has_unseen_user: bool,
    pub took_input: bool,
    pub stamp_when_sent: Stamp,
    pub stamp: Stamp,
}

impl Provenance {
    /// `None` if the result may not be reused.
    pub fn freshness(self, now: f64) -> Option<Freshness> {
        let is_reusable = self.ttl_ms > 0.0
            && (self.is_public || !self.has_unseen_user)
            && !self.took_input
            && self.stamp == self.stamp_when_sent;
        is_reusable.then_some(Freshness {
            stamp: self.stamp,
            expires: now + self.ttl_ms,
        })
    }
}

pub struct CachedResult {
    pub key: JsString,
    pub result: Payload,
    pub bytes: f64,
    pub freshness: Freshness,
}

#[derive(Default)]
pub struct Cache {
    entries: Table<Rc<CachedResult>>,
    /// From each key to its id among the entries.
    ids: Map,
    /// No entry is as old as this.
    last_evicted: Cell<u32>,
    bytes: Cell<f64>,
}

impl Cache {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, key: &JsString) -> Option<Rc<CachedResult>> {
        self.entries.get(self.id_of(key))
    }

    pub fn remove(&self, key: &JsString) {
        self.remove_id(self.id_of(key));
    }

    /// The oldest entries leave to make room.
    pub fn insert(&self, entry: CachedResult, max_bytes: f64) {
        self.remove(&entry.key);
        while !self.is_empty()
            && (self.bytes.get() + entry.bytes > max_bytes || self.entries.len() >= MOST_ENTRIES)
        {
            self.last_evicted
                .set(self.last_evicted.get().wrapping_add(1));
            self.remove_id(self.last_evicted.get());
        }
        self.bytes.set(self.bytes.get() + entry.bytes);
        self.ids
            .set(&entry.key, &JsValue::from(self.entries.next_id()));
        self.entries.insert(Rc::new(entry));
    }

    /// 0 is no entry's.
    fn id_of(&self, key: &JsString) -> u32 {
        self.ids.get(key).unchecked_into_f64() as u32
    }

    fn remove_id(&self, id: u32) {
        if let Some(entry) = self.entries.get(id) {
            self.entries.remove(id);
            self.ids.delete(&entry.key);
            self.bytes.set(self.bytes.get() - entry.bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAMP: Stamp = Stamp {
        generation: 1,
        identity: 1,
    };
    const PRIVATE: Provenance = Provenance {
        ttl_ms: 1000.0,
        is_public: false,
        has_unseen_user: false,
        took_input: false,
        stamp_when_sent: STAMP,
        stamp: STAMP,
    };

    #[test]
    fn a_result_is_fresh_until_its_ttl() {
        let freshness = PRIVATE.freshness(500.0).unwrap();
        assert!(freshness.holds(STAMP, 1499.0));
        assert!(!freshness.holds(STAMP, 1500.0));
    }

    #[test]
    fn a_change_of_topic_or_of_user_outdates_it() {
        let freshness = PRIVATE.freshness(0.0).unwrap();
        assert!(!freshness.holds(
            Stamp {
                generation: 2,
                ..STAMP
            },
            0.0
        ));
        assert!(!freshness.holds(
            Stamp {
                identity: 2,
                ..STAMP
            },
            0.0
        ));
    }

    #[test]
    fn for_a_user_who_cannot_be_seen_only_public_results_are_kept() {
        let unseen = Provenance {
            has_unseen_user: true,
            ..PRIVATE
        };
        assert_eq!(unseen.freshness(0.0), None);
        assert!(
            Provenance {
                is_public: true,
                ..unseen
            }
            .freshness(0.0)
            .is_some()
        );
    }

    #[test]
    fn what_took_input_or_changed_on_its_way_is_not_kept() {
        let changed = Stamp {
            generation: 2,
            ..STAMP
        };
        assert_eq!(
            Provenance {
                took_input: true,
                ..PRIVATE
            }
            .freshness(0.0),
            None
        );
        assert_eq!(
            Provenance {
                stamp: changed,
                ..PRIVATE
            }
            .freshness(0.0),
            None
        );
        assert_eq!(
            Provenance {
                ttl_ms: -1.0,
                ..PRIVATE
            }
            .freshness(0.0),
            None
        );
    }
}
