//! A review in words. Risks are stated as facts, and the solver's preference as its opinion.

use super::digits::Digits;
use super::phrases::count;
use crate::game::Direction;
use crate::model::{Mistake, MistakeKind, RISK_MOVES, Reason, Review, Risks, Verdict};

/// Such as `81`. Only a game without any mistake has 100.
pub fn accuracy(review: &Review) -> u32 {
    review.accuracy.floor() as u32
}

/// What people call a kind of mistake. JSON uses [`MistakeKind::word`].
pub fn kind_name(kind: MistakeKind) -> &'static str {
    match kind {
        MistakeKind::Inaccuracy => "inaccuracy",
        _ => kind.word(),
    }
}

/// Such as `1 blunder, 2 inaccuracies`.
pub fn tally(review: &Review) -> String {
    let found = MistakeKind::WORST_FIRST
        .into_iter()
        .filter(|&kind| review.count(kind) > 0);
    let counts: Vec<String> = found.map(|kind| count_of(review, kind)).collect();
    if counts.is_empty() {
        return "no mistakes".into();
    }
    counts.join(", ")
}

/// Such as `2 inaccuracies`.
pub fn count_of(review: &Review, kind: MistakeKind) -> String {
    match (kind, review.count(kind) as u64) {
        (MistakeKind::Inaccuracy, number @ 2..) => format!("{number} inaccuracies"),
        (_, number) => count(number, kind_name(kind)),
    }
}

/// The note for a review that leaves out the beginning of the game.
pub fn partial_note(review: &Review) -> Option<String> {
    let reviewed = Digits::grouped((review.length + 1 - review.from).into());
    (!review.is_whole()).then(|| {
        format!(
            "The game is too large to review in full, so this covers its last {reviewed} moves."
        )
    })
}

/// Such as `up 46%, left 2%`.
pub fn risks(risks: &Risks) -> String {
    let each: Vec<String> = risks
        .iter()
        .map(|(direction, risk)| format!("{} {risk}", direction.word()))
        .collect();
    each.join(", ")
}

pub fn risks_sentence(all: &Risks) -> String {
    if all.are_all_none() {
        return format!("No move risks being stuck within {RISK_MOVES} moves.");
    }
    format!(
        "Chance of being stuck within {RISK_MOVES} moves: {}.",
        risks(all)
    )
}

/// What the review says of any one move.
pub fn verdict(verdict: &Verdict) -> String {
    let played = capitalised(verdict.played);
    match &verdict.mistake {
        Some(found) => mistake(found),
        None if verdict.risks.iter().count() == 1 => {
            format!("Move {}: {played}, the only possible move.", verdict.number)
        }
        None => format!("Move {}: {played}.", verdict.number),
    }
}

pub fn mistake(mistake: &Mistake) -> String {
    let Mistake {
        number,
        played,
        best,
        kind,
        reason,
        ..
    } = *mistake;
    let mut sentence = match kind {
        MistakeKind::Inaccuracy => format!(
            "Move {number}: {} is an inaccuracy. The solver prefers {}.",
            capitalised(played),
            capitalised(best)
        ),
        _ => format!(
            "Move {number}: {} is a {}. Its risk is {}, against {} for {}.",
            capitalised(played),
            kind_name(kind),
            mistake.played_risk(),
            mistake.best_risk(),
            capitalised(best)
        ),
    };
    if let Some(reason) = reason {
        sentence += &format!(" {} {}.", capitalised(best), describe(reason));
    }
    sentence
}

fn describe(reason: Reason) -> String {
    match reason {
        Reason::KeepsTopInCorner => "keeps the top tile in its corner".into(),
        Reason::BringsTopToCorner => "brings the top tile to a corner".into(),
        Reason::Makes(tile) => format!("makes {tile}"),
        Reason::Frees(1) => "frees one more cell".into(),
        Reason::Frees(cells) => format!("frees {cells} more cells"),
    }
}

fn capitalised(direction: Direction) -> String {
    let (first, rest) = direction.word().split_at(1);
    first.to_ascii_uppercase() + rest
}
