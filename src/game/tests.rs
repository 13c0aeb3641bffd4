use std::collections::BTreeMap;

use proptest::prelude::*;

use super::Direction::{Down, Left, Right, Up};
use super::*;

fn variant(name: &str) -> Variant {
    Variant::named(name).unwrap()
}

/// The values fill the board from the top left.
fn set_up(variant: Variant, values: &[i64]) -> Position {
    let mut board = Board::empty(variant.size());
    for (cell, &value) in board.tiles_mut().iter_mut().zip(values) {
        *cell = variant.tile(value).unwrap();
    }
    let mut position = Position::opening(variant, 1);
    assert!(position.apply(&Step::Setup(board), 1));
    position
}

fn values(variant: Variant, board: &Board) -> Vec<i64> {
    board
        .tiles()
        .iter()
        .map(|&tile| variant.value(tile))
        .collect()
}

fn played(variant: Variant, seed: u64, moves: impl IntoIterator<Item = usize>) -> Game {
    let mut game = Game::new(variant, seed);
    for index in moves {
        game.apply(&Step::Move(Direction::ALL[index % 4]));
    }
    game
}

/// Replays a log in slices of a few steps.
fn play_back(variant: Variant, seed: u64, log: &[u8]) -> Option<Recording> {
    let mut playback = Playback::new(Game::new(variant, seed), log.to_vec());
    loop {
        if let Some(recording) = playback.advance(7).ok()? {
            return Some(recording);
        }
    }
}

#[test]
fn rows_pushed_left() {
    let table: &[(&str, [i64; 4], [i64; 4])] = &[
        ("2048", [2, 2, 2, 0], [4, 2, 0, 0]),
        ("2048", [2, 2, 2, 2], [4, 4, 0, 0]),
        ("2048", [2, 2, 4, 0], [4, 4, 0, 0]),
        ("2048", [8, 8, 16, 0], [16, 16, 0, 0]),
        ("2048", [4, 0, 0, 4], [8, 0, 0, 0]),
        ("2048", [2, 4, 2, 0], [2, 4, 2, 0]),
        ("2048", [0, 1 << 30, 0, 1 << 30], [1 << 31, 0, 0, 0]),
        ("threes", [3, 3, 3, 3], [6, 3, 3, 0]),
        ("threes", [0, 3, 3, 0], [3, 3, 0, 0]),
        ("threes", [1, 1, 2, 2], [1, 3, 2, 0]),
        ("threes", [3, 0, 3, 0], [3, 3, 0, 0]),
        ("threes", [0, 0, 0, 6], [0, 0, 6, 0]),
        ("threes", [2, 2, 3, 6], [2, 2, 3, 6]),
        ("duo", [2, -2, 2, -2], [4, 4, 0, 0]),
        ("duo", [2, 2, 0, -2], [2, 4, 0, 0]),
        ("duo", [-2, -2, 4, 4], [-2, -2, 8, 0]),
    ];
    for (name, before, after) in table {
        let position = set_up(variant(name), before);
        let board = position
            .slide(Left, |_| ())
            .map_or(position.board, |slid| slid.board);
        assert_eq!(
            values(position.variant, &board)[..4],
            *after,
            "{name} {before:?}"
        );
    }
}

#[test]
fn a_merge_scores_the_new_tile() {
    let mut position = set_up(variant("2048"), &[8, 8, 16, 0]);
    position.apply(&Step::Move(Left), 1);
    assert_eq!(
        (
            position.score,
            position.last.unwrap().gained,
            position.moves
        ),
        (16, 16, 1)
    );
}

#[test]
fn a_move_that_changes_nothing_counts_for_nothing() {
    let start = set_up(variant("2048"), &[2, 4, 8, 16]);
    for direction in [Up, Left, Right] {
        let mut position = start;
        assert!(!position.apply(&Step::Move(direction), 1));
        assert_eq!(position, start);
    }
}

#[test]
fn each_game_is_won_by_merging_to_its_goal() {
    let small = variant("2048").sized(3).unwrap();
    for (variant, half) in [
        (variant("2048"), 1024),
        (small, 128),
        (variant("duo"), 256),
        (variant("threes"), 6144),
    ] {
        for (value, wins) in [(half / 2, false), (half, true)] {
            let mut position = set_up(variant, &[value, value]);
            position.apply(&Step::Move(Left), 1);
            let ends = wins && variant.name() == "threes";
            assert_eq!(
                (
                    position.won,
                    position.over,
                    position.last.unwrap().spawned.is_none()
                ),
                (wins, ends, ends)
            );
        }
    }
}

