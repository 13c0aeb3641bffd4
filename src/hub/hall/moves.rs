//! Making a player's move, in their own game or in a race, and counting it against the limits.

use super::contests;
use super::coordinator::Hall;
use super::race::Race;
use super::racers::RacerKind;
use super::{racing, store_allowance};
use crate::clock::Now;
use crate::game::{Direction, Position};
use crate::model::{Cause, Event, GameState, League, Mode, PlayerId, Refusal};
use crate::store::size_of_game;

/// The result of one move.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    /// The position before, if the move changed anything.
    pub before: Option<Position>,
    pub state: GameState,
}

pub fn in_own_game(
    hall: &mut Hall,
    me: PlayerId,
    direction: Direction,
    now: Now,
) -> Result<Played, Refusal> {
    let league = hall.roster.check_may_change(me)?.league;
    let before = *hall.roster.player(me)?.game().position();
    contests::check_may_move(hall, me, now)?;
    admit_first_move(hall, me, &before, direction, now)?;
    hall.change_player(me, now, |player, ids| {
        player.play(direction, league, ids, now)
    })?;
    let player = hall.roster.player(me)?;
    let state = player.game().state();
    if state.position.won && !before.won && state.mode.is_on_leaderboard() {
        let Position { variant, moves, .. } = state.position;
        let news = format!("{} won {variant} in {moves} moves", player.handle());
        hall.messenger().publish_news(me, Event::Feed(news), now);
    }
    count(hall, me, before, state, now)
}

pub fn in_race(
    hall: &mut Hall,
    me: PlayerId,
    direction: Direction,
    now: Now,
) -> Result<Played, Refusal> {
    // The countdown or the race's time may have run out since the last tick.
    racing::advance_race_of(hall, me, now);
    let race = hall.races.of(me).ok_or_else(Race::not_started)?;
    race.check_running()?;
    // After a dropped connection, a program could otherwise take over a person's game.
    if hall.roster.visitor(me)?.league.is_bots()
        && race.racers.league_of(me) == Some(League::People)
    {
        return Cause::NotAllowed
            .refuse("You entered this race as a person, so a bot cannot move in it.");
    }
    let before = hall.game_of(me)?.position;
    admit_first_move(hall, me, &before, direction, now)?;
    let state = racing::play(hall, race.id(), RacerKind::Player(me), direction, now)?;
    let added = size_of_game(state.position.turn).saturating_sub(size_of_game(before.turn));
    if added > 0 {
        store_allowance::count(&mut hall.roster, &hall.gate, me, added, now);
    }
    count(hall, me, before, state, now)
}

/// Counts a guest against their address's limit, unless the store has them already. Call it before
/// whatever makes the store keep them.
pub fn admit_guest(hall: &Hall, me: PlayerId, now: Now) -> Result<(), Refusal> {
    if hall.roster.player(me)?.is_stored() {
        return Ok(());
    }
    let address = hall.roster.visitor(me)?.entrance.address;
    hall.gate.admit_guest(address, now.instant)
}

/// Only a move that changes the board makes the store keep a guest.
fn admit_first_move(
    hall: &Hall,
    me: PlayerId,
    position: &Position,
    direction: Direction,
    now: Now,
) -> Result<(), Refusal> {
    if hall.roster.player(me)?.is_stored() || !position.allows(direction) {
        return Ok(());
    }
    admit_guest(hall, me, now)
}

/// Counts a move in the metrics, and a game's first move against the address's limit of games.
fn count(
    hall: &Hall,
    me: PlayerId,
    before: Position,
    state: GameState,
    now: Now,
) -> Result<Played, Refusal> {
    if state.position.turn == before.turn {
        return Ok(Played {
            before: None,
            state,
        });
    }
    let entrance = hall.roster.visitor(me)?.entrance;
    hall.metrics.moves.inc();
    hall.metrics.door(entrance.door).moves.inc();
    if state.position.moves == 1 && state.mode != Mode::Practice {
        hall.gate.count_game(entrance.address, now.instant);
    }
    if state.position.over {
        hall.metrics.games.inc();
    }
    Ok(Played {
        before: Some(before),
        state,
    })
}
