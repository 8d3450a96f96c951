//! What to make of probes of a link that may be dead.

use crate::wire::backoff_ms;

const SILENT_PROBES: u32 = 2;
const FIRST_RETRY_MS: f64 = 250.0;
/// For so many keep-alive periods, silence is not held against a server that may have a reason for it.
pub const PATIENT_PERIODS: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Echo {
    /// Anything came from the server, an error included.
    Heard,
    Silence,
    /// The request failed on its way, so the session may outlast this.
    Unreachable,
    /// An error page, which is also how some servers answer a method that they do not know.
    ErrorPage,
}

/// The calls that were sent before the first probe, and still wait. A server may answer nothing while it runs one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EarlierCalls {
    None,
    /// One has a timeout, which says how long the server may take.
    Timed,
    /// None has, or the app has stopped waiting, so only giving up the link can end them.
    Endless,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Health {
    Alive,
    /// Probe again at once.
    Unsure,
    /// Say so, and probe again after this wait.
    Down {
        wait_ms: f64,
    },
    /// Replace the link.
    Dead,
}

pub struct Probes {
    /// How long each waits for its answer.
    pub timeout_ms: f64,
    keep_alive_ms: f64,
    can_reopen: bool,
    unanswered: u32,
}

impl Probes {
    pub fn new(timeout_ms: f64, keep_alive_ms: f64, can_reopen: bool) -> Self {
        Self {
            timeout_ms: timeout_ms.min(keep_alive_ms),
            keep_alive_ms,
            can_reopen,
            unanswered: 0,
        }
    }

    pub fn count(&self) -> u32 {
        self.unanswered
    }

    pub fn after(&mut self, echo: Echo, earlier: EarlierCalls, random: f64) -> Health {
        let wait_ms = backoff_ms(FIRST_RETRY_MS, self.unanswered, random);
        self.unanswered += 1;
        // Counted and not timed, so that a suspended process holds nothing against the server.
        let silent_ms = f64::from(self.unanswered) * self.timeout_ms;
        let may_be_busy =
            earlier != EarlierCalls::None && silent_ms < self.keep_alive_ms * PATIENT_PERIODS;
        match echo {
            Echo::Heard => Health::Alive,
            Echo::Silence if may_be_busy || self.unanswered < SILENT_PROBES => Health::Unsure,
            Echo::ErrorPage if self.unanswered == 1 => Health::Unsure,
            Echo::Silence if self.can_reopen && earlier != EarlierCalls::Timed => Health::Dead,
            _ => Health::Down { wait_ms },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usual() -> Probes {
        Probes::new(60_000.0, 30_000.0, true)
    }

    /// The first verdict on a run of silent probes, and how many it took.
    fn verdict(mut probes: Probes, earlier: EarlierCalls) -> Option<(Health, u32)> {
        let mut healths = (1..10_000).map(|nth| (probes.after(Echo::Silence, earlier, 0.0), nth));
        healths.find(|(health, _)| *health != Health::Unsure)
    }

    fn three(echo: Echo) -> [Health; 3] {
        let mut probes = usual();
        [(); 3].map(|()| probes.after(echo, EarlierCalls::None, 0.0))
    }

    #[test]
    fn two_silent_probes_end_a_link() {
        assert_eq!(
            verdict(usual(), EarlierCalls::None),
            Some((Health::Dead, 2))
        );
    }

    #[test]
    fn a_link_is_never_taken_from_a_call_that_has_a_timeout() {
        let mut probes = usual();
        let healths = [(); 100].map(|()| probes.after(Echo::Silence, EarlierCalls::Timed, 0.0));
        assert_eq!(healths[..19], [Health::Unsure; 19]);
        let is_down = |health: &Health| matches!(health, Health::Down { .. });
        assert!(healths[19..].iter().all(is_down));
    }

    #[test]
    fn a_call_without_a_timeout_holds_a_silent_link_for_twenty_periods() {
        let endless = |probes| verdict(probes, EarlierCalls::Endless);
        assert_eq!(endless(usual()), Some((Health::Dead, 20)));
        let hasty = Probes::new(1000.0, 30_000.0, true);
        assert_eq!(endless(hasty), Some((Health::Dead, 600)));
        assert_eq!(endless(Probes::new(1000.0, f64::INFINITY, true)), None);
    }

    #[test]
    fn an_outage_keeps_the_session_and_backs_off() {
        assert_eq!(
            three(Echo::Unreachable),
            [250.0, 500.0, 1000.0].map(|wait_ms| Health::Down { wait_ms })
        );
    }

    #[test]
    fn one_error_page_is_no_outage() {
        assert!(matches!(
            three(Echo::ErrorPage),
            [Health::Unsure, Health::Down { .. }, _]
        ));
    }

    #[test]
    fn the_only_transport_is_never_given_up() {
        for earlier in [EarlierCalls::None, EarlierCalls::Endless] {
            let only = Probes::new(60_000.0, 30_000.0, false);
            assert!(matches!(
                verdict(only, earlier),
                Some((Health::Down { .. }, _))
            ));
        }
    }
}
