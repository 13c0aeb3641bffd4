//! A review in words. Risks are stated as facts, and chances as those of a steady player.

use super::digits::Digits;
use super::phrases::count;
use crate::game::{Direction, Position, Recording};
use crate::model::{
    Chance, Chances, Ending, Mistake, MistakeKind, RISK_MOVES, Review, Risks, Verdict,
};
use crate::review::Reason;

/// Such as `81`. Only a game without any mistake has 100.
pub fn accuracy(review: &Review) -> u32 {
    review.accuracy.floor() as u32
}

/// What people call a kind of mistake.
pub fn kind_name(kind: MistakeKind) -> &'static str {
    match kind {
        MistakeKind::Blunder => "blunder",
        MistakeKind::Mistake => "mistake",
        MistakeKind::Slow => "slow mistake",
    }
}

/// Such as `1 blunder, 2 slow mistakes`.
pub fn tally(review: &Review) -> String {
    let found = MistakeKind::WORST_FIRST
        .into_iter()
        .filter(|&kind| review.count(kind) > 0);
    let counts: Vec<String> = found
        .map(|kind| count(review.count(kind) as u64, kind_name(kind)))
        .collect();
    if counts.is_empty() {
        return "no mistakes".into();
    }
    counts.join(", ")
}

/// The accuracy and the mistakes, or else how far the review has come.
pub fn summary(review: &Review) -> String {
    if review.is_finished() && review.from > review.length {
        return "There is no move to review.".into();
    }
    if review.is_finished() {
        return format!("Accuracy {}, with {}.", accuracy(review), tally(review));
    }
    format!(
        "The review is {}% done, with {} so far.",
        review.percent,
        tally(review)
    )
}

/// What a finished review leaves out, if anything.
pub fn limits(review: &Review) -> Option<String> {
    if !review.is_finished() {
        return None;
    }
    let reviewed = review.length + 1 - review.from;
    let part = (!review.is_whole() && reviewed > 0).then(|| {
        format!(
            "The review covers only the game's last {} moves.",
            Digits::grouped(reviewed.into())
        )
    });
    let playouts = (reviewed > 0 && review.chances.is_empty()).then(|| {
        "This board is too large to play out, so the review has exact risks but no chances or slow mistakes.".into()
    });
    let sentences: Vec<String> = part.into_iter().chain(playouts).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// The sentences about the move that cost most.
pub fn turning_point(review: &Review) -> String {
    match review.turning_point() {
        Some(found) => verdict(&review.verdict_on(found)),
        None => "No single move cost you much.".into(),
    }
}

/// `None` unless the game was lost.
pub fn ending(review: &Review, recording: &Recording) -> Option<String> {
    let Ending::Mistake(number) = review.ending? else {
        return Some(
            "The game ended by bad luck: none of your last moves took much needless risk.".into(),
        );
    };
    let played = recording.direction_of(number)?;
    let risks = review.risks_at(&recording.at(number - 1));
    Some(format!(
        "The game ended by a mistake: at move {number}, {} had a {} risk of getting stuck, and the safest move had {}.",
        capitalised(played),
        risks.of(played)?,
        risks.least()
    ))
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
        Some(found) => mistake(found, verdict),
        None if verdict.risks.iter().count() == 1 => {
            format!("Move {}: {played}, the only possible move.", verdict.number)
        }
        None => format!("Move {}: {played}.", verdict.number),
    }
}

fn mistake(mistake: &Mistake, verdict: &Verdict) -> String {
    let Mistake {
        number,
        position,
        played,
        best,
        kind,
        risks,
        ..
    } = *mistake;
    let opening = match verdict.is_turning_point {
        true => format!("Move {number} cost you most."),
        false => format!("Move {number} was a {}.", kind_name(kind)),
    };
    let outcome = if verdict.was_overcome {
        " You made the tile anyway."
    } else {
        ""
    };
    format!(
        "{opening} {}{outcome}",
        comparison(&position, &risks, mistake.clear_chances(), best, played)
    )
}

/// The figures of two moves, and a reason if one is plain. Without `chances` it gives their risks.
pub fn comparison(
    position: &Position,
    risks: &Risks,
    chances: Option<Chances>,
    best: Direction,
    other: Direction,
) -> String {
    let [best_name, other_name] = [best, other].map(capitalised);
    let figures = match chances {
        Some(Chances {
            tile,
            played,
            best: Chance(100),
        }) => format!(
            "After {best_name} a steady player nearly always makes {tile}; after {other_name}, about {} times in 100.",
            played.0
        ),
        Some(Chances { tile, played, best }) => format!(
            "After {best_name} a steady player makes {tile} about {} times in 100; after {other_name}, {}.",
            best.0, played.0
        ),
        None => format!(
            "After {other_name} the risk of being stuck within {RISK_MOVES} moves is {}; after {best_name}, {}.",
            risks.of(other).unwrap_or_default(),
            risks.of(best).unwrap_or_default()
        ),
    };
    let reason = match chances {
        Some(_) => Reason::of(position, best, other),
        None => Reason::of_less_risk(position, best, other),
    };
    match reason {
        None => figures,
        Some(Reason::KeepsInCorner(top)) => {
            format!("{figures} {other_name} moves your {top} out of its corner.")
        }
        Some(reason) => format!("{figures} {best_name} {}.", advantage(reason)),
    }
}

/// What a move does, as the words that follow its name.
pub fn advantage(reason: Reason) -> String {
    match reason {
        Reason::KeepsInCorner(top) => format!("keeps your {top} in its corner"),
        Reason::BringsToCorner(top) => format!("puts your {top} in a corner"),
        Reason::Makes(tile) => format!("merges to {tile} at once"),
        Reason::KeepsChain(larger, smaller) => format!("leaves the {smaller} beside the {larger}"),
        Reason::KeepsLineFull { top, is_row } => {
            let line = if is_row { "row" } else { "column" };
            format!("leaves no gap in the {line} of your {top}")
        }
        Reason::LinesUp(tile) => format!("puts two {tile}s side by side"),
        Reason::Frees(1) => "frees one more cell".into(),
        Reason::Frees(cells) => format!("frees {cells} more cells"),
        Reason::ReadiesMerge(a, b) if a == b => format!("leaves two {a}s ready to merge"),
        Reason::ReadiesMerge(a, b) => format!("leaves a {a} and a {b} ready to merge"),
        Reason::SuitsNewTile => "gives the new tile a better chance to merge".into(),
    }
}

pub fn capitalised(direction: Direction) -> String {
    let (first, rest) = direction.word().split_at(1);
    first.to_ascii_uppercase() + rest
}
