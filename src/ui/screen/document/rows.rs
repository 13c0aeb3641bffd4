//! A document that is laid out, and which part of it a card shows.

use std::ops::Range;

use super::blocks::block_rows;
use crate::term::Size;
use crate::ui::Picking;
use crate::ui::document::{Block, Document};
use crate::ui::screen::rich::{Card, Row, Tone};
use crate::ui::screen::{Window, palette};

/// A card with fewer rows than this has no empty ones around its title.
const SHORTEST_WITH_PADDING: usize = 14;

/// A document's rows on one card.
pub struct DocumentRows {
    pub rows: Vec<Row>,
    /// The bottom row, which does not scroll.
    pub footer: Row,
    /// Whether it opens at its end, and scrolls back from there.
    pub opens_at_end: bool,
    /// The row that the player has picked, which must be in view.
    pub picked_row: Option<usize>,
    /// The card's row for the title.
    pub title_row: usize,
    /// The card's rows for the blocks. The footer has the one after them.
    pub body: Range<usize>,
}

impl DocumentRows {
    /// `picked` is the index of the picked row, if the document has rows to pick from.
    pub fn new(document: &Document, picked: usize, card: Card, window: Window) -> Self {
        let padding = usize::from(card.area.rows >= SHORTEST_WITH_PADDING);
        let start = 1 + 2 * padding;
        let body = start..card.area.rows.saturating_sub(1 + padding).max(start + 1);
        let room = Size::new(card.text_width(), body.len());
        let mut rows = Vec::new();
        for (index, block) in document.blocks.iter().enumerate() {
            rows.extend(document.has_gap_before(index).then(Row::default));
            rows.extend(block_rows(block, room, window.blocks));
        }
        let can_pick = window.single_keys && !document.rows_to_pick().is_empty();
        let picked_row = if can_pick {
            // The headings have the first row.
            rows.get_mut(picked + 1)
                .map(|row| row.is_marked = true)
                .and(Some(picked + 1))
        } else if let Some(Block::Menu(_)) = document.blocks.first() {
            let is_lit = |row: &Row| {
                row.spans
                    .iter()
                    .any(|it| it.tone == Tone::Badge(palette::GOLD))
            };
            rows.iter().position(is_lit)
        } else {
            None
        };
        Self {
            rows,
            footer: footer(document, can_pick),
            opens_at_end: matches!(document.blocks.first(), Some(Block::Messages(_))),
            picked_row,
            title_row: padding,
            body,
        }
    }

    /// How far it can be scrolled.
    pub fn most_scrolled(&self) -> usize {
        self.rows.len().saturating_sub(self.body.len())
    }

    /// The rows in view.
    pub fn in_view(&self, scrolled: usize) -> Range<usize> {
        let height = self.body.len();
        let most = self.most_scrolled();
        let first = match self.picked_row {
            Some(row) => row.saturating_sub(height / 2).min(most),
            None if self.opens_at_end => most.saturating_sub(scrolled),
            None => scrolled.min(most),
        };
        first..self.rows.len().min(first + height)
    }
}

/// The document's footer and actions, or else its tip. Unless the player picks from rows, actions with
/// keys are among the key hints instead.
fn footer(document: &Document, can_pick: bool) -> Row {
    if let Some(Block::Menu(menu)) = document.blocks.first() {
        return match menu.picking {
            Picking::Keys(index) => {
                let item = &menu.items[index];
                Row::of(format!("/{}", item.action.command), Tone::Command)
                    .gap(2)
                    .and(&item.summary, Tone::Text)
            }
            Picking::Numbers | Picking::Commands => Row::of("Type a number and Enter.", Tone::Text),
        };
    }
    let mut parts = vec![document.footer.clone()];
    if can_pick || document.actions.iter().all(|action| action.key.is_none()) {
        parts.extend(
            document
                .actions
                .iter()
                .map(|action| action.sentence(can_pick)),
        );
    }
    if document.footer.is_empty() && !can_pick {
        parts.push(document.tip.clone());
    }
    Row::prose(parts.join(" ").trim(), Tone::Dim)
}
