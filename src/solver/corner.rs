//! The beginner's strategy: keep everything in the bottom left corner.

use crate::game::Direction::{self, Down, Left, Right, Up};
use crate::game::Position;

/// Each group is pushed in order. The next is tried only if none of its pushes moved anything.
const GROUPS: [&[Direction]; 3] = [&[Left, Down, Down], &[Right, Down], &[Up]];
/// Enough to finish any group and then go through them all.
const MAX_PUSHES: usize = 8;

/// Plays left, down, down; if none of those moved, right, down; and if neither of those did, up. It
/// remembers how far it has come in that pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Corner {
    /// An index into `GROUPS`.
    group: u8,
    /// How many of the group's pushes have been tried.
    pushed: u8,
    /// Whether any of those changed the board.
    group_moved: bool,
}

impl Corner {
    /// The next push that changes the board, or `None` if there is none.
    pub fn next_move(&mut self, position: &Position) -> Option<Direction> {
        if position.over {
            return None;
        }
        for _ in 0..MAX_PUSHES {
            let direction = GROUPS[usize::from(self.group)][usize::from(self.pushed)];
            let moved = position.slide(direction, |_| ()).is_some();
            self.advance(moved);
            if moved {
                return Some(direction);
            }
        }
        None
    }

    /// Goes on to the next push of the pattern, given whether the last one moved anything.
    fn advance(&mut self, moved: bool) {
        self.group_moved |= moved;
        self.pushed += 1;
        if usize::from(self.pushed) < GROUPS[usize::from(self.group)].len() {
            return;
        }
        self.group = if self.group_moved {
            0
        } else {
            (self.group + 1) % GROUPS.len() as u8
        };
        self.pushed = 0;
        self.group_moved = false;
    }
}
