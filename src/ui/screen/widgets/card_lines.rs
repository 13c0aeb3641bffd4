//! The lines of a card that may not have room for all of them.

use crate::ui::screen::rich::Row;

/// Rows, each with its dispensability: those with a higher number are left out first.
#[derive(Default)]
pub struct CardLines(Vec<(Row, u8)>);

impl CardLines {
    pub fn add(&mut self, row: Row, dispensability: u8) {
        self.0.push((row, dispensability));
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// At most so many rows. Of those that are needed equally little, the last goes first.
    pub fn fitted(mut self, most: usize) -> Vec<Row> {
        while self.0.len() > most {
            let least = (0..self.0.len()).max_by_key(|&index| self.0[index].1);
            self.0.remove(least.unwrap_or(0));
        }
        self.0.into_iter().map(|(row, _)| row).collect()
    }
}
