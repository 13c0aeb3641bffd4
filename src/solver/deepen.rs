//! Iterative deepening, limited by a budget of nodes. A time limit would make results differ
//! between runs.

use super::opinion::Opinion;
use crate::game::Direction;

/// A pass that has begun may overrun the budget by this factor before it is abandoned.
const OVERRUN: u64 = 12;
/// Shallower passes are too unreliable to rule a move out.
const TRUSTED_DEPTH: u8 = 4;

/// The limits of one search. It goes in passes, each a move deeper than the last.
#[derive(Clone, Copy)]
pub struct Budget {
    /// No deeper pass begins once this many nodes are spent.
    pub nodes: u64,
    /// How many moves to look ahead, at most.
    pub depth: u8,
    /// A move that trails the best by more than this is left out of deeper passes.
    pub margin: f64,
}

/// Counts the nodes of one search.
pub struct Meter {
    spent: u64,
    limit: u64,
}

impl Meter {
    #[cfg(test)]
    pub fn unlimited() -> Self {
        Self {
            spent: 0,
            limit: u64::MAX,
        }
    }

    pub fn spend(&mut self, nodes: u64) {
        self.spent += nodes;
    }

    /// Whether the search has overrun its budget. The values of this pass are then discarded, so
    /// the caller may return any value.
    pub fn is_exhausted(&self) -> bool {
        self.spent > self.limit
    }
}

/// A move that is still being considered.
struct Candidate<State> {
    direction: Direction,
    /// What the move leads to.
    state: State,
    /// Its value in the latest pass.
    value: f64,
}

/// Evaluates `moves`, each given with the state that it leads to. Returns `None` if there are none.
///
/// Each pass calls `value(state, depth, meter)` for every move, and the deepest pass that finishes
/// decides.
pub fn choose<State>(
    moves: impl IntoIterator<Item = (Direction, State)>,
    budget: Budget,
    mut value: impl FnMut(&State, u8, &mut Meter) -> f64,
) -> Option<Opinion> {
    let mut candidates: Vec<_> = moves
        .into_iter()
        .map(|(direction, state)| Candidate {
            direction,
            state,
            value: 0.0,
        })
        .collect();
    let mut opinion = Opinion::only(candidates.first()?.direction);
    let mut meter = Meter {
        spent: 0,
        limit: budget.nodes * OVERRUN,
    };
    for depth in 1..=budget.depth {
        if candidates.len() == 1 || meter.spent >= budget.nodes {
            break;
        }
        for candidate in &mut candidates {
            candidate.value = value(&candidate.state, depth, &mut meter);
        }
        if meter.is_exhausted() {
            break;
        }
        let best = candidates
            .iter()
            .max_by(|a, b| a.value.total_cmp(&b.value))?;
        let best_value = best.value;
        opinion.best = best.direction;
        for candidate in &candidates {
            let shortfall = (best_value - candidate.value) / budget.margin;
            opinion.set_shortfall(candidate.direction, shortfall);
        }
        if depth >= TRUSTED_DEPTH {
            candidates.retain(|candidate| {
                candidate.direction == opinion.best || best_value - candidate.value <= budget.margin
            });
        }
    }
    Some(opinion)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Direction::{Left, Up};

    const BUDGET: Budget = Budget {
        nodes: 100,
        depth: 20,
        margin: 10.0,
    };

    /// The choice and the last depth begun, when `Up` is worth 0 and `Left` is worth `left(depth)`.
    fn search(cost: impl Fn(u8) -> u64, left: impl Fn(u8) -> f64) -> (Option<Direction>, u8) {
        let mut deepest = 0;
        let choice = choose(
            [(Up, Up), (Left, Left)],
            BUDGET,
            |&direction, depth, meter| {
                deepest = depth;
                meter.spend(cost(depth));
                if direction == Left { left(depth) } else { 0.0 }
            },
        );
        (choice.map(|it| it.best), deepest)
    }

    #[test]
    fn the_last_pass_within_the_budget_decides() {
        assert_eq!(
            search(|_| 20, |depth| if depth == 3 { 1.0 } else { -1.0 }),
            (Some(Left), 3)
        );
    }

    #[test]
    fn a_pass_that_overruns_is_thrown_away() {
        let cost = |depth| {
            if depth == 3 {
                BUDGET.nodes * OVERRUN
            } else {
                1
            }
        };
        assert_eq!(
            search(cost, |depth| if depth == 3 { 1.0 } else { -1.0 }),
            (Some(Up), 3)
        );
    }

    #[test]
    fn a_clear_lead_ends_the_search_and_a_narrow_one_does_not() {
        assert_eq!(search(|_| 1, |_| 11.0), (Some(Left), TRUSTED_DEPTH));
        assert_eq!(search(|_| 1, |_| 9.0), (Some(Left), BUDGET.depth));
    }
}
