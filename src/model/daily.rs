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
