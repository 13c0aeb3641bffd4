//! Ending what a player is doing, so that they are at their own game again.

use super::coordinator::Hall;
use super::racing;
use crate::clock::Now;
use crate::model::PlayerId;

/// Whether a player is doing anything but playing their own game.
pub fn has_any(hall: &Hall, id: PlayerId) -> bool {
    hall.roster.activity(id).is_some() || hall.has_company(id)
}

/// Ends whatever else a player is doing. In a race that is not over, they forfeit.
pub fn return_to_own_game(hall: &mut Hall, id: PlayerId, now: Now) {
    hall.stop_watching(id);
    racing::leave(hall, id, now);
    hall.set_activity(id, None, None, now);
}

/// Stops waiting for a player whose connection has dropped. Their profile still names the
/// activity, so they are told of this when they return.
pub(super) fn drop_held_place(hall: &mut Hall, id: PlayerId, now: Now) {
    if hall.held.remove(id) {
        hall.stop_watching(id);
        racing::leave(hall, id, now);
        hall.roster.set_activity(id, None);
        hall.unpin(id);
    }
}
