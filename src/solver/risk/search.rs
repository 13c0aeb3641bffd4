//! The search for risks. It tries every tile that may arrive and every move in reply. It is cheap
//! because it can stop early: a board with more empty cells than tiles to come is safe, and one
//! safe move makes a position safe.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::game::{Deck, Position, Tile};
use crate::model::{RISK_MOVES, Risk, Risks};
use crate::solver::boards::{AnyBoards, BoardRepresentation, PackedBoards, Pushed};

/// A search is abandoned after this much work, which bounds its time and its memory.
const MAX_WORK: u64 = 4_000_000;

/// The risks of one position, and what finding them has cost.
#[derive(Clone, Copy, Debug)]
pub struct Assessment {
    /// `None` if the position has too many continuations to search.
    pub risks: Option<Risks>,
    /// The cost, where a push of a packed board costs 1.
    pub work: u64,
}

/// Computes the risk of each move. It takes account of the tile that is shown and the cards that
/// are left, but ignores future bonus tiles.
pub fn assess(position: &Position) -> Assessment {
    match PackedBoards::of(position) {
        Some((boards, board)) => search(boards, board, position),
        None => search(AnyBoards(*position), position.board, position),
    }
}

fn search<B: BoardRepresentation>(boards: B, board: B::Board, position: &Position) -> Assessment {
    let odds = position.variant.rules().odds();
    let shown: Vec<(Tile, u8)> = position.supply.shown().map(|tile| (tile, 1)).collect();
    let mut search = Search {
        boards,
        odds,
        shows_next: !shown.is_empty(),
        known: FxHashMap::default(),
        work: 0,
    };
    let tiles = if shown.is_empty() { odds } else { &shown };
    let future = RemainingTiles {
        deck: position.supply.deck,
        tiles: RISK_MOVES,
    };
    let pushes = search.pushes(board);
    let risks = Risks::new(|direction| {
        let pushed = pushes[direction as usize].filter(|_| !position.over)?;
        Some(Risk::of(search.after_push(&pushed, tiles, future, CERTAIN)))
    });
    Assessment {
        risks: (search.work <= MAX_WORK).then_some(risks),
        work: search.work,
    }
}

const CERTAIN: f64 = 1.0;

/// What a risk depends on, apart from the board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RemainingTiles {
    /// The cards that have been neither dealt nor shown.
    deck: Deck,
    /// How many tiles are still to come.
    tiles: u8,
}

struct Search<B: BoardRepresentation> {
    boards: B,
    /// The tiles that may arrive with their weights, or the cards of a fresh deck.
    odds: &'static [(Tile, u8)],
    shows_next: bool,
    /// The boards whose risk has been found.
    known: FxHashMap<(B::Board, RemainingTiles), f64>,
    work: u64,
}

impl<B: BoardRepresentation> Search<B> {
    fn pushes(&mut self, board: B::Board) -> [Option<Pushed<B>>; 4] {
        self.work += 4 * self.boards.cost();
        self.boards.pushes(board)
    }

    /// The risk of a push that is followed by one of `tiles`. It stops early once the risk is known
    /// to exceed `cutoff`, and then returns some number above `cutoff`.
    fn after_push(
        &mut self,
        pushed: &Pushed<B>,
        tiles: &[(Tile, u8)],
        future: RemainingTiles,
        cutoff: f64,
    ) -> f64 {
        if is_safe(pushed, future) {
            return 0.0;
        }
        let weights: f64 = tiles.iter().map(|&(_, weight)| f64::from(weight)).sum();
        let outcomes = weights * B::arrivals(pushed, tiles[0].0).count() as f64;
        let later = RemainingTiles {
            tiles: future.tiles - 1,
            ..future
        };
        let mut risk = 0.0;
        for &(tile, weight) in tiles {
            for board in B::arrivals(pushed, tile) {
                risk += f64::from(weight) / outcomes * self.before_move(board, later);
                if risk > cutoff {
                    return risk;
                }
            }
        }
        risk
    }

    /// The risk of a board whose new tile has arrived.
    fn before_move(&mut self, board: B::Board, future: RemainingTiles) -> f64 {
        if self.work > MAX_WORK {
            return 0.0;
        }
        let mut pushes = self.pushes(board);
        if pushes.iter().all(Option::is_none) {
            return CERTAIN;
        }
        // With no tile to come, any push is safe: each leaves an empty cell.
        if pushes.iter().flatten().any(|it| is_safe(it, future)) {
            return 0.0;
        }
        if let Some(&risk) = self.known.get(&(board, future)) {
            return risk;
        }
        pushes.sort_by_key(|pushed| Reverse(pushed.map(|it| it.vacancies)));
        let risk = if self.shows_next {
            self.over_each_card(&pushes, future)
        } else {
            self.of_safest(&pushes, self.odds, future)
        };
        self.known.insert((board, future), risk);
        risk
    }

    /// The next card is shown before the move is chosen, so each card gets its own safest move.
    fn over_each_card(&mut self, pushes: &[Option<Pushed<B>>], future: RemainingTiles) -> f64 {
        let mut deck = future.deck;
        if deck == [0; 3] {
            deck = std::array::from_fn(|card| self.odds.get(card).map_or(0, |&(_, count)| count));
        }
        let mut total = 0.0;
        for card in (0..deck.len()).filter(|&card| deck[card] > 0) {
            let mut rest = RemainingTiles { deck, ..future };
            rest.deck[card] -= 1;
            total += f64::from(deck[card]) * self.of_safest(pushes, &[(card as Tile + 1, 1)], rest);
        }
        total / deck.into_iter().map(f64::from).sum::<f64>()
    }

    fn of_safest(
        &mut self,
        pushes: &[Option<Pushed<B>>],
        tiles: &[(Tile, u8)],
        future: RemainingTiles,
    ) -> f64 {
        let mut least = CERTAIN;
        for pushed in pushes.iter().flatten() {
            least = least.min(self.after_push(pushed, tiles, future, least));
            if least == 0.0 {
                break;
            }
        }
        least
    }
}

fn is_safe<B: BoardRepresentation>(pushed: &Pushed<B>, future: RemainingTiles) -> bool {
    pushed.ends_game || pushed.vacancies > future.tiles
}
