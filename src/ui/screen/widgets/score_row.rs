//! The row above the board that replaces the cards in a small window.

use std::ops::Range;

use super::Widget;
use super::face::Face;
use crate::game::{Tile, Variant};
use crate::term::{Grid, Pen, Point, Rect, Size, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::View;
use crate::ui::screen::layout::{Layout, Middle};

/// The score, the moves and the next tile in one row, with as much else as fits.
#[derive(PartialEq)]
pub struct ScoreRow {
    score: u64,
    /// What the last move added to the score.
    gain: u64,
    moves: u32,
    variant: Variant,
    /// The possible next tiles, in a game that shows them.
    candidates: Range<Tile>,
}

impl ScoreRow {
    pub fn of(view: &View) -> Option<Self> {
        let position = view.position()?;
        Some(Self {
            score: position.score,
            gain: position.last.map_or(0, |last| last.gained),
            moves: position.moves,
            variant: position.variant,
            candidates: position.supply.shown(),
        })
    }

    fn paint_figures(&self, pen: &mut Pen, is_wide: bool) {
        pen.text("SCORE ");
        pen.style(Style::BOLD).print(Digits::grouped(self.score));
        pen.style(Style::PLAIN);
        let gain_fits = is_wide || (self.candidates.is_empty() && self.score < 100_000);
        if self.gain > 0 && gain_fits {
            pen.text(" ").print(Digits::gain(self.gain));
        }
        pen.text(if is_wide { "  MOVES " } else { " MOVES " });
        pen.style(Style::BOLD).print(self.moves);
        pen.style(Style::PLAIN);
    }

    /// Paints the possible next tiles. If they do not all fit, it shows the smallest and a `+`.
    fn paint_candidates(
        &self,
        grid: &mut Grid,
        row: usize,
        columns: Range<usize>,
        layout: &Layout,
    ) {
        const LABEL: &str = "  NEXT ";
        const TILE: Size = Size::new(3, 1);
        const PITCH: usize = TILE.columns + 1;
        let fit = |tiles: usize| LABEL.len() + PITCH * tiles <= columns.len();
        let all = self.candidates.len();
        let count = if fit(all) { all } else { 1 };
        let mut pen = grid.pen(row, columns.start).until(columns.end);
        pen.text(if fit(count) { LABEL } else { " >" });
        let left = pen.column();
        if count < all {
            pen.seek(left + TILE.columns).text("+");
        }
        for (index, tile) in self.candidates.clone().take(count).enumerate() {
            let corner = Point::new(row, left + PITCH * index);
            Face::of(self.variant, tile).paint(Rect::new(corner, TILE), false, grid, layout);
        }
    }
}

impl Widget for ScoreRow {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(board) = layout.board().map(|board| board.area()) else {
            return;
        };
        let has_rivals = matches!(layout.middle, Middle::Race(boards) if boards.rivals > 0);
        let left = if has_rivals || layout.width() > 60 {
            board.left
        } else {
            0
        };
        let end = if has_rivals {
            board.right()
        } else {
            layout.width()
        };
        let row = board.top - 1;
        let mut pen = grid.pen(row, left).until(end);
        self.paint_figures(&mut pen, end - left >= 38);
        let rest = pen.column()..end;
        if !self.candidates.is_empty() {
            self.paint_candidates(grid, row, rest, layout);
        }
    }
}
