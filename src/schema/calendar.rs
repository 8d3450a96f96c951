//! Which days and seconds exist.

const MINUTES_PER_DAY: i32 = 24 * 60;

pub fn day_exists(year: i32, month: i32, day: i32) -> bool {
    let is_leap_year = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + i32::from(is_leap_year),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    (1..=days).contains(&day)
}

/// A leap second can only end a day in UTC. `minutes` are since local midnight, and the offset is east of UTC.
pub fn second_exists(minutes: i32, second: i32, offset_minutes: i32) -> bool {
    let ends_day = (minutes - offset_minutes + 1) % MINUTES_PER_DAY == 0;
    second < 60 || ends_day
}

#[cfg(test)]
mod tests {
    use super::*;

    fn days_in(year: i32) -> usize {
        let days = (0..14).flat_map(|month| (0..33).map(move |day| day_exists(year, month, day)));
        days.filter(|exists| *exists).count()
    }

    #[test]
    fn years_have_their_lengths() {
        assert_eq!([2023, 2024, 1900, 2000].map(days_in), [365, 366, 365, 366]);
    }

    #[test]
    fn months_end_on_their_last_days() {
        let last_day = |month| (1..33).rfind(|&day| day_exists(2025, month, day));
        let lengths: Vec<_> = (1..=12).filter_map(last_day).collect();
        assert_eq!(lengths, [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]);
    }

    #[test]
    fn a_leap_second_ends_the_day_in_utc() {
        let exists = |minutes, offset_minutes| second_exists(minutes, 60, offset_minutes);
        assert!(exists(23 * 60 + 59, 0));
        assert!(exists(15 * 60 + 59, -8 * 60));
        assert!(exists(29, 30));
        assert!(!exists(23 * 60 + 59, 60));
        assert!(!exists(23 * 60 + 58, 0));
    }
}