#[test]
fn threes_scores_its_board_and_deals_behind_the_line_that_moved() {
    assert_eq!(
        set_up(variant("threes"), &[1, 2, 3, 6, 12]).score,
        3 + 9 + 27
    );
    let mut position = set_up(variant("threes"), &[0, 0, 0, 0, 0, 0, 0, 0, 0, 3]);
    let shown = position.supply.shown().start;
    position.apply(&Step::Move(Up), 1);
    assert_eq!(
        (position.board.tiles()[5], position.board.tiles()[13]),
        (3, shown)
    );
}

#[test]
fn an_empty_board_is_not_over_and_a_stuck_one_is() {
    assert!(!set_up(variant("2048"), &[]).over);
    assert!(
        set_up(
            variant("2048"),
            &[2, 4, 2, 4, 4, 2, 4, 2, 2, 4, 2, 4, 4, 2, 4, 2]
        )
        .over
    );
    assert!(set_up(variant("duo"), &[2; 16]).over);
}

#[test]
fn one_new_tile_in_ten_is_a_four() {
    let openings = (0..5000).flat_map(|seed| {
        Position::opening(variant("2048"), seed)
            .board
            .tiles()
            .to_vec()
    });
    let fours = openings.filter(|&tile| tile == 2).count();
    assert!((880..1120).contains(&fours), "{fours} of 10,000");
}

#[test]
fn decks_deal_every_card_before_they_repeat() {
    for (name, deck) in [("threes", [4, 4, 4]), ("duo", [4, 4, 1])] {
        let rules = variant(name).rules();
        let board = Board::empty(4);
        let mut supply = supply::Supply::default();
        let mut dice = Dice::new(9, 0);
        for _ in 0..20 {
            let mut counts = [0; 3];
            for _ in 0..deck.iter().sum() {
                rules.prepare(&mut supply, board.top(), &mut dice);
                counts[usize::from(rules.deal(&supply, &mut dice)) - 1] += 1;
            }
            assert_eq!(counts, deck);
        }
    }
    let opening = Position::opening(variant("threes"), 5);
    assert_eq!(
        (
            opening.board.occupied().len(),
            opening.supply.deck.iter().sum::<u8>()
        ),
        (9, 2)
    );
}

#[test]
fn the_bonus_draw() {
    let threes = variant("threes");
    let table: &[(i64, &[&[i64]])] = &[
        (24, &[]),
        (48, &[&[6]]),
        (96, &[&[6, 12]]),
        (192, &[&[6, 12, 24]]),
        (768, &[&[6, 12, 24], &[12, 24, 48], &[24, 48, 96]]),
    ];
    for &(top, windows) in table {
        let position = set_up(threes, &[top]);
        let mut dice = Dice::new(3, 0);
        let mut dealt: BTreeMap<(Vec<i64>, i64), f64> = BTreeMap::new();
        for _ in 0..42_000 {
            let mut supply = position.supply;
            threes
                .rules()
                .prepare(&mut supply, position.board.top(), &mut dice);
            let tile = threes.value(threes.rules().deal(&supply, &mut dice));
            if tile > 3 {
                assert_eq!(
                    supply.deck, position.supply.deck,
                    "a bonus leaves the deck alone"
                );
                *dealt
                    .entry((
                        supply.shown().map(|tile| threes.value(tile)).collect(),
                        tile,
                    ))
                    .or_default() += 1.0;
            }
        }
        let expected: Vec<_> = windows
            .iter()
            .flat_map(|run| run.iter().map(|&tile| (run.to_vec(), tile)))
            .collect();
        assert_eq!(dealt.keys().cloned().collect::<Vec<_>>(), expected);
        let share = 2000.0 / expected.len() as f64;
        assert!(
            dealt
                .values()
                .all(|count| (count - share).abs() < 4.0 * share.sqrt()),
            "{top}: {dealt:?}"
        );
    }
}

/// Stored games and shared seeds depend on these. They never change.
#[test]
fn whole_games_are_pinned_by_seed() {
    let sized = |size| variant("2048").sized(size).unwrap();
    let mut report = String::new();
    for variant in [
        sized(3),
        sized(4),
        sized(10),
        variant("threes"),
        variant("duo"),
    ] {
        for seed in [0, 2048, u64::MAX] {
            let Position {
                score,
                moves,
                board,
                ..
            } = *played(variant, seed, 0..1000).position();
            report += &format!(
                "{variant} {seed}: score {score}, {moves} moves, {:?}\n",
                values(variant, &board)
            );
        }
    }
    let mut with_bonuses = set_up(variant("threes"), &[768]);
    let bonuses = (0..200).filter_map(|seed| {
        let mut position = with_bonuses;
        position.apply(&Step::Move(Down), seed);
        Some((seed, position.supply.shown())).filter(|(_, shown)| shown.start > 3)
    });
    report += &format!("bonuses: {:?}\n", bonuses.collect::<Vec<_>>());
    with_bonuses.supply.show(5, 3);
    with_bonuses.apply(&Step::Move(Down), 7);
    report += &format!(
        "bonus dealt: {:?}\n",
        values(with_bonuses.variant, &with_bonuses.board)
    );
    insta::assert_snapshot!(report);
}

