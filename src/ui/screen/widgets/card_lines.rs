//! The lines of a card that may not have room for all of them.

use crate::ui::screen::rich::Row;

/// Rows, each with a drop order. When room is short, the highest number is dropped first.
#[derive(Default)]
pub struct CardLines(Vec<(Row, u8)>);

impl CardLines {
    pub fn add(&mut self, row: Row, drop_order: u8) {
        self.0.push((row, drop_order));
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Drops rows until at most `max_rows` are left. Among equals, the last row goes first.
    pub fn fitted(mut self, max_rows: usize) -> Vec<Row> {
        while self.0.len() > max_rows {
            let to_drop = (0..self.0.len()).max_by_key(|&index| self.0[index].1);
            self.0.remove(to_drop.unwrap_or(0));
        }
        self.0.into_iter().map(|(row, _)| row).collect()
    }
}
