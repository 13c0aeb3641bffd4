//! The rows of the leaderboard that stand beside the board.

use std::sync::Arc;

use crate::clock::Now;
use crate::game::Tile;
use crate::hub::{Seat, Viewer};
use crate::model::{
    DailyDay, GameId, GameState, Mode, Period, PlayerId, Refusal, RowResult, Table, TableKind,
};
use crate::ui::scene::Rank;

/// Below this rank nearly every move passes someone, so the rows are looked up
/// only every `CROWDED_MOVES` moves.
const CROWDED_FROM_RANK: u32 = 100;
const CROWDED_MOVES: u32 = 20;

/// The leaderboard rows around one game. They are cached between frames, since
/// they change only when the player passes someone or is notified.
pub struct Ranks {
    game: GameId,
    valid_until: ValidUntil,
    /// The player's best on that table.
    pub best: u64,
    pub rows: Arc<[Rank]>,
}

/// For how long the rows that were looked up may be shown.
#[derive(Clone, Copy)]
enum ValidUntil {
    /// Until the score is above this.
    Score(u64),
    /// Until the game has this many moves.
    Moves(u32),
}

impl Ranks {
    /// `count` rows around `player`, whose game on the board is `state`.
    pub fn look_up(
        seat: &Seat,
        player: PlayerId,
        state: &GameState,
        count: usize,
        now: Now,
    ) -> Result<Self, Refusal> {
        let (viewer, league) = seat.look(|hall, _| {
            let shown = hall.roster.player(player)?;
            let game = shown.game();
            let viewer = Viewer {
                player,
                handle: shown.handle(),
                live: game.score(player),
            };
            // A game without moves will count in the league of the connection
            // that makes the first.
            let visitor = hall
                .roster
                .visitor(player)
                .ok()
                .filter(|_| game.position().moves == 0);
            Ok((viewer, visitor.map_or(game.info().league, |it| it.league)))
        })?;
        let hub = seat.hub();
        let table = |kind| Table { kind, league };
        let scores = |period| table(TableKind::Scores(state.position.variant, period));
        let daily = table(TableKind::Daily(state.position.variant, DailyDay::Today));
        let (shown_table, best_table) = match state.mode {
            Mode::Daily(_) => (daily, daily),
            _ => (scores(Period::Today), scores(Period::All)),
        };
        let day = state.mode.day().unwrap_or(now.day());
        let top = hub.top(shown_table, day, count, Some(viewer));
        let best = hub.best(best_table, day, player);

        let own_rank = top.you.map(|row| row.rank);
        let rows: Vec<Rank> = (top.first.iter().chain(&top.near))
            .filter(|row| is_shown(row.rank, own_rank, count as u32))
            .map(|row| Rank {
                rank: row.rank,
                handle: row.handle,
                score: row.result.points(),
                tile: top_tile(row.result, state),
                own: own_rank == Some(row.rank),
            })
            .collect();
        let valid_until = match own_rank {
            // The first point puts them on the table.
            None => ValidUntil::Score(0),
            Some(rank) if rank > CROWDED_FROM_RANK && state.mode.is_on_leaderboard() => {
                ValidUntil::Moves(state.position.moves + CROWDED_MOVES)
            }
            Some(_) => {
                let above = rows.windows(2).find(|pair| pair[1].own);
                ValidUntil::Score(above.map_or(u64::MAX, |pair| pair[0].score))
            }
        };
        Ok(Self {
            game: state.id,
            valid_until,
            best: best.map_or(0, RowResult::points),
            rows: rows.into(),
        })
    }

    /// Whether the player's own row can show the score in play without a change of rank.
    pub fn follows(&self, state: &GameState) -> bool {
        let keeps_rank =
            matches!(self.valid_until, ValidUntil::Score(most) if state.position.score <= most);
        state.mode.is_on_leaderboard() && keeps_rank
    }

    pub fn are_valid_for(&self, state: &GameState) -> bool {
        let is_within = match self.valid_until {
            ValidUntil::Score(most) => {
                !state.mode.is_on_leaderboard() || state.position.score <= most
            }
            ValidUntil::Moves(moves) => state.position.moves < moves,
        };
        is_within && self.game == state.id && !state.position.over
    }
}

/// Whether a row is shown: the first rows, or else the leaders and the player
/// with a neighbour on each side.
fn is_shown(rank: u32, own_rank: Option<u32>, count: u32) -> bool {
    match own_rank {
        Some(own) if own > count => rank <= count - 3 || rank.abs_diff(own) <= 1,
        _ => rank <= count,
    }
}

fn top_tile(result: RowResult, state: &GameState) -> Tile {
    match result {
        RowResult::Game { tile, .. } => {
            state.position.variant.tile(tile.into()).unwrap_or_default()
        }
        RowResult::Rating { .. } => Tile::default(),
    }
}
