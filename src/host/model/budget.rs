//! How many characters each result of a turn may take.

pub const DEFAULT_RESULT_LENGTH: u32 = 50_000;
pub const TURN_LENGTH: u32 = 200_000;

#[derive(Clone, Copy)]
pub struct TextBudget {
    pub per_text: u32,
    pub total: u32,
}

impl TextBudget {
    /// An app that allows longer results allows as much more for a turn.
    pub fn new(per_text: u32) -> Self {
        let scaled = per_text.saturating_mul(TURN_LENGTH / DEFAULT_RESULT_LENGTH);
        Self {
            per_text,
            total: scaled.max(TURN_LENGTH),
        }
    }

    /// One text may take all of it.
    pub fn shared(total: u32) -> Self {
        Self {
            per_text: total,
            total,
        }
    }

    /// The limit for each of a turn's results. The short ones stay whole, and the long ones share what is left.
    pub fn limit_among(self, mut lengths: Vec<u32>) -> u32 {
        lengths.sort_unstable();
        let mut left = self.total;
        let mut sharing = lengths.len() as u32;
        for length in lengths {
            let share = left / sharing;
            if length > share {
                return share.min(self.per_text);
            }
            left -= length;
            sharing -= 1;
        }
        self.per_text
    }

    /// What each of so many results is sure to be allowed, however long the others are.
    pub fn least_among(self, count: usize) -> u32 {
        self.limit_among(vec![u32::MAX; count])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEFAULT: TextBudget = TextBudget {
        per_text: DEFAULT_RESULT_LENGTH,
        total: TURN_LENGTH,
    };

    #[test]
    fn short_results_leave_their_room_to_long_ones() {
        assert_eq!(DEFAULT.limit_among(vec![]), 50_000);
        assert_eq!(DEFAULT.limit_among(vec![1_000_000; 4]), 50_000);
        assert_eq!(DEFAULT.limit_among(vec![1_000_000; 8]), 25_000);
        let lengths = [vec![100; 50], vec![1_000_000; 5]].concat();
        assert_eq!(DEFAULT.limit_among(lengths), 39_000);
        assert_eq!(TextBudget::new(1_000_000).least_among(8), 500_000);
    }

    #[test]
    fn no_turn_passes_its_budget() {
        let mut random = fastrand::Rng::with_seed(24);
        for _ in 0..500 {
            let count = random.usize(1..40);
            let lengths: Vec<_> = (0..count).map(|_| random.u32(0..50).pow(3)).collect();
            let limit = DEFAULT.limit_among(lengths.clone());
            let total: u32 = lengths.iter().map(|length| limit.min(*length)).sum();
            assert!(total <= TURN_LENGTH, "{lengths:?}");
            assert!((DEFAULT.least_among(count)..=50_000).contains(&limit));
        }
    }
}
