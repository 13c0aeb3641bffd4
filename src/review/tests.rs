use super::sample::{Sampler, review};
use crate::game::{Recording, Variant};
use crate::model::{MistakeKind, Reason, Review, Risk};
use crate::solver::{self, Effort};

fn sample(variant: Variant, random_percent: usize, seed: u64, moves: u32) -> (Recording, Review) {
    let sampler = Sampler {
        effort: Effort::Casual,
        random_percent,
    };
    let recording = sampler.play(variant, seed, moves);
    let review = review(&recording, |_| ());
    (recording, review)
}

#[test]
fn every_reported_mistake_is_real_and_none_is_missed() {
    let mut kinds = Vec::new();
    for (variant, seed) in Variant::games().flat_map(|game| [(game, 1), (game, 2), (game, 3)]) {
        let (recording, review) = sample(variant, 60, seed, u32::MAX);
        assert!(review.is_whole());
        assert!(review.mistakes.is_sorted_by_key(|it| it.number));
        assert!(review.count(MistakeKind::Inaccuracy) <= 5);
        for number in 1..=review.length {
            let position = recording.at(number - 1);
            let played = recording.direction_of(number).unwrap();
            let risks = solver::assess(&position).risks.unwrap();
            assert_eq!(
                review.risks_at(number, |it| position.allows(it)),
                Some(risks)
            );
            let avoidable = risks.of(played).unwrap().above(risks.least()).chance();
            let expected = match avoidable {
                0.3.. => Some(MistakeKind::Blunder),
                0.1.. => Some(MistakeKind::Mistake),
                _ => None,
            };
            let Some(mistake) = review.mistake_at(number) else {
                assert_eq!(expected, None, "{variant} {seed}, move {number}");
                continue;
            };
            assert_eq!(mistake.kind, expected.unwrap_or(MistakeKind::Inaccuracy));
            assert_eq!((mistake.played, mistake.risks), (played, risks));
            assert_ne!(mistake.best, played);
            match expected {
                Some(_) => assert_eq!(risks.of(mistake.best), Some(risks.least())),
                None => assert_eq!(
                    Some(mistake.best),
                    solver::best_move(&position, Effort::Full)
                ),
            }
            kinds.push(mistake.kind);
        }
        assert!(
            *review.chart.last().unwrap() > Risk::NONE,
            "the last move lost"
        );
    }
    for kind in [
        MistakeKind::Blunder,
        MistakeKind::Mistake,
        MistakeKind::Inaccuracy,
    ] {
        assert!(kinds.contains(&kind), "no {kind:?}");
    }
}

#[test]
fn accuracy_ranks_players_as_their_play_does() {
    for variant in Variant::games() {
        let accuracies = [0, 5, 20, 100].map(|random_percent| {
            let games = (0..2).map(|seed| sample(variant, random_percent, seed, 150).1.accuracy);
            games.sum::<f64>() / 2.0
        });
        assert!(
            accuracies.is_sorted_by(|a, b| a > b),
            "{variant}: {accuracies:?}"
        );
        assert!(
            accuracies[0] > 95.0 && accuracies[3] < 50.0,
            "{variant}: {accuracies:?}"
        );
    }
}

#[test]
fn an_inaccuracy_says_when_the_top_tile_left_its_corner() {
    let (recording, review) = sample(Variant::default(), 5, 1, 500);
    let reason = Some(Reason::KeepsTopInCorner);
    let doubt = review
        .mistakes
        .iter()
        .find(|it| it.reason == reason)
        .unwrap();
    let before = recording.at(doubt.number - 1);
    let corners_have_top = |direction| {
        let board = before.slide(direction, |_| ()).unwrap().board;
        [0, 3, 12, 15]
            .iter()
            .any(|&cell| board.tiles()[cell] == board.top())
    };
    assert_eq!(
        [doubt.played, doubt.best].map(corners_have_top),
        [false, true]
    );
}

#[test]
fn progress_only_rises() {
    let (recording, _) = sample(Variant::default(), 0, 1, 400);
    let mut percents = Vec::new();
    review(&recording, |reviewer| percents.push(reviewer.percent()));
    assert!(percents.is_sorted() && percents[0] < 50, "{percents:?}");
    assert_eq!(percents.last(), Some(&99));
}
