//! The card at the top of the panel, and the numbers on it.

use std::num::NonZeroU64;

use super::Widget;
use super::panel::{PADDING, Panel};
use crate::term::{Changes, Grid, MAX_COLUMNS, Point};
use crate::ui::digits::Digits;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{View, palette};

/// The card's fill and labels. Its numbers and its footer are widgets of their own.
#[derive(PartialEq)]
pub struct Card;

impl Card {
    pub(super) const ROWS: usize = 7;
    const SCORE_ROW: usize = 1;
    const BEST_ROW: usize = 2;
    const MOVES_ROW: usize = 3;
    pub(super) const FOOTER_ROW: usize = 5;
}

impl Widget for Card {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(panel) = Panel::of(layout) else {
            return;
        };
        panel.paint_card(grid, Self::ROWS);
        panel.card_line(grid, Self::SCORE_ROW).text("SCORE");
        panel.card_line(grid, Self::BEST_ROW).text("BEST");
        panel.card_line(grid, Self::MOVES_ROW).text("MOVES");
    }
}

/// A number on the card, after its label.
#[derive(PartialEq)]
pub struct Figure {
    row: usize,
    value: u64,
    /// What the last move added, where that is shown.
    gain: Option<NonZeroU64>,
}

impl Figure {
    const LABEL_COLUMNS: usize = "SCORE ".len();
    const VALUE_COLUMNS: usize = "9,999,999".len();
    /// Between the value and the gain.
    const GAP: usize = 2;

    pub fn score(view: &View) -> Self {
        let position = &view.state.position;
        Self {
            row: Card::SCORE_ROW,
            value: position.score,
            gain: position.last.and_then(|last| NonZeroU64::new(last.gained)),
        }
    }

    pub fn best(view: &View) -> Self {
        Self {
            row: Card::BEST_ROW,
            value: view.best,
            gain: None,
        }
    }

    pub fn moves(view: &View) -> Self {
        Self {
            row: Card::MOVES_ROW,
            value: view.state.position.moves.into(),
            gain: None,
        }
    }

    /// Whether the value and the gain each keep to their own columns, in the narrowest panel too.
    fn is_short(&self) -> bool {
        self.value < 10_000_000 && self.gain.is_none_or(|gain| gain.get() < 100_000)
    }

    fn gain_digits(&self) -> Option<Digits> {
        self.gain.map(|gain| Digits::between("+", gain.get(), ""))
    }
}

impl Widget for Figure {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(panel) = Panel::of(layout) else {
            return;
        };
        let mut pen = panel.line(grid, self.row);
        pen.seek(pen.column() + Self::LABEL_COLUMNS);
        pen.style(palette::or_mono(layout.colour, palette::FIGURE));
        pen.ascii(Digits::grouped(self.value).padded(Self::VALUE_COLUMNS));
        pen.repeat(' ', Self::GAP);
        pen.style(palette::or_mono(layout.colour, palette::GAIN));
        if let Some(gain) = self.gain_digits() {
            pen.ascii(gain.bytes());
        }
        // To the card's edge, so that it covers any longer figure with the card's colour.
        pen.repeat(' ', MAX_COLUMNS);
    }

    /// Figures change with nearly every move, so short ones skip the grids and send only the
    /// digits that differ.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        if !self.is_short() || !old.is_short() {
            old.paint(&mut changes.old, layout);
            self.paint(&mut changes.new, layout);
            return;
        }
        let Some(panel) = Panel::of(layout) else {
            return;
        };
        let row = panel.top + self.row;
        let value_column = panel.left + PADDING + Self::LABEL_COLUMNS;
        changes.replace_text(
            Point::new(row, value_column),
            palette::or_mono(layout.colour, palette::FIGURE),
            Digits::grouped(old.value).padded(Self::VALUE_COLUMNS),
            Digits::grouped(self.value).padded(Self::VALUE_COLUMNS),
        );
        if old.gain != self.gain {
            changes.replace_text(
                Point::new(row, value_column + Self::VALUE_COLUMNS + Self::GAP),
                palette::or_mono(layout.colour, palette::GAIN),
                old.gain_digits().as_ref().map_or(b"", Digits::bytes),
                self.gain_digits().as_ref().map_or(b"", Digits::bytes),
            );
        }
    }
}
