use super::sample::{ScriptedPlayer, review};
use super::{Checked, Difficulty, PuzzleCheck, PuzzleMaker, Reason};
use crate::game::{Board, Direction, Game, Playback, Position, Recording, Step, Variant};
use crate::model::{Ending, MistakeKind, PositionCode, Puzzle, Review, Risk};
use crate::solver;

fn sample(variant: Variant, slips_one_in: usize, seed: u64, moves: u32) -> (Recording, Review) {
    let recording = ScriptedPlayer { slips_one_in }.play(variant, seed, moves);
    let review = review(&recording, |_| ());
    (recording, review)
}

fn position(rows: [[i64; 4]; 4]) -> Position {
    let variant = Variant::default();
    let mut board = Board::empty(4);
    for (cell, &number) in board.tiles_mut().iter_mut().zip(rows.as_flattened()) {
        *cell = variant.tile(number).unwrap();
    }
    Position::from_board(variant, board)
}

/// The review of a game that is set up at a position, and has one move.
fn review_of_move(start: &Position, direction: Direction, seed: u64) -> Review {
    let mut game = Game::new(start.variant, seed);
    assert!(game.apply(&Step::Setup(start.board)) && game.apply(&Step::Move(direction)));
    let mut playback = Playback::new(game.at_start(), game.log().to_vec());
    review(&playback.advance(usize::MAX).unwrap().unwrap(), |_| ())
}

fn check(position: &Position) -> Option<Puzzle> {
    let mut check = PuzzleCheck::new(position)?;
    loop {
        match check.advance() {
            Checked::NotYet => {}
            Checked::Puzzle(puzzle) => return Some(*puzzle),
            Checked::NoPuzzle => return None,
        }
    }
}

/// Left and Down are blocked. Right is safe, and Up lifts the whole chain.
const CHAIN: [[i64; 4]; 4] = [
    [0, 0, 0, 0],
    [16, 8, 2, 0],
    [64, 32, 16, 8],
    [1024, 512, 256, 128],
];

#[test]
fn every_reported_mistake_is_real_and_no_late_one_is_missed() {
    let mut kinds = Vec::new();
    for (variant, seed) in Variant::games().flat_map(|game| [(game, 1), (game, 2)]) {
        let (recording, review) = sample(variant, 2, seed, u32::MAX);
        assert!(review.is_whole() && review.ending.is_some());
        assert!(review.mistakes.is_sorted_by_key(|it| it.number));
        for number in 1..=review.length {
            let position = recording.at(number - 1);
            let played = recording.direction_of(number).unwrap();
            let risks = solver::assess(&position).risks.unwrap();
            assert_eq!(review.risks_at(&position), risks);
            let by_risk = match risks.avoidable(played).chance() {
                0.3.. => Some(MistakeKind::Blunder),
                0.1.. => Some(MistakeKind::Mistake),
                _ => None,
            };
            let is_late = number + 25 > review.length;
            let Some(mistake) = review.mistake_at(number) else {
                assert!(
                    by_risk.is_none() || !is_late,
                    "{variant} {seed}, move {number}"
                );
                continue;
            };
            assert_eq!(mistake.kind, by_risk.unwrap_or(MistakeKind::Slow));
            assert_eq!(
                (mistake.position, mistake.played, mistake.risks),
                (position, played, risks)
            );
            assert!(mistake.best != played && mistake.best_risk() <= mistake.played_risk());
            match by_risk {
                Some(_) => assert_eq!(mistake.best_risk(), risks.least()),
                None => assert!(mistake.chances.unwrap().cost() >= 15),
            }
            assert!(is_late || mistake.clear_chances().is_some());
            kinds.push(mistake.kind);
        }
    }
    for kind in MistakeKind::WORST_FIRST {
        assert!(kinds.contains(&kind), "no {kind:?}");
    }
}

#[test]
fn lifting_the_top_tile_out_of_any_corner_is_a_slow_mistake_with_hardly_any_risk() {
    let bottom_left = position(CHAIN);
    let mut top_right = bottom_left;
    top_right.board.tiles_mut().reverse();
    for (start, played, best) in [
        (bottom_left, Direction::Up, Direction::Right),
        (top_right, Direction::Down, Direction::Left),
    ] {
        let found = review_of_move(&start, played, 1);
        assert_eq!(
            (found.from, found.length, found.ending),
            (2, 2, None),
            "the edit is left out"
        );
        let mistake = found
            .turning_point()
            .unwrap_or_else(|| panic!("{played:?}"));
        assert_eq!((mistake.kind, mistake.best), (MistakeKind::Slow, best));
        assert!(mistake.played_risk() < Risk::percent(1));
        assert_eq!(mistake.chances.unwrap().tile, 2048);
        assert_eq!(
            Reason::of(&start, best, played),
            Some(Reason::KeepsInCorner(1024))
        );
        assert_eq!(review_of_move(&start, best, 1).mistakes, []);
    }
}

