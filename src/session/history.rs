//! The commands that one connection has typed.

use std::collections::VecDeque;

const MOST_LINES: usize = 50;
const MOST_BYTES: usize = 4096;

/// Earlier lines, newest first.
#[derive(Default)]
pub struct History {
    lines: VecDeque<Box<str>>,
}

impl History {
    /// The line must hold no secret.
    pub fn push(&mut self, line: &str) {
        let lines = &mut self.lines;
        lines.retain(|old| **old != *line);
        lines.push_front(line.into());
        lines.truncate(MOST_LINES);
        while lines.iter().map(|line| line.len()).sum::<usize>() > MOST_BYTES {
            lines.pop_back();
        }
    }

    /// The line that was typed `back` lines before the last.
    pub fn get(&self, back: usize) -> Option<&str> {
        self.lines.get(back).map(|line| &**line)
    }
}
