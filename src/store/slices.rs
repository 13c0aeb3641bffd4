//! Starts chores and runs their slices. Chores are the jobs whose cost grows with the number of a
//! player's games.

use rusqlite::Result;

use super::games::GameRange;
use super::records::{Chore, ChoreKind, Score};
use super::reports;
use super::snapshot::Snapshot;
use crate::model::{GameId, PlayerId};

/// A slice ends once it has read or deleted this many rows. A game is deleted together with its
/// chunks, so a slice may go over by one game's: at most 15,625 rows.
const ROWS_PER_SLICE: usize = 250;

/// What one slice of a chore has done.
#[derive(Debug, Default)]
pub struct Slice {
    pub is_last: bool,
    /// The scores that a recount has found, for the leaderboard.
    pub scores: Vec<Score>,
}

/// Removes everything that queries can find of a player, and schedules a chore to delete the rest.
pub fn begin_erasing(tables: Snapshot, player: PlayerId) -> Result<()> {
    tables.players().erase_personal_data(player)?;
    tables.totals().delete_of(player)?;
    tables.races().delete_ratings_of(player)?;
    tables.contests().erase_player(player)?;
    reports::delete_made_by(tables.0, player)?;
    tables.chores().remove(ChoreKind::Recount, player)?;
    tables.chores().set(ChoreKind::Erase, player, None)
}

/// Takes a ranked game out of the statistics, and schedules a chore to find the next best. Returns
/// the game's player.
pub fn begin_striking(tables: Snapshot, game: GameId) -> Result<Option<PlayerId>> {
    let Some(player) = tables.games().ranked_player(game)? else {
        return Ok(None);
    };
    tables.totals().subtract(player, game)?;
    tables.games().mark_struck(game)?;
    tables.chores().set(ChoreKind::Recount, player, None)?;
    Ok(Some(player))
}

/// Does the next slice of a chore. The last one takes the chore off the list.
pub fn work_on(tables: Snapshot, chore: Chore) -> Result<Slice> {
    let Some(after) = tables.chores().progress(chore)? else {
        return Ok(Slice {
            is_last: true,
            scores: Vec::new(),
        });
    };
    match chore.kind {
        ChoreKind::Erase => Ok(Slice {
            is_last: erase_some(tables, chore.player)?,
            scores: Vec::new(),
        }),
        ChoreKind::Recount => recount_some(tables, chore.player, after),
    }
}

/// Deletes one slice of a player's rows. Returns true once none are left.
fn erase_some(tables: Snapshot, player: PlayerId) -> Result<bool> {
    // This count includes the chunks that go with each game.
    let enough = tables.0.total_changes() + ROWS_PER_SLICE as u64;
    while tables.0.total_changes() < enough {
        let found_one =
            tables.games().delete_one_of(player)? || tables.races().delete_one_result_of(player)?;
        if !found_one {
            tables.players().delete(player)?;
            return Ok(true);
        }
    }
    Ok(false)
}

fn recount_some(tables: Snapshot, player: PlayerId, after: Option<GameId>) -> Result<Slice> {
    let past = tables
        .games()
        .next_past_games(player, after, ROWS_PER_SLICE)?;
    let mut scores = Vec::new();
    // Every slice also reads the few current games, because one of them may become a past game
    // after the recount has passed its id.
    for range in [past, GameRange::current_games_of(player)] {
        tables.totals().raise_best(range)?;
        tables
            .games()
            .each_score_in(range, |score| scores.push(score))?;
    }
    let is_last = past.last.is_none();
    if is_last {
        tables.chores().remove(ChoreKind::Recount, player)?;
    } else {
        tables.chores().set(ChoreKind::Recount, player, past.last)?;
    }
    Ok(Slice { is_last, scores })
}
