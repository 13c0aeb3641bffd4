//! A page that is laid out, and which part of it a card shows.

use std::ops::Range;

use crate::ui::screen::rich::{Card, Row};

/// A card with fewer rows than this has no empty ones around its title.
const SHORTEST_AIRY: usize = 14;

/// A page's rows at one width.
#[derive(Default)]
pub struct Sheet {
    pub title: String,
    pub rows: Vec<Row>,
    /// What stands at the bottom, wherever the rows are scrolled to.
    pub footer: Row,
    /// Whether it opens at its end, and scrolls back from there.
    pub opens_at_end: bool,
    /// A row that must be in view.
    pub picked_row: Option<usize>,
}

impl Sheet {
    pub fn titled(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, row: &Row, columns: usize) {
        self.rows.extend(row.wrapped(columns, 0));
    }

    pub fn gap(&mut self) {
        self.rows.push(Row::default());
    }

    /// The card's row for the title.
    pub fn title_row(card: Card) -> usize {
        usize::from(card.area.rows >= SHORTEST_AIRY)
    }

    /// The card's rows for the page's own. The footer has the one after them.
    pub fn body(card: Card) -> Range<usize> {
        let padding = Self::title_row(card);
        let start = 1 + 2 * padding;
        start..card.area.rows.saturating_sub(1 + padding).max(start + 1)
    }

    /// How far it can be scrolled on this card.
    pub fn most_scrolled(&self, card: Card) -> usize {
        self.rows.len().saturating_sub(Self::body(card).len())
    }

    /// The rows in view.
    pub fn in_view(&self, card: Card, scrolled: usize) -> Range<usize> {
        let height = Self::body(card).len();
        let most = self.most_scrolled(card);
        let first = match self.picked_row {
            Some(row) => row.saturating_sub(height / 2).min(most),
            None if self.opens_at_end => most.saturating_sub(scrolled),
            None => scrolled.min(most),
        };
        first..self.rows.len().min(first + height)
    }
}
