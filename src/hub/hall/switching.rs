//! Switches a player to another of their own games.

use super::activity;
use super::contests;
use super::coordinator::Hall;
use super::daily_opening::daily_opening;
use super::ids_and_seeds::IdsAndSeeds;
use super::player::{Change, Player};
use super::tracked_game::{Slot, TrackedGame};
use crate::clock::{Day, Now};
use crate::game::{Game, Variant};
use crate::model::{Cause, Mode, PlayerId, Refusal};
use crate::secret::DailyKey;

/// Switches to the player's game of a variant, or starts one.
pub fn to_variant(
    hall: &mut Hall,
    me: PlayerId,
    variant: Variant,
    now: Now,
) -> Result<(), Refusal> {
    hall.races.check_not_racing(me)?;
    activity::return_to_own_game(hall, me, now);
    let shown = hall.game_of(me)?.id;
    hall.change_player(me, now, |player, ids| Ok(player.switch_to(variant, ids)))?;
    contests::close_games(hall, me, now);
    if hall.game_of(me)?.id != shown {
        hall.messenger()
            .tell_watchers(me, &format!("switches to {variant}"), now);
    }
    Ok(())
}

/// Switches to the player's try at today's daily board, or starts it.
pub fn to_daily(hall: &mut Hall, me: PlayerId, variant: Variant, now: Now) -> Result<(), Refusal> {
    hall.races.check_not_racing(me)?;
    let key = hall.daily_key;
    hall.change_player(me, now, |player, ids| {
        open_daily(player, variant, now.day(), &key, ids)
    })?;
    activity::return_to_own_game(hall, me, now);
    Ok(())
}

/// Everyone has the same opening, but a seed of their own, so a second identity cannot scout the tiles.
fn open_daily(
    player: &mut Player,
    variant: Variant,
    today: Day,
    key: &DailyKey,
    ids: &mut IdsAndSeeds,
) -> Result<Change, Refusal> {
    let is_todays = |game: &TrackedGame| {
        game.slot() == Slot::Daily(variant) && game.info().mode.day() == Some(today)
    };
    // The game itself is gone if it could not be read, or if the clock has left the day and returned.
    if player.profile().daily_tries.contains(variant, today)
        && !player.games().open_games().any(is_todays)
    {
        return Cause::NotAllowed
            .refuse("You have had your try at today's board. The next opens at midnight UTC.");
    }
    Ok(player.switch_to_game(is_todays, || {
        let opening = daily_opening(variant, today, key);
        let game = Game::with_opening(variant, ids.take_seed(), Some(opening));
        TrackedGame::new(ids.next.take_game(), game, Mode::Daily(today))
    }))
}
