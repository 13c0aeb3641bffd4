//! Expectimax through the rules, for any game, size and tile.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::deepen::{self, Budget, Meter};
use super::{Effort, shape};
use crate::game::{Board, Cells, Direction, EMPTY, Position, Tile, Variant};

/// A node is one cell of one push, so a budget takes about as long on every size.
const FULL_NODES: u64 = 15_000;
/// Enough to look two moves ahead, and three on a crowded board.
const CASUAL_NODES_A_CELL: u64 = 40;
/// Where a new tile could land on more cells than this, evenly spaced ones stand for the rest.
const MOST_ENTRIES: usize = 6;
/// With more empty cells than this no danger is near, and a large board's game is long.
const ROOMY: usize = 16;
/// Above every game's largest tile.
const CODES: usize = 64;

/// The value of each tile beside each other one, the first being nearer the corner.
type Neighbours = [[f64; CODES]; CODES];

static NEIGHBOURS: LazyLock<HashMap<&str, Box<Neighbours>>> = LazyLock::new(|| {
    Variant::games()
        .map(|game| (game.name(), neighbours(game)))
        .collect()
});

fn neighbours(game: Variant) -> Box<Neighbours> {
    // The power of two, rounded up.
    let rank = |tile: Tile| {
        game.value(tile)
            .unsigned_abs()
            .saturating_mul(2)
            .saturating_sub(1)
            .max(1)
            .ilog2() as Tile
    };
    let mut table = Box::new([[0.0; CODES]; CODES]);
    let tiles = (EMPTY..=game.about().largest).take(CODES);
    for first in tiles.clone() {
        for second in tiles.clone() {
            let merges = game.rules().merge(first, second).is_some();
            table[usize::from(first)][usize::from(second)] =
                shape::neighbours_value(rank(first), rank(second), merges);
        }
    }
    table
}

pub fn best_move(position: &Position, effort: Effort) -> Option<Direction> {
    let (nodes, depth) = match effort {
        Effort::Casual => (CASUAL_NODES_A_CELL * position.board.tiles().len() as u64, 3),
        Effort::Full if position.board.vacant().len() > ROOMY => (FULL_NODES, 2),
        Effort::Full => (FULL_NODES, 12),
    };
    let budget = Budget {
        nodes,
        depth,
        margin: shape::MARGIN,
    };
    let neighbours = &**NEIGHBOURS.get(position.variant.name())?;
    let shown: Vec<_> = position.supply.shown().map(|tile| (tile, 1)).collect();
    let arrivals = if shown.is_empty() {
        position.variant.rules().odds()
    } else {
        &shown
    };
    let moves = Direction::ALL.into_iter().zip(pushes(position, neighbours));
    deepen::choose(
        moves.filter_map(|(direction, push)| Some((direction, push?))),
        budget,
        |push, depth, meter| {
            Search {
                position: *position,
                neighbours,
                meter,
            }
            .before_tile(push, arrivals, position.supply.deck, depth - 1)
        },
    )
}

struct Push {
    board: Board,
    entries: Cells,
    value: f64,
}

fn pushes(position: &Position, neighbours: &Neighbours) -> [Option<Push>; 4] {
    Direction::ALL.map(|direction| {
        let slid = position.slide(direction, |_| ())?;
        Some(Push {
            value: value(&slid.board, neighbours),
            board: slid.board,
            entries: slid.entries,
        })
    })
}

fn value(board: &Board, neighbours: &Neighbours) -> f64 {
    let (size, tiles) = (board.size(), board.tiles());
    let pair = |(&first, &second): (&Tile, &Tile)| {
        neighbours[usize::from(first) % CODES][usize::from(second) % CODES]
    };
    let across: f64 = tiles
        .chunks(size)
        .map(|row| row.iter().zip(&row[1..]).map(pair).sum::<f64>())
        .sum();
    across + tiles.iter().zip(&tiles[size..]).map(pair).sum::<f64>()
}

struct Search<'a> {
    /// Only a way to the rules: each node puts its own board in.
    position: Position,
    neighbours: &'a Neighbours,
    meter: &'a mut Meter,
}

impl Search<'_> {
    /// The expected value of a push that one of `arrivals` will follow, `depth` moves on.
    fn before_tile(
        &mut self,
        push: &Push,
        arrivals: &[(Tile, u8)],
        deck: [u8; 3],
        depth: u8,
    ) -> f64 {
        if depth == 0 || self.meter.is_exhausted() {
            return push.value;
        }
        let (mut total, mut weights) = (0.0, 0.0);
        for cell in push
            .entries
            .step_by(push.entries.len().div_ceil(MOST_ENTRIES).max(1))
        {
            for &(tile, weight) in arrivals {
                self.position.board = push.board;
                self.position.board.tiles_mut()[cell] = tile;
                total += f64::from(weight) * self.before_move(deck, depth - 1);
                weights += f64::from(weight);
            }
        }
        total / weights
    }

    fn before_move(&mut self, deck: [u8; 3], depth: u8) -> f64 {
        let pushes = pushes(&self.position, self.neighbours);
        self.meter
            .spend((pushes.len() * self.position.board.tiles().len()) as u64);
        let Some(best_glance) = pushes
            .iter()
            .flatten()
            .map(|push| push.value)
            .reduce(f64::max)
        else {
            // A fixed price alone would vanish beside very large tiles.
            let value = value(&self.position.board, self.neighbours);
            return value - value.abs() - shape::LOST;
        };
        if depth == 0 {
            return best_glance;
        }
        let (odds, shows_next) = (
            self.position.variant.rules().odds(),
            !self.position.supply.shown().is_empty(),
        );
        let mut best = |arrivals: &[(Tile, u8)], deck| {
            let hopeful = pushes
                .iter()
                .flatten()
                .filter(|push| best_glance - push.value <= shape::MARGIN);
            hopeful
                .map(|push| self.before_tile(push, arrivals, deck, depth))
                .fold(f64::MIN, f64::max)
        };
        if !shows_next {
            return best(odds, deck);
        }
        // The next card is shown before the move is chosen. The odds of such a game are its fresh deck.
        let deck = if deck == [0; 3] {
            std::array::from_fn(|card| odds.get(card).map_or(0, |odd| odd.1))
        } else {
            deck
        };
        let mut total = 0.0;
        for card in (0..deck.len()).filter(|&card| deck[card] > 0) {
            let mut rest = deck;
            rest[card] -= 1;
            total += f64::from(deck[card]) * best(&[(card as Tile + 1, 1)], rest);
        }
        total / deck.into_iter().map(f64::from).sum::<f64>()
    }
}
