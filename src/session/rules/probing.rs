//! What to make of probes of a link that may be dead.

use crate::wire::backoff_ms;

const SILENT_PROBES: u32 = 2;
const FIRST_RETRY_MS: f64 = 250.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Echo {
    /// Anything came from the server, an error included.
    Heard,
    Silence,
    /// The request failed on its way, so the session may outlast this.
    Unreachable,
    /// HTTP 500, which some servers answer to a method that they do not know.
    ServerError,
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

#[derive(Default)]
pub struct Probes {
    unanswered: u32,
}

impl Probes {
    pub fn count(&self) -> u32 {
        self.unanswered
    }

    /// A server may answer nothing while it runs a tool, and only that call's own timeout says how long it
    /// may take. So silence means little while `is_busy`.
    pub fn after(&mut self, echo: Echo, is_busy: bool, can_reopen: bool, random: f64) -> Health {
        let wait_ms = backoff_ms(FIRST_RETRY_MS, self.unanswered, random);
        self.unanswered += 1;
        match echo {
            Echo::Heard => Health::Alive,
            Echo::Silence if is_busy || self.unanswered < SILENT_PROBES => Health::Unsure,
            Echo::ServerError if self.unanswered == 1 => Health::Unsure,
            Echo::Silence if can_reopen => Health::Dead,
            _ => Health::Down { wait_ms },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn three(echo: Echo, is_busy: bool, can_reopen: bool) -> [Health; 3] {
        let mut probes = Probes::default();
        [(); 3].map(|()| probes.after(echo, is_busy, can_reopen, 0.0))
    }

    #[test]
    fn two_silent_probes_end_a_link() {
        assert_eq!(
            three(Echo::Silence, false, true)[..2],
            [Health::Unsure, Health::Dead]
        );
    }

    #[test]
    fn a_server_that_is_busy_with_a_call_is_left_alone() {
        assert_eq!(three(Echo::Silence, true, true), [Health::Unsure; 3]);
    }

    #[test]
    fn an_outage_keeps_the_session_and_backs_off() {
        assert_eq!(
            three(Echo::Unreachable, false, true),
            [250.0, 500.0, 1000.0].map(|wait_ms| Health::Down { wait_ms })
        );
    }

    #[test]
    fn one_500_is_no_outage() {
        assert!(matches!(
            three(Echo::ServerError, false, true),
            [Health::Unsure, Health::Down { .. }, _]
        ));
    }

    #[test]
    fn the_only_transport_is_never_given_up() {
        assert!(matches!(
            three(Echo::Silence, false, false)[2],
            Health::Down { .. }
        ));
    }
}
