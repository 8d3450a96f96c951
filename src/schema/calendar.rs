//! Which days and seconds exist.

const MINUTES_PER_DAY: i32 = 24 * 60;

pub struct Day {
    pub year: i32,
    pub month: i32,
    pub day: i32,
}

impl Day {
    pub fn exists(&self) -> bool {
        let is_leap_year = self.year % 4 == 0 && (self.year % 100 != 0 || self.year % 400 == 0);
        let days = match self.month {
            2 => 28 + i32::from(is_leap_year),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => 0,
        };
        (1..=days).contains(&self.day)
    }
}

pub struct TimeOfDay {
    /// Since local midnight.
    pub minutes: i32,
    pub second: i32,
    /// East of UTC.
    pub offset_minutes: i32,
}

impl TimeOfDay {
    /// A leap second can only end a day in UTC.
    pub fn exists(&self) -> bool {
        let ends_day = (self.minutes - self.offset_minutes + 1) % MINUTES_PER_DAY == 0;
        self.second < 60 || ends_day
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn days_in(year: i32) -> usize {
        let days = (0..14).flat_map(|month| (0..33).map(move |day| Day { year, month, day }));
        days.filter(Day::exists).count()
    }

    #[test]
    fn years_have_their_lengths() {
        assert_eq!([2023, 2024, 1900, 2000].map(days_in), [365, 366, 365, 366]);
    }

    #[test]
    fn months_end_on_their_last_days() {
        let last_day = |month| {
            (1..33).rfind(|&day| {
                Day {
                    year: 2025,
                    month,
                    day,
                }
                .exists()
            })
        };
        let lengths: Vec<_> = (1..=12).filter_map(last_day).collect();
        assert_eq!(lengths, [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]);
    }

    #[test]
    fn a_leap_second_ends_the_day_in_utc() {
        let exists = |minutes, offset_minutes| {
            TimeOfDay {
                minutes,
                second: 60,
                offset_minutes,
            }
            .exists()
        };
        assert!(exists(23 * 60 + 59, 0));
        assert!(exists(15 * 60 + 59, -8 * 60));
        assert!(exists(29, 30));
        assert!(!exists(23 * 60 + 59, 60));
        assert!(!exists(23 * 60 + 58, 0));
    }
}
