//! Making a token limit hold.

/// The server's limit, within the app's cap.
pub fn token_limit(wanted: Option<f64>, cap: f64) -> f64 {
    wanted.unwrap_or(cap).max(1.0).min(cap).floor()
}

/// How much of a text to keep, if its tokens are more than the limit.
pub fn length_within(limit: f64, length: u32, tokens: f64) -> Option<u32> {
    (tokens > limit).then(|| (f64::from(length) * limit / tokens) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_gets_no_more_than_the_cap_and_at_least_one_token() {
        let limits =
            [Some(1e9), Some(50.5), Some(-3.0), None].map(|wanted| token_limit(wanted, 99.0));
        assert_eq!(limits, [99.0, 50.0, 1.0, 99.0]);
    }

    #[test]
    fn only_a_text_over_the_limit_is_cut() {
        assert_eq!(length_within(10.0, 400, 100.0), Some(40));
        assert_eq!(length_within(10.0, 400, 10.0), None);
        assert_eq!(length_within(10.0, 0, f64::NAN), None);
    }
}
