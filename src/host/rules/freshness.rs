//! When one of a server's lists is fetched again, and how far it can be believed.

/// How long a list is believed, unless its `ttlMs` is longer.
const LIFETIME_MS: f64 = 30_000.0;
/// Even a server that announces changes may go unheard.
const ANNOUNCED_LIFETIME_MS: f64 = 300_000.0;
const REST_AFTER_FAILURE_MS: f64 = 5000.0;
/// Listings that are less than this apart make a streak.
const CALM_MS: f64 = 1000.0;
/// So many listings of a streak go at once. Each further one waits a step longer.
const FREE_LISTINGS: u32 = 8;
const PAUSE_STEP_MS: f64 = 50.0;
const LONGEST_PAUSE_MS: f64 = 5000.0;

/// What a server says about how long its list holds.
#[derive(Clone, Copy, Default)]
pub struct ListLifetime {
    pub ttl_ms: f64,
    pub announces_changes: bool,
}

#[derive(Clone, Copy, Default)]
pub struct ListFreshness {
    /// How often the list was said to have changed, and how many of those the host's copy reflects.
    announced: u32,
    reflected: u32,
    /// `announced` when the listing under way was sent.
    requested: u32,
    due_at: f64,
    last_ended_at: Option<f64>,
    streak: u32,
}

impl ListFreshness {
    /// The server announced a change, or could not be heard for a while.
    pub fn outdate(&mut self) {
        self.announced = self.announced.wrapping_add(1);
        self.due_at = 0.0;
    }

    /// The list may be behind, though the server has not said so.
    pub fn expire(&mut self) {
        self.due_at = 0.0;
    }

    /// False while the server may have something newer.
    pub fn is_current(self) -> bool {
        self.reflected == self.announced
    }

    pub fn is_due(self, now: f64) -> bool {
        self.due_at <= now
    }

    /// A call cannot go by an outdated list, so it ends the rest after a failure.
    pub fn insist(&mut self) {
        if !self.is_current() {
            self.due_at = 0.0;
        }
    }

    /// The wait before the next listing. A server that announces a change whenever it is listed must not
    /// spin the page.
    pub fn next_pause_ms(&mut self, now: f64) -> f64 {
        let is_streak = self
            .last_ended_at
            .is_some_and(|ended| now - ended < CALM_MS);
        self.streak = if is_streak {
            self.streak.saturating_add(1)
        } else {
            0
        };
        let steps = self.streak.saturating_sub(FREE_LISTINGS);
        (f64::from(steps) * PAUSE_STEP_MS).min(LONGEST_PAUSE_MS)
    }

    pub fn begin(&mut self) {
        self.requested = self.announced;
    }

    pub fn succeed(&mut self, now: f64, lifetime: ListLifetime) {
        self.last_ended_at = Some(now);
        self.reflected = self.requested;
        if self.is_current() {
            let least_ms = if lifetime.announces_changes {
                ANNOUNCED_LIFETIME_MS
            } else {
                LIFETIME_MS
            };
            self.due_at = now + lifetime.ttl_ms.max(least_ms);
        }
    }

    pub fn fail(&mut self, now: f64) {
        self.last_ended_at = Some(now);
        if self.requested == self.announced {
            self.due_at = now + REST_AFTER_FAILURE_MS;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed_at(now: f64) -> ListFreshness {
        let mut freshness = ListFreshness::default();
        freshness.begin();
        freshness.succeed(now, ListLifetime::default());
        freshness
    }

    #[test]
    fn a_list_that_was_never_fetched_is_due() {
        assert!(ListFreshness::default().is_due(0.0));
    }

    #[test]
    fn a_list_lasts_for_its_lifetime_or_a_longer_ttl() {
        for (ttl_ms, announces_changes, lasts_ms) in [
            (0.0, false, 30_000.0),
            (10.0, false, 30_000.0),
            (f64::NAN, false, 30_000.0),
            (90_000.0, false, 90_000.0),
            (90_000.0, true, 300_000.0),
        ] {
            let mut freshness = ListFreshness::default();
            freshness.succeed(
                100.0,
                ListLifetime {
                    ttl_ms,
                    announces_changes,
                },
            );
            assert!(!freshness.is_due(99.0 + lasts_ms));
            assert!(freshness.is_due(100.0 + lasts_ms));
        }
    }

    #[test]
    fn a_change_outdates_the_list_until_it_is_fetched() {
        let mut freshness = listed_at(0.0);
        freshness.outdate();
        assert!(!freshness.is_current() && freshness.is_due(1.0));
        freshness.begin();
        freshness.succeed(2.0, ListLifetime::default());
        assert!(freshness.is_current() && !freshness.is_due(3.0));
    }

    #[test]
    fn a_change_during_a_listing_needs_another() {
        let mut freshness = ListFreshness::default();
        freshness.begin();
        freshness.outdate();
        freshness.succeed(1.0, ListLifetime::default());
        assert!(!freshness.is_current() && freshness.is_due(1.0));
    }

    #[test]
    fn a_failure_brings_a_rest_unless_there_was_news_meanwhile() {
        let mut freshness = listed_at(0.0);
        freshness.begin();
        freshness.fail(40_000.0);
        assert!(!freshness.is_due(44_999.0) && freshness.is_due(45_000.0));
        freshness.begin();
        freshness.outdate();
        freshness.fail(46_000.0);
        assert!(freshness.is_due(46_000.0));
    }

    #[test]
    fn a_call_ends_the_rest_only_for_an_outdated_list() {
        for is_outdated in [false, true] {
            let mut freshness = listed_at(0.0);
            if is_outdated {
                freshness.outdate();
            }
            freshness.begin();
            freshness.fail(40_000.0);
            freshness.insist();
            assert_eq!(freshness.is_due(40_001.0), is_outdated);
        }
    }

    #[test]
    fn a_storm_is_slowed_and_calm_ends_that() {
        let mut freshness = ListFreshness::default();
        let mut now = 0.0;
        let mut pauses = Vec::new();
        for _ in 0..200 {
            let pause = freshness.next_pause_ms(now);
            now += pause + 1.0;
            freshness.succeed(now, ListLifetime::default());
            pauses.push(pause);
        }
        assert_eq!(
            [pauses[8], pauses[9], pauses[10], pauses[199]],
            [0.0, 50.0, 100.0, 5000.0]
        );
        assert_eq!(freshness.next_pause_ms(now + CALM_MS), 0.0);
    }
}
