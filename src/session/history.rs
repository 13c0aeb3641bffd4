//! The commands that one connection has typed.

use std::collections::VecDeque;

const MOST_LINES: usize = 50;
const MOST_BYTES: usize = 4096;

/// Earlier lines, newest first. It holds no memory until there has been one.
#[derive(Default)]
pub struct History {
    #[expect(
        clippy::box_collection,
        reason = "most sessions have none, and pay only for the pointer"
    )]
    lines: Option<Box<VecDeque<Box<str>>>>,
}

impl History {
    /// The line must hold no secret.
    pub fn push(&mut self, line: &str) {
        let lines = self.lines.get_or_insert_default();
        lines.retain(|old| **old != *line);
        lines.push_front(line.into());
        lines.truncate(MOST_LINES);
        while lines.iter().map(|line| line.len()).sum::<usize>() > MOST_BYTES {
            lines.pop_back();
        }
    }

    /// The line that was typed so many before the last.
    pub fn get(&self, back: usize) -> Option<&str> {
        self.lines.as_ref()?.get(back).map(|line| &**line)
    }
}
