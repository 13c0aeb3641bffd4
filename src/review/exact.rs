//! What the exact risks say of a move, and of how a game ended.

use crate::game::{Direction, Position};
use crate::model::{Ending, Mistake, MistakeKind, Risk, Risks};
use crate::solver::{self, Effort};

/// A move is a blunder or a mistake if its risk exceeds the safest move's by these amounts.
const BLUNDER: Risk = Risk::percent(30);
const MISTAKE: Risk = Risk::percent(10);
/// To lose after no more needless risk than this is bad luck.
const SLIGHT: Risk = Risk::percent(3);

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

/// How a lost game ended, given the number, the direction and the risks of its last
/// few moves. A move is to blame if it was a mistake, or if most of its risk was needless.
pub fn ending(last_moves: impl Iterator<Item = (u32, Direction, Risks)>) -> Ending {
    let culprits = last_moves.filter_map(|(number, played, risks)| {
        let needless = risks.avoidable(played);
        (needless >= MISTAKE || needless > risks.least().max(SLIGHT)).then_some((needless, number))
    });
    culprits
        .max()
        .map_or(Ending::Luck, |(_, number)| Ending::Mistake(number))
}