#[test]
fn a_game_ends_by_a_mistake_or_by_bad_luck_after_the_safest_move() {
    // After Right the game is lost only if the new tile is a 4, and after Left if it is a 2.
    let start = position([
        [32, 128, 8, 2048],
        [2, 256, 32, 16],
        [64, 128, 16, 4],
        [2, 0, 4, 8],
    ]);
    let risks = solver::assess(&start).risks.unwrap();
    let mut endings = Vec::new();
    for direction in [Direction::Left, Direction::Right] {
        let loses = |&seed: &u64| {
            let mut game = Game::new(start.variant, seed);
            game.apply(&Step::Setup(start.board));
            game.apply(&Step::Move(direction));
            game.position().over
        };
        if let Some(seed) = (0..100).find(loses) {
            endings.push((
                risks.avoidable(direction) == Risk::NONE,
                review_of_move(&start, direction, seed).ending,
            ));
        }
    }

    assert_eq!(
        endings,
        [
            (false, Some(Ending::Mistake(2))),
            (true, Some(Ending::Luck))
        ],
        "{risks:?}"
    );
}

#[test]
fn accuracy_ranks_players_as_their_play_does() {
    for variant in Variant::games() {
        let accuracies =
            [200, 4, 1].map(|slips_one_in| sample(variant, slips_one_in, 1, 150).1.accuracy);
        assert!(
            accuracies.is_sorted_by(|a, b| a > b),
            "{variant}: {accuracies:?}"
        );
    }
}

#[test]
fn the_exact_part_comes_first_and_a_game_always_gets_the_same_review() {
    let (recording, first) = sample(Variant::named("threes").unwrap(), 5, 1, u32::MAX);
    let mut steps = Vec::new();
    assert_eq!(review(&recording, |it| steps.push(it.clone())), first);
    assert!(steps.is_sorted_by_key(|it| it.percent));
    let exact = steps.iter().find(|it| it.is_whole()).unwrap();
    assert!(exact.percent < 50 && exact.chances.is_empty());
    assert_eq!((&exact.risky, exact.ending), (&first.risky, first.ending));
}

#[test]
fn a_small_board_is_played_out_and_a_large_one_has_risks_alone() {
    let (_, small) = sample(Variant::default().sized(3).unwrap(), 1, 1, u32::MAX);
    assert_eq!(small.chances[0].tile, 128);
    let (_, large) = sample(Variant::default().sized(5).unwrap(), 1, 1, u32::MAX);
    assert!(large.chances.is_empty() && large.ending.is_some() && !large.risky.is_empty());
    assert!(large.mistakes.iter().all(|it| it.chances.is_none()));
}

#[test]
fn a_made_puzzle_has_one_clearly_best_move_and_its_code_gives_the_same_puzzle() {
    let kinds = [
        (Difficulty::Easy, false),
        (Difficulty::Easy, true),
        (Difficulty::Medium, false),
        (Difficulty::Hard, true),
    ];
    let mut levels = Vec::new();
    for (variant, (difficulty, wants_escape)) in
        Variant::games().flat_map(|game| kinds.map(|it| (game, it)))
    {
        let mut maker = PuzzleMaker::new(variant, difficulty, wants_escape, 1);
        let puzzle = std::iter::repeat_with(|| maker.advance())
            .flatten()
            .next()
            .unwrap();
        let Puzzle {
            position,
            best,
            risks,
            chances,
        } = puzzle;
        assert_eq!(solver::assess(&position).risks, Some(risks));
        if difficulty == Difficulty::Easy {
            assert_eq!(chances.is_none(), wants_escape);
        }
        levels.push(Difficulty::of(&position, best).unwrap());
        for (other, _) in risks.iter().filter(|it| it.0 != best) {
            match chances {
                Some(it) => assert!(it.of(best).unwrap().0 >= it.of(other).unwrap().0 + 20),
                None => assert!(
                    risks.of(other).unwrap().above(risks.of(best).unwrap()) >= Risk::percent(25)
                ),
            }
        }
        assert_eq!(
            check(&PositionCode::of(&position).position().unwrap()),
            Some(puzzle)
        );
    }
    for (index, (wanted, _)) in kinds.into_iter().enumerate() {
        let met = levels
            .chunks(kinds.len())
            .filter(|game| game[index] == wanted);
        assert!(met.count() >= 2, "{levels:?}");
    }
}

#[test]
fn a_position_with_two_good_moves_is_no_puzzle() {
    assert_eq!(
        check(&position([
            [0; 4],
            [0; 4],
            [0, 2, 0, 0],
            [512, 256, 128, 64]
        ])),
        None
    );
}

#[test]
fn each_reason_is_given_where_it_is_the_plainest() {
    use Direction::{Down, Left, Right, Up};
    let none = [0; 4];
    let cases = [
        (
            [none, none, none, [0, 64, 8, 0]],
            Left,
            Right,
            Reason::BringsToCorner(64),
        ),
        (
            [none, none, [0, 0, 0, 2], [128, 32, 32, 0]],
            Left,
            Down,
            Reason::Makes(64),
        ),
        (
            [none, [0, 0, 2, 0], [0, 0, 0, 32], [512, 256, 128, 64]],
            Down,
            Left,
            Reason::KeepsChain(64, 32),
        ),
        (
            [none, none, [0, 0, 0, 4], [128, 16, 8, 0]],
            Down,
            Left,
            Reason::KeepsLineFull {
                top: 128,
                is_row: true,
            },
        ),
        (
            [none, none, [0, 32, 0, 2], [128, 64, 32, 4]],
            Right,
            Left,
            Reason::LinesUp(32),
        ),
        (
            [none, none, [2, 2, 0, 0], [4, 8, 0, 0]],
            Left,
            Up,
            Reason::Frees(1),
        ),
    ];
    for (rows, best, other, reason) in cases {
        let start = position(rows);
        assert_eq!(Reason::of(&start, best, other), Some(reason));
    }
}
