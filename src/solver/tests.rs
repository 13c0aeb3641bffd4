use proptest::prelude::*;

use super::*;
use crate::game::Direction::{Down, Left, Right, Up};
use crate::game::{Board, Direction, EMPTY, Position, Step, Tile, Variant};

const EFFORTS: [Effort; 2] = [Effort::Casual, Effort::Full];

/// A game's opening position, with these tile codes set up on a board of their size.
pub fn position(game: &str, tiles: &[Tile]) -> Position {
    let variant = Variant::named(game)
        .unwrap()
        .sized(tiles.len().isqrt() as u8)
        .unwrap();
    let mut board = Board::empty(variant.size());
    board.tiles_mut().copy_from_slice(tiles);
    let mut position = Position::opening(variant, tiles.iter().copied().map(u64::from).sum());
    assert!(position.apply(&Step::Setup(board), 0));
    position
}

/// Boards from empty to full, with tiles that often merge and tiles that seldom do.
pub fn tiles_up_to(largest: Tile, cells: usize) -> impl Strategy<Value = Vec<Tile>> {
    (prop_oneof![Just(0), Just(1), 0..=10], 0..=10).prop_flat_map(move |(vacancy, smallness)| {
        let tile =
            (0..10, 0..10, 1..=4u8, 1..=largest).prop_map(move |(vacant, is_small, small, any)| {
                let tile = if is_small < smallness { small } else { any };
                if vacant < vacancy { EMPTY } else { tile }
            });
        prop::collection::vec(tile, cells)
    })
}

fn any_position() -> impl Strategy<Value = Position> {
    let of = |game, largest, size: usize| {
        tiles_up_to(largest, size * size).prop_map(move |tiles| position(game, &tiles))
    };
    prop_oneof![
        of("2048", 15, 4),
        of("2048", 17, 4),
        (3..=10usize).prop_flat_map(move |size| of("2048", 62, size)),
        of("threes", 15, 4),
        of("duo", 63, 4),
    ]
}

fn changes_board(position: &Position, direction: Direction) -> bool {
    position.slide(direction, |_| ()).is_some()
}

fn is_legal(position: &Position, answer: Option<Direction>) -> bool {
    match answer {
        Some(direction) => changes_board(position, direction),
        None => !Direction::ALL
            .into_iter()
            .any(|direction| changes_board(position, direction)),
    }
}

/// The positions of a casual game, up to its end or its first tile of `goal`.
fn casual_game(game: &str, size: u8, seed: u64, goal: u64) -> Vec<Position> {
    let opening = Position::opening(Variant::named(game).unwrap().sized(size).unwrap(), seed);
    let mut position = opening;
    let mut positions = vec![opening];
    while position.top_value() < goal
        && let Some(direction) = best_move(&position, Effort::Casual)
        && position.apply(&Step::Move(direction), seed)
    {
        positions.push(position);
    }
    positions
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn every_answer_is_legal_and_none_is_withheld(position in any_position()) {
        for effort in EFFORTS {
            prop_assert!(is_legal(&position, best_move(&position, effort)));
        }
    }

    #[test]
    fn the_corner_strategy_finds_a_move_from_any_state(positions in prop::collection::vec(any_position(), 8)) {
        let mut corner = Corner::default();
        for position in positions {
            prop_assert!(is_legal(&position, corner.next_move(&position)));
        }
    }
}

#[test]
fn an_empty_board_or_an_ended_game_has_no_move() {
    for game in Variant::games() {
        for position in [
            position(game.name(), &[EMPTY; 16]),
            Position {
                over: true,
                ..Position::opening(game, 1)
            },
        ] {
            assert_eq!(
                EFFORTS.map(|effort| best_move(&position, effort)),
                [None; 2]
            );
            assert_eq!(Corner::default().next_move(&position), None);
        }
    }
}

