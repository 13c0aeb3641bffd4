//! Expectimax through the rules, for any game, size and tile.

use std::sync::LazyLock;

use super::deepen::{self, Budget, Meter};
use super::opinion::Opinion;
use super::{Effort, shape};
use crate::game::{Board, Cells, Deck, Direction, EMPTY, Position, Tile, Variant};

/// A node is one cell of one push, so a budget takes about the same time on every board size.
const FULL_NODES: u64 = 15_000;
/// Enough to look two moves ahead, and three on a crowded board.
const CASUAL_NODES_PER_CELL: u64 = 40;
/// If a new tile could land on more cells than this, only an evenly spaced sample of them is
/// searched.
const MAX_ENTRIES: usize = 6;
/// With more empty cells than this, the search is shallow: there is no immediate danger, and games
/// on large boards are long.
const MANY_EMPTY_CELLS: usize = 16;
/// The number of tile codes that the tables cover, which is above every game's largest.
const CODES: usize = 64;

/// The value of every pair of adjacent tiles. The first index is the tile nearer the corner.
type Neighbours = [[f64; CODES]; CODES];

/// Each game's table, in the order of `Variant::games`.
static NEIGHBOURS: LazyLock<Vec<Box<Neighbours>>> =
    LazyLock::new(|| Variant::games().map(neighbours).collect());

/// The base-2 logarithm of a tile's number, rounded up.
fn rank(game: Variant, tile: Tile) -> u8 {
    let number = game.value(tile).unsigned_abs();
    number.saturating_mul(2).saturating_sub(1).max(1).ilog2() as u8
}

fn neighbours(game: Variant) -> Box<Neighbours> {
    let mut table = Box::new([[0.0; CODES]; CODES]);
    let tiles = (EMPTY..=game.about().largest).take(CODES);
    for first in tiles.clone() {
        for second in tiles.clone() {
            let merges = game.rules().merge(first, second).is_some();
            table[usize::from(first)][usize::from(second)] =
                shape::neighbours_value(rank(game, first), rank(game, second), merges);
        }
    }
    table
}

fn budget(board: &Board, effort: Effort) -> Budget {
    let nodes = match effort {
        Effort::Glance | Effort::Casual => CASUAL_NODES_PER_CELL * board.tiles().len() as u64,
        Effort::Full => FULL_NODES,
    };
    let depth = match effort {
        Effort::Glance => 1,
        Effort::Casual => 3,
        Effort::Full if board.vacant().len() > MANY_EMPTY_CELLS => 2,
        Effort::Full => 12,
    };
    Budget {
        nodes,
        depth,
        margin: shape::MARGIN,
    }
}

/// Evaluates each move. Returns `None` if no move changes the board.
pub fn opinion(position: &Position, effort: Effort) -> Option<Opinion> {
    let budget = budget(&position.board, effort);

    let shown: Vec<_> = position.supply.shown().map(|tile| (tile, 1)).collect();
    let arrivals = if shown.is_empty() {
        position.variant.rules().odds()
    } else {
        &shown
    };
    let moves = Direction::ALL
        .into_iter()
        .zip(pushes(position))
        .filter_map(|(direction, push)| Some((direction, push?)));
    deepen::choose(moves, budget, |push, depth, meter| {
        let mut search = Search {
            position: *position,
            meter,
        };
        search.before_tile(push, arrivals, position.supply.deck, depth - 1)
    })
}

/// A board after a push and before its new tile.
struct Push {
    board: Board,
    /// Where the new tile may enter.
    entries: Cells,
    /// The static evaluation of the board.
    value: f64,
}

/// Each push in the order of `Direction::ALL`, or `None` for one that moves nothing.
fn pushes(position: &Position) -> [Option<Push>; 4] {
    Direction::ALL.map(|direction| {
        let slid = position.slide(direction, |_| ())?;
        Some(Push {
            value: board_value(position.variant, &slid.board),
            board: slid.board,
            entries: slid.entries,
        })
    })
}

