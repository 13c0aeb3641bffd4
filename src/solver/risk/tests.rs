//! The oracle is a plain search through the rules, with none of the real one's short cuts.

use std::collections::HashMap;

use super::assess;
use crate::game::{Board, Deck, Dice, Direction, Position, Step, Tile, Variant};
use crate::model::{RISK_MOVES, Risk};

struct Oracle {
    start: Position,
    known: HashMap<(Board, Deck, u8), f64>,
}

impl Oracle {
    /// `None` if the move changes nothing.
    fn of_move(
        &mut self,
        board: Board,
        direction: Direction,
        tiles: &[(Tile, u8)],
        deck: Deck,
        moves: u8,
    ) -> Option<f64> {
        let variant = self.start.variant;
        let mut wins = false;
        let slid = Position {
            board,
            ..self.start
        }
        .slide(direction, |motion| {
            wins |= motion.merged == Some(variant.goal())
        })?;
        // Each move fills one cell at most. Without this the oracle would take hours.
        let cannot_fill = slid.board.vacant().len() > moves.into();
        if cannot_fill || (wins && variant.about().ends_on_win) {
            return Some(0.0);
        }
        let (mut lost, mut all) = (0.0, 0.0);
        for cell in slid.entries {
            for &(tile, weight) in tiles {
                let mut next = slid.board;
                next.tiles_mut()[cell] = tile;
                lost += f64::from(weight) * self.of_board(next, deck, moves - 1);
                all += f64::from(weight);
            }
        }
        Some(lost / all)
    }

    fn of_board(&mut self, board: Board, deck: Deck, moves: u8) -> f64 {
        if let Some(&risk) = self.known.get(&(board, deck, moves)) {
            return risk;
        }
        let odds = self.start.variant.rules().odds();
        let has_deck = !self.start.supply.shown().is_empty();
        let mut safest = |tiles: &[(Tile, u8)], deck| {
            let risks = Direction::ALL.map(|it| self.of_move(board, it, tiles, deck, moves));
            risks.into_iter().flatten().fold(1.0, f64::min)
        };
        let risk = if has_deck {
            let fresh = [odds[0].1, odds[1].1, odds[2].1];
            let deck = if deck == [0; 3] { fresh } else { deck };
            let cards = f64::from(deck[0] + deck[1] + deck[2]);
            let mut risk = 0.0;
            for card in (0..3).filter(|&card| deck[card] > 0) {
                let mut rest = deck;
                rest[card] -= 1;
                risk += f64::from(deck[card]) / cards * safest(&[(card as Tile + 1, 1)], rest);
            }
            risk
        } else {
            safest(odds, deck)
        };
        self.known.insert((board, deck, moves), risk);
        risk
    }
}

/// Returns how many of the position's moves have a risk that is neither 0 nor 1.
#[track_caller]
fn assert_agrees(position: &Position) -> usize {
    let mut oracle = Oracle {
        start: *position,
        known: HashMap::new(),
    };
    let mut tiles: Vec<(Tile, u8)> = position.supply.shown().map(|tile| (tile, 1)).collect();
    if tiles.is_empty() {
        tiles = position.variant.rules().odds().to_vec();
    }
    let risks = assess(position).risks.unwrap();
    let mut uncertain = 0;
    for direction in Direction::ALL {
        let deck = position.supply.deck;
        let expected = oracle.of_move(position.board, direction, &tiles, deck, RISK_MOVES);
        let found = risks.of(direction).map(Risk::chance);
        assert_eq!(expected.is_some(), found.is_some(), "{position:?}");
        if let (Some(expected), Some(found)) = (expected, found) {
            assert!(
                (expected - found).abs() < 1e-6,
                "{direction:?}: {found} for {expected} in {position:?}"
            );
            uncertain += usize::from(0.0 < found && found < 1.0);
        }
    }
    uncertain
}

/// Each position of a game of random moves.
fn random_game(variant: Variant, seed: u64) -> Vec<Position> {
    let mut dice = Dice::new(seed, u32::MAX);
    let mut position = Position::opening(variant, seed);
    let mut positions = Vec::new();
    while !position.over {
        let before = position;
        if position.apply(&Step::Move(Direction::ALL[dice.below(4)]), seed) {
            positions.push(before);
        }
    }
    positions
}

fn set_up(game: &str, values: &[i64]) -> Position {
    let variant = Variant::parse(game, Some(&values.len().isqrt().to_string())).unwrap();
    let mut board = Board::empty(variant.size());
    for (tile, &value) in board.tiles_mut().iter_mut().zip(values) {
        *tile = variant.tile(value).unwrap();
    }
    let mut position = Position::opening(variant, 1);
    assert!(position.apply(&Step::Setup(board), 1));
    position
}

#[test]
fn risks_agree_with_a_plain_search_at_the_end_of_every_game() {
    for (game, size) in [
        ("2048", "4"),
        ("2048", "3"),
        ("2048", "5"),
        ("threes", "4"),
        ("duo", "4"),
    ] {
        let variant = Variant::parse(game, Some(size)).unwrap();
        let mut uncertain = 0;
        for seed in 0..4 {
            for position in random_game(variant, seed).iter().rev().take(3) {
                uncertain += assert_agrees(position);
            }
        }
        assert!(uncertain >= 3, "{variant}: {uncertain}");
    }
}

#[test]
fn a_shown_bonus_is_each_of_its_candidates() {
    let mut position = set_up(
        "threes",
        &[384, 96, 24, 6, 192, 48, 12, 1, 6, 3, 1, 3, 2, 12, 0, 0],
    );
    let rules = position.variant.rules();
    let mut dice = Dice::new(1, 1);
    while position.supply.shown().len() < 3 {
        rules.prepare(&mut position.supply, position.board.top(), &mut dice);
    }
    assert!(assert_agrees(&position) > 0);
}

#[test]
fn a_win_that_ends_the_game_is_no_loss() {
    let position = set_up(
        "threes",
        &[
            6144, 6144, 6, 12, 12, 6, 12, 6, 24, 48, 24, 48, 48, 24, 48, 24,
        ],
    );
    let risks = assess(&position).risks.unwrap();
    assert_eq!(risks.of(Direction::Left), Some(Risk::NONE));
    assert_eq!(risks.of(Direction::Up), None);
}

#[test]
fn tiles_that_outgrow_a_packed_board_still_merge() {
    let position = set_up(
        "2048",
        &[
            32768, 16384, 16384, 8, 8, 16, 32, 64, 128, 64, 128, 256, 8, 16, 32, 64,
        ],
    );
    assert!(assert_agrees(&position) > 0);
}

#[test]
fn a_last_gap_is_lost_unless_the_new_tile_merges() {
    // Left brings the gap beside a 4 and a 64. A 2 there ends the game.
    let position = set_up(
        "2048",
        &[0, 2, 8, 4, 16, 32, 16, 64, 2, 4, 2, 8, 4, 2, 4, 2],
    );
    let risk = assess(&position)
        .risks
        .unwrap()
        .of(Direction::Left)
        .unwrap();
    assert!((0.9..1.0).contains(&risk.chance()), "{risk}");
}