#[test]
fn the_largest_tiles_may_fill_the_board() {
    for (game, tile) in [
        ("2048", 15),
        ("2048", 61),
        ("2048", 62),
        ("threes", 14),
        ("threes", 15),
        ("duo", 63),
    ] {
        for vacancies in [0, 1, 8] {
            let mut tiles = [tile; 16];
            tiles[..vacancies].fill(EMPTY);
            let position = position(game, &tiles);
            assert!(
                is_legal(&position, best_move(&position, Effort::Full)),
                "{game} {tile} {vacancies}"
            );
        }
    }
}

#[test]
fn an_answer_does_not_depend_on_earlier_searches() {
    for (game, goal) in [("2048", 64), ("threes", 48)] {
        let positions = casual_game(game, 4, 1, goal);
        for position in &positions[positions.len() - 12..] {
            let on_a_new_thread = std::thread::scope(|scope| {
                scope.spawn(|| best_move(position, Effort::Full)).join()
            });
            assert_eq!(best_move(position, Effort::Full), on_a_new_thread.unwrap());
        }
    }
}

#[test]
fn casual_play_goes_far_beyond_chance() {
    for (game, size, goal) in [
        ("2048", 4, 512),
        ("2048", 3, 128),
        ("2048", 6, 512),
        ("threes", 4, 384),
        ("duo", 4, 256),
    ] {
        assert_eq!(
            casual_game(game, size, 1, goal).last().unwrap().top_value(),
            goal,
            "{game} {size}"
        );
    }
}

#[test]
fn large_tiles_are_kept_in_whichever_corner_holds_them() {
    for top in [11, 30] {
        // Only left and up leave the largest tile where it is.
        let tiles = [top, top - 1, top - 2, 0, 3, 0, 1, 0, 0, 2, 0, 0, 0, 0, 0, 0];
        let mut turned = tiles;
        turned.reverse();
        for effort in EFFORTS {
            assert!(matches!(
                best_move(&position("2048", &tiles), effort),
                Some(Left | Up)
            ));
            assert!(matches!(
                best_move(&position("2048", &turned), effort),
                Some(Right | Down)
            ));
        }
    }
}

#[test]
fn spoiling_a_good_board_is_preferred_to_losing() {
    // Left leaves one cell free, between tiles that neither a 2 nor a 4 can join. Down plays on.
    let position = position(
        "2048",
        &[14, 13, 12, 11, 7, 8, 9, 10, 6, 7, 4, 3, 0, 3, 6, 5],
    );
    for effort in EFFORTS {
        assert_eq!(best_move(&position, effort), Some(Down));
    }
}

#[test]
fn threes_takes_a_win_at_once() {
    let position = position(
        "threes",
        &[5, 14, 14, 0, 3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0],
    );
    assert_eq!(best_move(&position, Effort::Full), Some(Left));
}

#[test]
fn threes_heeds_the_shown_tile_and_the_deck() {
    let positions = casual_game("threes", 4, 2, 96);
    let changes_an_answer = |change: &dyn Fn(Position) -> Position| {
        positions.iter().any(|&before| {
            best_move(&before, Effort::Casual) != best_move(&change(before), Effort::Casual)
        })
    };
    assert!(changes_an_answer(&|mut position| {
        position.supply.deck = [4, 0, 0];
        position
    }));
    assert!(changes_an_answer(&|mut position| {
        let deck = position.supply.deck;
        position.supply = positions[0].supply;
        position.supply.deck = deck;
        position
    }));
}

#[test]
fn the_corner_strategy_turns_elsewhere_only_when_stuck() {
    let first_moves = |tiles: [Tile; 9]| {
        let position = position("2048", &tiles);
        let mut corner = Corner::default();
        [(); 4].map(|()| corner.next_move(&position).unwrap())
    };
    assert_eq!(
        first_moves([0, 0, 0, 0, 1, 0, 0, 0, 0]),
        [Left, Down, Down, Left]
    );
    assert_eq!(first_moves([1, 0, 0, 0, 0, 0, 0, 0, 0]), [Down; 4]);
    assert_eq!(first_moves([0, 0, 0, 0, 0, 0, 1, 0, 0]), [Right; 4]);
    assert_eq!(first_moves([0, 0, 0, 0, 0, 0, 1, 2, 3]), [Up; 4]);
}