/// The static evaluation of a board: the sum over all pairs of neighbours.
pub fn board_value(game: Variant, board: &Board) -> f64 {
    let size = board.size();
    let tiles = board.tiles();
    let across: f64 = tiles.chunks(size).map(|row| line_value(game, row)).sum();
    across + pairs_value(game, tiles, &tiles[size..])
}

/// The static evaluation of one row or column, given from the corner outward.
pub fn line_value(game: Variant, line: &[Tile]) -> f64 {
    pairs_value(game, line, &line[1..])
}

fn pairs_value(game: Variant, firsts: &[Tile], seconds: &[Tile]) -> f64 {
    let neighbours = &*NEIGHBOURS[game.game_index()];
    let pair = |(&first, &second): (&Tile, &Tile)| {
        neighbours[usize::from(first) % CODES][usize::from(second) % CODES]
    };
    firsts.iter().zip(seconds).map(pair).sum()
}

/// One pass of the search below one move.
struct Search<'a> {
    /// A scratch position for calling the rules. Each node overwrites its board.
    position: Position,

    meter: &'a mut Meter,
}

impl Search<'_> {
    /// The expected value of a push, searched `depth` moves ahead. `arrivals` lists the tiles that
    /// may follow it, each with its weight.
    fn before_tile(&mut self, push: &Push, arrivals: &[(Tile, u8)], deck: Deck, depth: u8) -> f64 {
        if depth == 0 || self.meter.is_exhausted() {
            return push.value;
        }
        let stride = push.entries.len().div_ceil(MAX_ENTRIES).max(1);
        let mut total = 0.0;
        let mut weights = 0.0;
        for cell in push.entries.step_by(stride) {
            for &(tile, weight) in arrivals {
                self.position.board = push.board;
                self.position.board.tiles_mut()[cell] = tile;
                total += f64::from(weight) * self.before_move(deck, depth - 1);
                weights += f64::from(weight);
            }
        }
        total / weights
    }

    /// The value of the best move from the board in `self.position`. A move whose static value is
    /// far below another's is not searched.
    fn before_move(&mut self, deck: Deck, depth: u8) -> f64 {
        let pushes = pushes(&self.position);
        let nodes = pushes.len() * self.position.board.tiles().len();
        self.meter.spend(nodes as u64);
        let estimates = pushes.iter().flatten().map(|push| push.value);
        let Some(best_estimate) = estimates.reduce(f64::max) else {
            // A fixed penalty alone would be negligible beside very large tiles.
            let value = board_value(self.position.variant, &self.position.board);
            return value - value.abs() - shape::LOST;
        };
        if depth == 0 {
            return best_estimate;
        }
        let odds = self.position.variant.rules().odds();
        let shows_next = !self.position.supply.shown().is_empty();
        let mut search_pushes = |arrivals: &[(Tile, u8)], deck| {
            let mut best = f64::MIN;
            for push in pushes.iter().flatten() {
                if best_estimate - push.value <= shape::MARGIN {
                    best = best.max(self.before_tile(push, arrivals, deck, depth));
                }
            }
            best
        };
        if !shows_next {
            return search_pushes(odds, deck);
        }
        // The next card is shown before the move is chosen, so each card gets its own best move. In
        // such a game, `odds` holds the cards of a full deck.
        let deck = if deck == [0; 3] {
            std::array::from_fn(|card| odds.get(card).map_or(0, |&(_, count)| count))
        } else {
            deck
        };
        let mut total = 0.0;
        for card in (0..deck.len()).filter(|&card| deck[card] > 0) {
            let mut rest = deck;
            rest[card] -= 1;
            total += f64::from(deck[card]) * search_pushes(&[(card as Tile + 1, 1)], rest);
        }
        total / deck.into_iter().map(f64::from).sum::<f64>()
    }
}
