//! Judging one move.

use crate::game::{Board, Direction, Position};
use crate::model::{Mistake, MistakeKind, Reason, Risk, Risks};
use crate::solver::{self, Effort, Opinion};

/// How much more risk than the safest move's makes each kind.
const BLUNDER: Risk = Risk::percent(30);
const MISTAKE: Risk = Risk::percent(10);
/// The solver strongly prefers its own move to one that falls this far short of it.
const DOUBTFUL: f64 = 0.25 * Opinion::HOPELESS;
/// Where all moves are closer than this, even the worst of them is only a little wrong.
const SMALL_SPREAD: f64 = 0.15 * Opinion::HOPELESS;
/// A move within this share of the way from the best to the worst is no fault: the solver's quick
/// and long looks often differ by as much.
const MATTER_OF_TASTE: f64 = 0.2;

/// A move that had others beside it, with the facts about all of them and a quick opinion.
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

    /// How wrong the move was, from 0 to 1: by its needless risk or by the solver's opinion,
    /// whichever is worse.
    pub fn fault(&self) -> f64 {
        let by_risk = self.needless_risk().chance() / BLUNDER.chance();
        let shortfalls = self.risks.iter().map(|(it, _)| self.opinion.shortfall(it));
        let share = self.shortfall() / shortfalls.fold(SMALL_SPREAD, f64::max);
        let by_opinion = (share - MATTER_OF_TASTE) / (1.0 - MATTER_OF_TASTE);
        by_risk.max(by_opinion).min(1.0)
    }

    /// How much the solver minds the move. It is nothing where its own move is the riskier.
    pub fn shortfall(&self) -> f64 {
        if self.risks.of(self.opinion.best) > self.risks.of(self.played) {
            return 0.0;
        }
        self.opinion.shortfall(self.played)
    }

    pub fn is_doubtful(&self) -> bool {
        self.shortfall() >= DOUBTFUL
    }

    /// The same move, with the solver's best opinion in place of its quick one.
    pub fn reconsidered(self) -> Option<Self> {
        let opinion = solver::opinion(&self.position, Effort::Full)?;
        Some(Self { opinion, ..self })
    }

    /// A blunder or a mistake, if it was one. Of several safest moves, the solver picks.
    pub fn as_mistake(&self) -> Option<Mistake> {
        let kind = match self.needless_risk() {
            risk if risk >= BLUNDER => MistakeKind::Blunder,
            risk if risk >= MISTAKE => MistakeKind::Mistake,
            _ => return None,
        };
        let least = self.risks.least();
        let safest = self.risks.iter().filter(|&(_, risk)| risk == least);
        let shortfall = |direction| self.opinion.shortfall(direction);
        let (best, _) = safest.min_by(|a, b| shortfall(a.0).total_cmp(&shortfall(b.0)))?;
        Some(self.charge(kind, best))
    }

    pub fn as_doubt(&self) -> Mistake {
        self.charge(MistakeKind::Doubt, self.opinion.best)
    }

    fn needless_risk(&self) -> Risk {
        let taken = self.risks.of(self.played).unwrap_or_default();
        taken.above(self.risks.least())
    }

    fn charge(&self, kind: MistakeKind, best: Direction) -> Mistake {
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

/// What a push does, as far as it is plain to see.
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
    /// Making a smaller tile than this is no reason for anything.
    const WORTH_MAKING: u64 = 24;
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
        .filter(|&tile| tile >= WORTH_MAKING && best.made > played.made)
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
