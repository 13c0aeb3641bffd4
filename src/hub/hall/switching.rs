//! Switches a player to another of their own games.

use super::activity;
use super::contests;
use super::coordinator::Hall;
use crate::clock::Now;
use crate::game::Variant;
use crate::model::{PlayerId, Refusal};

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
    activity::return_to_own_game(hall, me, now);
    let key = hall.daily_key;
    hall.change_player(me, now, |player, ids| {
        player.open_daily(variant, now.day(), &key, ids)
    })
}
