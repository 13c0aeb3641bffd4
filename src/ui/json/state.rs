//! A game as JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::game::{Direction, Position, Variant};
use crate::model::{self, GameId, GameState};
use crate::ui::Moves;

/// A game as it stands, and what the line of moves that led here did.
#[derive(Serialize)]
#[serde(tag = "type", rename = "state")]
pub struct State {
    #[serde(flatten)]
    variant: Variant,
    /// The tiles' numbers row by row, with 0 for an empty cell.
    board: Vec<i64>,
    score: u64,
    moves: u32,
    moved: bool,
    gained: u64,
    spawned: Option<Spawned>,
    /// What the next tile may be, in a game that shows it.
    next: Option<Vec<i64>>,
    /// The moves that change the board.
    legal: Vec<Direction>,
    won: bool,
    over: bool,
    ranked: bool,
    mode: model::Mode,
    /// Once a puzzle has been answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Value>,
    /// Something that the board does not show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(flatten)]
    for_pages: Option<PageFields>,
    /// What a page's screen reader says of the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
}

/// The tile that the last move brought, and its index in `board`.
#[derive(Serialize)]
struct Spawned {
    index: usize,
    value: i64,
}

impl State {
    pub fn new(state: &GameState, line: Moves) -> Self {
        let GameState { position, mode, .. } = state;
        let board = board_of(position);
        let moved = line.count > 0;
        let spawned = match position.last {
            Some(last) if moved => last.spawned.map(usize::from),
            _ => None,
        };
        Self {
            variant: position.variant,
            spawned: spawned.map(|index| Spawned {
                index,
                value: board[index],
            }),
            board,
            score: position.score,
            moves: position.moves,
            moved,
            gained: line.gained,
            next: next_of(position),
            legal: Direction::ALL
                .into_iter()
                .filter(|&it| position.allows(it))
                .collect(),
            won: position.won,
            over: position.over,
            ranked: mode.is_ranked(),
            mode: *mode,
            verdict: None,
            message: None,
            for_pages: None,
            words: None,
        }
    }

    /// A state as an event carries it: as if it answered the game's last move.
    pub fn after_last_move(state: &GameState) -> Self {
        let moves = state.position.last.map(|last| Moves {
            count: 1,
            gained: last.gained,
        });
        Self::new(state, moves.unwrap_or_default())
    }

    pub fn add_page_fields(&mut self, state: &GameState) {
        self.for_pages = Some(PageFields::new(state));
    }
}

/// The tiles' numbers row by row.
pub fn board_of(position: &Position) -> Vec<i64> {
    position.variant.values(&position.board)
}

/// What the next tile may be, in a game that shows it.
pub fn next_of(position: &Position) -> Option<Vec<i64>> {
    let shown = position.supply.shown();
    (!shown.is_empty()).then(|| shown.map(|tile| position.variant.value(tile)).collect())
}

/// The extra fields of a `state` over a WebSocket, so that a web page need not
/// know the rules.
#[derive(Serialize)]
struct PageFields {
    id: GameId,
    title: String,
    /// The tile motions of each move that changes the board, by its letter.
    /// They do not reveal the next tile, because a position has no random
    /// state.
    slides: BTreeMap<char, Vec<Motion>>,
    /// Whether tiles move one cell at a time, so that a half-made swipe can show a move.
    one_cell: bool,
    /// The move that led here.
    last: Option<Direction>,
    progress: Progress,
    /// The game's clock.
    ms: Option<u32>,
}

impl PageFields {
    fn new(state: &GameState) -> Self {
        let position = &state.position;
        let slide =
            |direction: Direction| Some((direction.letter(), motions(position, direction)?));
        Self {
            id: state.id,
            title: position.variant.to_string(),
            slides: Direction::ALL.into_iter().filter_map(slide).collect(),
            one_cell: position.variant.about().enters_behind(),
            last: position.last.map(|last| last.direction),
            progress: Progress::of(position),
            ms: state.timing.map(|timing| timing.played_ms),
        }
    }
}

/// How far the board is from its next larger tile.
#[derive(Serialize)]
struct Progress {
    top: i64,
    next: i64,
    /// What one each of the other tiles adds up to, as a share of what the top one lacks.
    percent: u8,
}

impl Progress {
    fn of(position: &Position) -> Self {
        let Position { variant, board, .. } = position;
        let size = |tile| u128::from(variant.value(tile).unsigned_abs());
        let top = board.top();
        let mut larger = (top..=variant.about().largest).filter(|&it| size(it) > size(top));
        let next = larger.next().unwrap_or(top);
        let count = |tile| board.tiles().iter().filter(|&&it| it == tile).count();
        let on_the_way = (1..=top).filter(|&tile| count(tile) > usize::from(tile == top));
        let others: u128 = on_the_way.map(size).sum();
        let share = (100 * others).checked_div(size(next) - size(top));
        Self {
            top: variant.value(top),
            next: variant.value(next),
            percent: share.unwrap_or(100).min(100) as u8,
        }
    }
}

/// One tile going from cell to cell.
#[derive(Serialize)]
pub struct Motion {
    from: usize,
    to: usize,
    /// What it makes with the tile that is there.
    merged: Option<i64>,
}

/// The tiles that a move displaces, ordered in each line from the wall outward.
/// `None` if the move cannot be made.
pub fn motions(position: &Position, direction: Direction) -> Option<Vec<Motion>> {
    if position.over {
        return None;
    }
    let mut motions = Vec::new();
    position.slide(direction, |motion| {
        if motion.from != motion.to {
            motions.push(Motion {
                from: motion.from,
                to: motion.to,
                merged: motion.merged.map(|tile| position.variant.value(tile)),
            });
        }
    })?;
    Some(motions)
}
