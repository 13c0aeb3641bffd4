//! The beginner's strategy: keep everything in the bottom left corner.

use crate::game::Direction::{self, Down, Left, Right, Up};
use crate::game::Position;

/// Each group is pushed in order. The next is tried only if none of its pushes moved anything.
const GROUPS: [&[Direction]; 3] = [&[Left, Down, Down], &[Right, Down], &[Up]];
/// Enough to finish any group and then go through them all.
const MOST_PUSHES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Corner {
    group: u8,
    pushed: u8,
    group_moved: bool,
}

impl Corner {
    /// The next push that changes the board, or `None` if there is none.
    pub fn next_move(&mut self, position: &Position) -> Option<Direction> {
        if position.over {
            return None;
        }
        (0..MOST_PUSHES).find_map(|_| self.push(position))
    }

    fn push(&mut self, position: &Position) -> Option<Direction> {
        let group = GROUPS[usize::from(self.group)];
        let direction = group[usize::from(self.pushed)];
        let moves = position.slide(direction, |_| ()).is_some();
        self.group_moved |= moves;
        self.pushed += 1;
        if usize::from(self.pushed) == group.len() {
            let group = if self.group_moved {
                0
            } else {
                (self.group + 1) % GROUPS.len() as u8
            };
            *self = Self {
                group,
                ..Self::default()
            };
        }
        moves.then_some(direction)
    }
}
