//! Starting and ending watching, and which games may be watched.

use super::coordinator::Hall;
use super::{activity, who};
use crate::clock::Now;

use crate::model::{Cause, GameId, Handle, PlayerId, RaceStatus, Refusal};
use crate::name::Name;

/// The name of the activity.
pub const WATCHING: &str = "watching";

/// Starts watching the named player, or else the best game in play. Returns the
/// watched player.
pub fn watch(
    hall: &mut Hall,
    me: PlayerId,
    name: Option<Name>,
    now: Now,
) -> Result<Handle, Refusal> {
    hall.races.check_not_racing(me)?;
    let id = match name {
        Some(name) => hall.roster.other_online(me, name)?.id(),
        None => {
            let order = who::best_first(hall, now);
            first_watchable(hall, me, &order)?
        }
    };
    check_watchable(hall, me, id)?;
    activity::return_to_own_game(hall, me, now);
    hall.audiences.start(me, id);
    hall.set_activity(me, Some(WATCHING), None, now);
    hall.roster.notify(me);
    hall.roster.notify(id);
    Ok(hall.roster.player(id)?.handle())
}

pub fn is_watching(hall: &Hall, me: PlayerId) -> Result<bool, Refusal> {
    Ok(hall.audiences.watched_by(me).is_some())
}

/// Racers share their tiles, so watching a rival would show those to come.
fn check_watchable(hall: &Hall, watcher: PlayerId, id: PlayerId) -> Result<(), Refusal> {
    let race = hall.races.of(id);
    if race.is_some_and(|race| race.status() != RaceStatus::Over && race.has_racer(watcher)) {
        return Cause::NotAllowed.refuse("You cannot watch a rival while your race is on.");
    }

    Ok(())
}

/// Whether `player` is online and playing that game now, so that `/watch` would show it.
pub fn can_watch(hall: &Hall, player: PlayerId, game: GameId) -> bool {
    hall.roster.is_online(player)
        && hall
            .game_of(player)
            .is_ok_and(|state| state.id == game && !state.position.over)
}

/// The first of `candidates` who has a game in play that `watcher` may see.
fn first_watchable(
    hall: &Hall,
    watcher: PlayerId,
    candidates: &[PlayerId],
) -> Result<PlayerId, Refusal> {
    let found = candidates.iter().copied().find(|&id| {
        id != watcher
            && who::presence(hall, id).is_some_and(who::is_in_play)
            && check_watchable(hall, watcher, id).is_ok()
    });
    found.ok_or_else(|| Cause::NotFound.because("Nobody else is playing right now."))
}
