//! The rows of the leaderboard that stand beside the board.

use crate::clock::Now;
use crate::game::Tile;
use crate::hub::{Hub, PlayerView};
use crate::model::{DailyDay, GameId, GameState, Listing, Merit, Mode, Period, Table};
use crate::ui::screen::{Frame, Rank, Shared, Window};

/// Below this rank nearly every move passes someone, so the rows stand still for some moves at a
/// time.
const CROWDED_FROM_RANK: u32 = 100;
const CROWDED_MOVES: u32 = 20;

/// The ranks around one game. They change for a player only when they pass someone or hear news, so
/// they are kept from frame to frame.
pub struct Ranks {
    game: GameId,
    good_until: GoodUntil,
    /// The player's best on that table.
    best: u64,
    rows: Shared<[Rank]>,
}

/// For how long the rows that were looked up may be shown.
#[derive(Clone, Copy)]
enum GoodUntil {
    /// Until the score is above this.
    Score(u64),
    /// Until the game has this many moves.
    Moves(u32),
    /// They must be looked up again.
    Stale,
}

impl Ranks {
    /// The ranks for `view`: the `old` ones if they are still good.
    pub fn refresh(
        old: Option<Self>,
        hub: &Hub,
        view: &PlayerView,
        window: Window,
        now: Now,
    ) -> Self {
        let Some(old) = old else {
            return Self::look_up(hub, view, window, now);
        };
        if old.is_good_for(&view.state) {
            return old;
        }
        let mut new = Self::look_up(hub, view, window, now);
        // A screen compares rows by identity, so equal ones keep theirs.
        if *new.rows == *old.rows {
            new.rows = old.rows;
        }
        new
    }

    pub fn mark_stale(&mut self) {
        self.good_until = GoodUntil::Stale;
    }

    /// The player's best score, with the game in play.
    pub fn best(&self, state: &GameState) -> u64 {
        self.best.max(ranked_score(state))
    }

    pub fn rows(&self) -> Shared<[Rank]> {
        self.rows.clone()
    }

    /// Whether the player's own row can show the score in play without a change of rank.
    pub fn follows(&self, state: &GameState) -> bool {
        let keeps_rank =
            matches!(self.good_until, GoodUntil::Score(most) if state.position.score <= most);
        state.mode.has_table() && keeps_rank
    }

    fn is_good_for(&self, state: &GameState) -> bool {
        let is_within = match self.good_until {
            GoodUntil::Score(most) => ranked_score(state) <= most,
            GoodUntil::Moves(moves) => state.position.moves < moves,
            GoodUntil::Stale => false,
        };
        is_within && self.game == state.id && !state.position.over
    }

    fn look_up(hub: &Hub, view: &PlayerView, window: Window, now: Now) -> Self {
        let state = &view.state;
        let table = |listing| Table {
            listing,
            league: view.league,
        };
        let scores = |period| table(Listing::Scores(state.position.variant, period));
        let daily = table(Listing::Daily(state.position.variant, DailyDay::Today));
        let (shown_table, best_table) = match state.mode {
            Mode::Daily(_) => (daily, daily),
            _ => (scores(Period::Today), scores(Period::All)),
        };
        let day = state.mode.day().unwrap_or(now.day());
        let count = Frame::of(window).rank_rows();
        let top = hub.top(shown_table, day, count, Some(view.shown_player));
        let best = hub.best(best_table, day, view.shown_player.player);

        let own_rank = top.you.map(|row| row.rank);
        let rows: Vec<Rank> = (top.first.iter().chain(&top.near))
            .filter(|row| is_shown(row.rank, own_rank, count as u32))
            .map(|row| Rank {
                rank: row.rank,
                handle: row.handle,
                score: row.merit.points(),
                tile: top_tile(row.merit, state),
                own: own_rank == Some(row.rank),
            })
            .collect();
        let good_until = match own_rank {
            // The first point puts them on the table.
            None => GoodUntil::Score(0),
            Some(rank) if rank > CROWDED_FROM_RANK && state.mode.has_table() => {
                GoodUntil::Moves(state.position.moves + CROWDED_MOVES)
            }
            Some(_) => {
                let above = rows.windows(2).find(|pair| pair[1].own);
                GoodUntil::Score(above.map_or(u64::MAX, |pair| pair[0].score))
            }
        };
        Self {
            game: state.id,
            good_until,
            best: best.map_or(0, Merit::points),
            rows: Shared::from(rows),
        }
    }
}

/// The first rows, or else the leaders and the player with a neighbour on each side.
fn is_shown(rank: u32, own_rank: Option<u32>, count: u32) -> bool {
    match own_rank {
        Some(own) if own > count => rank <= count - 3 || rank.abs_diff(own) <= 1,
        _ => rank <= count,
    }
}

fn top_tile(merit: Merit, state: &GameState) -> Tile {
    match merit {
        Merit::Game { tile, .. } => state.position.variant.tile(tile.into()).unwrap_or_default(),
        Merit::Rating { .. } => Tile::default(),
    }
}

/// What the game has scored towards a table.
fn ranked_score(state: &GameState) -> u64 {
    if state.mode.has_table() {
        state.position.score
    } else {
        0
    }
}
