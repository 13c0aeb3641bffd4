//! What the exact risks say of a move, and of how a game ended.

use crate::game::{Direction, Position};
use crate::model::{Ending, Mistake, MistakeKind, RISK_MOVES, Risk, Risks};
use crate::solver::{self, Effort};

/// A move is a blunder or a mistake if its risk exceeds the safest move's by these amounts.
const BLUNDER: Risk = Risk::percent(30);
const MISTAKE: Risk = Risk::percent(10);

/// Returns the move as a blunder or a mistake, if it was one.
pub fn mistake(position: &Position, played: Direction, risks: Risks) -> Option<Mistake> {
    let kind = match risks.avoidable(played) {
        risk if risk >= BLUNDER => MistakeKind::Blunder,
        risk if risk >= MISTAKE => MistakeKind::Mistake,
        _ => return None,
    };
    Some(Mistake {
        number: position.turn + 1,
        position: *position,
        played,
        best: safest(position, risks)?,
        kind,
        risks,
        chances: None,
    })
}

/// If several moves are equally safe, the solver chooses among them.
fn safest(position: &Position, risks: Risks) -> Option<Direction> {
    let opinion = solver::opinion(position, Effort::Casual)?;
    let safest = risks.iter().filter(|&(_, risk)| risk == risks.least());
    let directions = safest.map(|(direction, _)| direction);
    directions.min_by(|&a, &b| opinion.shortfall(a).total_cmp(&opinion.shortfall(b)))
}

/// How a lost game ended: by the worst needless risk in its last few moves, or else by bad luck.
pub fn ending(mistakes: &[Mistake], length: u32) -> Ending {
    let is_culprit =
        |it: &&Mistake| it.kind != MistakeKind::Slow && length - it.number < RISK_MOVES.into();
    let worst = mistakes
        .iter()
        .filter(is_culprit)
        .max_by_key(|it| (it.risks.avoidable(it.played), it.number));
    worst.map_or(Ending::Luck, |it| Ending::Mistake(it.number))
}
