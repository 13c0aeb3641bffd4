//! The daily boards' numbers, and streaks.

use crate::clock::Day;

/// 1 January 2026, the day of daily number 1 on every server.
const FIRST_DAILY: Day = Day(20_454);

/// The number of a day's daily boards.
pub fn daily_number(day: Day) -> u32 {
    day.0.saturating_sub(FIRST_DAILY.0).max(0).unsigned_abs() + 1
}

/// A player's latest run of days with a move in a daily.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Streak {
    pub days: u32,
    pub last: Day,
}

impl Streak {
    /// What `streak` becomes with a move in the daily of `day`.
    pub fn extended(streak: Option<Self>, day: Day) -> Self {
        match streak {
            Some(streak) if streak.last >= day => streak,
            Some(streak) if streak.last == day.before() => Self {
                days: streak.days.saturating_add(1),
                last: day,
            },
            _ => Self { days: 1, last: day },
        }
    }

    /// Its days, or 0 once a whole day has gone by without a move.
    pub fn days_on(self, today: Day) -> u32 {
        if self.last >= today.before() {
            self.days
        } else {
            0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_lasts_until_a_whole_day_is_missed() {
        let mut streak = None;
        let mut lengths = Vec::new();
        for day in [10, 10, 11, 12, 11, 14] {
            streak = Some(Streak::extended(streak, Day(day)));
            lengths.extend(streak.map(|it| it.days));
        }
        assert_eq!(lengths, [1, 1, 2, 3, 3, 1]);
        assert_eq!(
            [14, 15, 16].map(|day| streak.unwrap().days_on(Day(day))),
            [1, 1, 0]
        );
    }

    #[test]
    fn the_first_daily_is_new_years_day_of_2026() {
        let new_year = "2026-01-01T00:00:00Z".parse::<jiff::Timestamp>().unwrap();
        assert_eq!(daily_number(Day::of(new_year.as_millisecond())), 1);
        assert_eq!(daily_number(Day(FIRST_DAILY.0 + 358)), 359);
    }
}