#[test]
fn undo_reaches_a_thousand_steps_back_and_no_further() {
    let large = variant("2048").sized(8).unwrap();
    let mut game = played(large, 4, 0..1700);
    let recording = play_back(large, 4, game.log()).unwrap();
    let end = game.position().turn;
    let mut undone = 0;
    while game.undo() {
        undone += 1;
    }
    assert_eq!(undone, 1000);
    assert_eq!(*game.position(), recording.at(end - 1000));
}

#[test]
fn a_game_ends_at_the_length_limit() {
    let mut game = Game::new(variant("2048").sized(10).unwrap(), 1);
    let setup = Step::Setup(game.position().board);
    while game.apply(&setup) {}
    assert!(game.position().over && game.log().len() < history::MAX_LOG_BYTES + 101);
    assert!(game.undo() && !game.position().over);
}

fn any_game() -> impl Strategy<Value = Game> {
    let variants =
        Variant::games().flat_map(|game| (3..=10).filter_map(move |size| game.sized(size)));
    (
        prop::sample::select(variants.collect::<Vec<_>>()),
        any::<u64>(),
        prop::collection::vec(0..4usize, 0..300),
    )
        .prop_map(|(variant, seed, moves)| played(variant, seed, moves))
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn a_push_keeps_the_sum_of_the_tiles(game in any_game(), index in 0..4usize) {
        let position = game.position();
        let sum = |board| values(position.variant, board).iter().map(|value| value.abs()).sum::<i64>();
        if let Some(slid) = position.slide(Direction::ALL[index], |_| ()) {
            prop_assert_eq!(sum(&slid.board), sum(&position.board));
        }
    }

    #[test]
    fn mirrored_and_transposed_boards_move_alike(game in any_game()) {
        let position = *game.position();
        let size = position.board.size();
        let mirror: &dyn Fn(usize) -> usize = &|cell| cell - cell % size + size - 1 - cell % size;
        let transpose: &dyn Fn(usize) -> usize = &|cell| cell % size * size + cell / size;
        for (source, push, twin_push) in [(mirror, Left, Right), (transpose, Left, Up), (transpose, Right, Down)] {
            let flip = |board: Board| {
                let mut flipped = board;
                for (cell, tile) in flipped.tiles_mut().iter_mut().enumerate() {
                    *tile = board.tiles()[source(cell)];
                }
                flipped
            };
            let twin = Position { board: flip(position.board), ..position };
            let pushed = position.slide(push, |_| ()).map(|slid| flip(slid.board));
            prop_assert_eq!(pushed, twin.slide(twin_push, |_| ()).map(|slid| slid.board));
        }
    }

    #[test]
    fn over_means_that_no_push_moves(game in any_game()) {
        let stuck = Direction::ALL.iter().all(|&push| game.position().slide(push, |_| ()).is_none());
        prop_assert_eq!(game.position().over, stuck);
    }

    #[test]
    fn undo_and_the_same_move_give_the_same_board(mut game in any_game()) {
        let before = game.clone();
        if let Some(last) = before.position().last {
            prop_assert!(game.undo() && game.apply(&Step::Move(last.direction)));
            prop_assert_eq!(game, before);
        }
    }

    #[test]
    fn seed_and_steps_rebuild_the_game(mut game in any_game(), cell in 0..9u8) {
        let board = game.position().board;
        for step in [Step::Clear, Step::Put { cell, tile: 3 }, Step::Move(Down), Step::Setup(board), Step::Move(Up)] {
            game.apply(&step);
        }
        prop_assert_eq!(play_back(game.position().variant, game.seed(), game.log()).map(Recording::into_game), Some(game));
    }

    #[test]
    fn a_log_is_rebuilt_exactly_or_refused(log in prop::collection::vec(prop_oneof![0..7u8, any::<u8>()], 0..12)) {
        for variant in Variant::games() {
            prop_assert!(play_back(variant, 1, &log).is_none_or(|played| played.game().log() == log));
        }
    }
}
