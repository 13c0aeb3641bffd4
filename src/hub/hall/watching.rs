//! Starting and ending watching, and which games may be watched.

use super::coordinator::Hall;
use super::{activity, who};
use crate::clock::{Day, Now};
use crate::hub::hall::TrackedGame;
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
            first_watchable(hall, me, &order, now.day())?
        }
    };
    check_watchable(hall, me, id, now.day())?;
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

/// Refuses to let anyone see tiles that they could still be dealt.
pub fn check_watchable(
    hall: &Hall,
    watcher: PlayerId,
    id: PlayerId,
    today: Day,
) -> Result<(), Refusal> {
    let race = hall.races.of(id);
    if race.is_some_and(|race| race.status() != RaceStatus::Over && race.has_racer(watcher)) {
        return Cause::NotAllowed.refuse("You cannot watch a rival while your race is on.");
    }
    let game = hall.roster.player(id)?.game();
    // The seed of a past day is public.
    let Some(day) = game.info().mode.day().filter(|&day| day >= today) else {
        return Ok(());
    };
    let is_past_it = |own: &TrackedGame| {
        own.info().mode.day() == Some(day)
            && own.position().variant == game.position().variant
            && own.position().over
    };
    if !hall
        .roster
        .player(watcher)?
        .games()
        .open_games()
        .any(is_past_it)
    {
        return Cause::NotAllowed
            .refuse("You may watch the daily board once your own /daily is over.");
    }
    Ok(())
}

/// Whether `player` is online and playing that game now, so that `/watch` would show it.
pub fn can_watch(
    hall: &Hall,
    watcher: Option<PlayerId>,
    player: Name,
    game: GameId,
    today: Day,
) -> bool {
    let Ok(id) = hall.roster.names().online_as(player) else {
        return false;
    };
    hall.game_of(id).is_ok_and(|state| {
        let is_allowed = match watcher {
            Some(watcher) => watcher == id || check_watchable(hall, watcher, id, today).is_ok(),
            None => state.mode.day().is_none(),
        };
        is_allowed && state.id == game && !state.position.over
    })
}

/// The first of `candidates` who has a game in play that `watcher` may see.
fn first_watchable(
    hall: &Hall,
    watcher: PlayerId,
    candidates: &[PlayerId],
    today: Day,
) -> Result<PlayerId, Refusal> {
    let found = candidates.iter().copied().find(|&id| {
        id != watcher
            && who::presence(hall, id).is_some_and(who::is_in_play)
            && check_watchable(hall, watcher, id, today).is_ok()
    });
    found.ok_or_else(|| Cause::NotFound.because("Nobody else is playing right now."))
}
