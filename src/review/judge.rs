//! Judging one move.

use crate::game::{Board, Direction, Position};
use crate::model::{Mistake, MistakeKind, Reason, Risk, Risks};
use crate::solver::{self, Effort, Opinion};

/// A move is a blunder or a mistake if its risk exceeds the safest move's by these amounts.
const BLUNDER: Risk = Risk::percent(30);
const MISTAKE: Risk = Risk::percent(10);
/// A move whose shortfall from the solver's best move is at least this large is an inaccuracy.
const INACCURACY: f64 = 0.25 * Opinion::HOPELESS;
/// The smallest spread that a shortfall is measured against. If all moves are closer than this,
/// even the worst of them is only slightly wrong.
const MIN_SPREAD: f64 = 0.15 * Opinion::HOPELESS;
/// A move within this fraction of the gap between the best and the worst move counts as correct,
/// because the solver's shallow and deep searches often differ by as much.
const TOLERANCE: f64 = 0.2;

/// A move that had legal alternatives, with the exact risk of each and the result of a shallow
/// search.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// Counted from 1.
    pub number: u32,
    position: Position,
    played: Direction,
    risks: Risks,
    opinion: Opinion,
}

impl Choice {
    /// `None` if no other move changed the board.
    pub fn new(position: &Position, played: Direction, risks: Risks) -> Option<Self> {
        if risks.iter().count() < 2 {
            return None;
        }
        Some(Self {
            number: position.turn + 1,
            position: *position,
            played,
            risks,
            opinion: solver::opinion(position, Effort::Casual)?,
        })
    }

    /// How wrong the move was, from 0 to 1. It is the worse of two measures: the move's avoidable
    /// risk, and the solver's opinion.
    pub fn fault(&self) -> f64 {
        let by_risk = self.avoidable_risk().chance() / BLUNDER.chance();
        let shortfalls = self.risks.iter().map(|(it, _)| self.opinion.shortfall(it));
        let share = self.shortfall() / shortfalls.fold(MIN_SPREAD, f64::max);
        let by_opinion = (share - TOLERANCE) / (1.0 - TOLERANCE);
        by_risk.max(by_opinion).min(1.0)
    }

    /// How far the solver rates the move below its own. It is 0 if the solver's move is the riskier
    /// one.
    pub fn shortfall(&self) -> f64 {
        if self.risks.of(self.opinion.best) > self.risks.of(self.played) {
            return 0.0;
        }
        self.opinion.shortfall(self.played)
    }

    pub fn is_inaccurate(&self) -> bool {
        self.shortfall() >= INACCURACY
    }

    /// The same move, evaluated by a full search instead of a shallow one.
    pub fn with_full_search(self) -> Option<Self> {
        let opinion = solver::opinion(&self.position, Effort::Full)?;
        Some(Self { opinion, ..self })
    }

    /// Returns the move as a blunder or a mistake, if it was one. If several moves are equally
    /// safe, the solver chooses which to recommend.
    pub fn as_mistake(&self) -> Option<Mistake> {
        let kind = match self.avoidable_risk() {
            risk if risk >= BLUNDER => MistakeKind::Blunder,
            risk if risk >= MISTAKE => MistakeKind::Mistake,
            _ => return None,
        };
        let least = self.risks.least();
        let safest = self.risks.iter().filter(|&(_, risk)| risk == least);
        let shortfall = |direction| self.opinion.shortfall(direction);
        let (best, _) = safest.min_by(|a, b| shortfall(a.0).total_cmp(&shortfall(b.0)))?;
        Some(self.mistake_of_kind(kind, best))
    }

    pub fn as_inaccuracy(&self) -> Mistake {
        self.mistake_of_kind(MistakeKind::Inaccuracy, self.opinion.best)
    }

    fn avoidable_risk(&self) -> Risk {
        let taken = self.risks.of(self.played).unwrap_or_default();
        taken.above(self.risks.least())
    }

    fn mistake_of_kind(&self, kind: MistakeKind, best: Direction) -> Mistake {
        Mistake {
            number: self.number,
            played: self.played,
            best,
            kind,
            risks: self.risks,
            reason: reason(&self.position, self.played, best),
        }
    }
}

/// The visible effects of a push, which are used to explain a recommendation.
struct Effect {
    has_top_in_corner: bool,
    /// The largest tile that it makes, if it makes any.
    made: Option<u64>,
    vacancies: usize,
}

impl Effect {
    fn of(position: &Position, direction: Direction) -> Option<Self> {
        let mut made = None;
        let slid = position.slide(direction, |motion| made = made.max(motion.merged))?;
        Some(Self {
            has_top_in_corner: has_top_in_corner(&slid.board),
            made: made.map(|tile| position.variant.value(tile).unsigned_abs()),
            vacancies: slid.board.vacant().len(),
        })
    }
}

fn reason(position: &Position, played: Direction, best: Direction) -> Option<Reason> {
    /// Making a tile smaller than this is not worth giving as a reason.
    const MIN_NOTABLE_TILE: u64 = 24;
    let played = Effect::of(position, played)?;
    let best = Effect::of(position, best)?;
    if best.has_top_in_corner && !played.has_top_in_corner {
        return Some(if has_top_in_corner(&position.board) {
            Reason::KeepsTopInCorner
        } else {
            Reason::BringsTopToCorner
        });
    }
    if let Some(tile) = best
        .made
        .filter(|&tile| tile >= MIN_NOTABLE_TILE && best.made > played.made)
    {
        return Some(Reason::Makes(tile));
    }
    let freed = best.vacancies.saturating_sub(played.vacancies);
    (freed > 0).then_some(Reason::Frees(freed))
}

fn has_top_in_corner(board: &Board) -> bool {
    let size = board.size();
    let corners = [0, size - 1, size * (size - 1), size * size - 1];
    corners
        .iter()
        .any(|&cell| board.tiles()[cell] == board.top())
}
