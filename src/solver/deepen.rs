//! Searching ever deeper until a budget of nodes is spent. A clock would make results differ between runs.

use crate::game::Direction;

/// A pass that has begun may overrun the budget by this factor before it is abandoned.
const OVERRUN: u64 = 8;

#[derive(Clone, Copy)]
pub struct Budget {
    /// No deeper pass begins once this many nodes are spent.
    pub nodes: u64,
    /// How many new tiles to look past, at most.
    pub depth: u8,
}

/// Counts the nodes of one search.
pub struct Meter {
    spent: u64,
    limit: u64,
}

impl Meter {
    pub fn spend(&mut self, nodes: u64) {
        self.spent += nodes;
    }

    /// Once true, the pass is void and may return any value.
    pub fn is_exhausted(&self) -> bool {
        self.spent > self.limit
    }
}

/// The best of `moves`, each given with the state it leads to, by `value(state, depth, meter)` in the deepest
/// pass that finished.
pub fn choose<State>(
    moves: impl IntoIterator<Item = (Direction, State)>,
    budget: Budget,
    mut value: impl FnMut(&State, u8, &mut Meter) -> f32,
) -> Option<Direction> {
    let moves: Vec<_> = moves.into_iter().collect();
    let mut choice = moves.first()?.0;
    let mut meter = Meter { spent: 0, limit: budget.nodes * OVERRUN };
    for depth in 1..=budget.depth {
        if moves.len() == 1 || meter.spent >= budget.nodes {
            break;
        }
        let values = moves.iter().map(|(direction, state)| (*direction, value(state, depth, &mut meter)));
        let (best, _) = values.max_by(|a, b| a.1.total_cmp(&b.1))?;
        if !meter.is_exhausted() {
            choice = best;
        }
    }
    Some(choice)
}
