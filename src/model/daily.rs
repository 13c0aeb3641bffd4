//! The daily boards' numbers, and streaks.

use crate::clock::Day;
use crate::game::Variant;

/// 1 January 2026, the day of daily number 1 on every server.
const FIRST_DAILY: Day = Day(20_454);

/// The number of a day's daily boards.
pub fn daily_number(day: Day) -> u32 {
    day.0.saturating_sub(FIRST_DAILY.0).max(0).unsigned_abs() + 1
}

/// Enough for a week of every daily.
const TRIES_KEPT: usize = 16;

/// A daily board in which a player has moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DailyTry {
    pub variant: Variant,
    pub day: Day,
    /// The days in a row, up to this one, with a move in any daily.
    pub streak: u32,
}

/// A player's latest tries, in the order in which they began. Each is looked up by its day, so a
/// day on which the clock was wrong affects no other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DailyTries(pub Box<[DailyTry]>);

impl DailyTries {
    pub fn contains(&self, variant: Variant, day: Day) -> bool {
        self.0
            .iter()
            .any(|it| (it.variant, it.day) == (variant, day))
    }

    pub fn add(&mut self, variant: Variant, day: Day) {
        let streak = self
            .streak_up_to(day)
            .max(self.streak_up_to(day.before()).saturating_add(1));
        let kept = &self.0[self.0.len().saturating_sub(TRIES_KEPT - 1)..];
        self.0 = [
            kept,
            &[DailyTry {
                variant,
                day,
                streak,
            }],
        ]
        .concat()
        .into();
    }

    /// The streak that ended or went on with this day, or 0 if the day had no move.
    pub fn streak_up_to(&self, day: Day) -> u32 {
        let that_day = self.0.iter().filter(|it| it.day == day);
        that_day.map(|it| it.streak).max().unwrap_or(0)
    }

    /// The current streak. It lasts until a whole day has gone by without a move.
    pub fn streak_on(&self, today: Day) -> u32 {
        self.streak_up_to(today)
            .max(self.streak_up_to(today.before()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_lasts_until_a_whole_day_is_missed() {
        let mut tries = DailyTries::default();
        let lengths = [10, 10, 11, 12, 11, 14].map(|day| {
            tries.add(Variant::default(), Day(day));
            tries.streak_on(Day(day))
        });
        // A day that the clock returns to has the streak that it had then.
        assert_eq!(lengths, [1, 1, 2, 3, 2, 1]);
        assert_eq!([14, 15, 16].map(|day| tries.streak_on(Day(day))), [1, 1, 0]);
    }

    #[test]
    fn the_first_daily_is_new_years_day_of_2026() {
        let new_year = "2026-01-01T00:00:00Z".parse::<jiff::Timestamp>().unwrap();
        assert_eq!(daily_number(Day::of(new_year.as_millisecond())), 1);
        assert_eq!(daily_number(Day(FIRST_DAILY.0 + 358)), 359);
    }
}
