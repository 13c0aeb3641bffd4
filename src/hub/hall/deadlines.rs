//! Does what has fallen due in the hall: saves, wake-ups, held places, a new day, contests and races.

use super::contests;
use super::coordinator::Hall;
use super::racing::SolverTurn;
use super::wakeups::Crowd;
use super::{activity, racing};
use crate::clock::Now;
use crate::model::PlayerId;

/// How many players are saved in one tick, so that keys are answered in between.
const SAVES_PER_TICK: usize = 32;

/// Returns the races whose solver should now think.
pub fn tick(hall: &mut Hall, now: Now) -> Vec<SolverTurn> {
    let due = std::iter::from_fn(|| hall.unsaved.pop_due(now.instant));
    let due: Vec<PlayerId> = due.take(SAVES_PER_TICK).collect();
    hall.save_and_post(&due, now);
    hall.wakeups
        .advance(now.instant, &hall.roster, &hall.audiences);
    while let Some(player) = hall.held.overdue(now.instant) {
        activity::drop_held_place(hall, player, now);
    }
    // Screens show the daily, the streak and today's ranks.
    if std::mem::replace(&mut hall.ticked, now).day() != now.day() {
        hall.messenger().wake(Crowd::Everyone);
    }
    contests::advance(hall, now);
    let mut turns = Vec::new();
    for id in hall.races.take_due(now.instant) {
        racing::advance(hall, id, now);
        turns.extend(racing::take_solver_turn(hall, id, now));
    }
    turns
}
