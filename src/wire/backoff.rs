//! How long to wait before trying again.

const LONGEST_MS: f64 = 30_000.0;

/// Doubles with each failure. `random`, in `0..1`, takes up to half off, so that clients spread out.
pub fn backoff_ms(first_ms: f64, failures: u32, random: f64) -> f64 {
    (first_ms * f64::from(1u32 << failures.min(16))).min(LONGEST_MS) * (1.0 - random / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubles_up_to_a_ceiling() {
        assert_eq!(
            [0, 1, 2, u32::MAX].map(|n| backoff_ms(100.0, n, 0.0)),
            [100.0, 200.0, 400.0, 30_000.0]
        );
    }

    #[test]
    fn jitter_takes_at_most_half() {
        assert_eq!(backoff_ms(100.0, 0, 1.0), 50.0);
    }
}
