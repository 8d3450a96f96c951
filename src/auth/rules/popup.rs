//! Telling a popup that the user closed from one that COOP has severed, which also reads as closed.

/// How many polls in a row must find the popup closed and the user back on this page.
const CLOSED_POLLS: u32 = 20;
/// How many must first have found it open on another origin. One that COOP is severing looks so for a moment.
const OPEN_POLLS: u32 = 10;

#[derive(Clone, Copy)]
pub enum Sighting {
    OnOwnOrigin,
    Abroad,
    Closed { page_has_focus: bool },
}

#[derive(Default)]
pub struct PopupWatch {
    polls_abroad: u32,
    polls_closed: u32,
}

impl PopupWatch {
    /// Takes one poll, and tells whether the user has closed the popup. Even that is only a hint: a later page
    /// of the provider's may be the one with COOP.
    pub fn is_closed_after(&mut self, sighting: Sighting) -> bool {
        let was_seen_open = self.polls_abroad >= OPEN_POLLS;
        self.polls_closed = match sighting {
            Sighting::Closed {
                page_has_focus: true,
            } if was_seen_open => self.polls_closed + 1,
            _ => 0,
        };
        self.polls_abroad += u32::from(matches!(sighting, Sighting::Abroad));
        self.polls_closed >= CLOSED_POLLS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_closed(polls_abroad: usize, page_has_focus: bool) -> bool {
        let mut watch = PopupWatch::default();
        let mut sightings = vec![Sighting::OnOwnOrigin; 50];
        sightings.extend(vec![Sighting::Abroad; polls_abroad]);
        sightings.extend([Sighting::Closed { page_has_focus }; 100]);
        sightings
            .into_iter()
            .any(|sighting| watch.is_closed_after(sighting))
    }

    #[test]
    fn a_popup_that_was_seen_open_can_be_closed() {
        assert!(is_closed(15, true));
    }

    #[test]
    fn a_severed_popup_is_not_taken_for_closed() {
        assert!(!is_closed(5, true));
        assert!(!is_closed(15, false));
    }
}
