//! The row above the board that stands in for the panel.

use std::ops::Range;

use super::Widget;
use super::face::Face;
use crate::game::{Tile, Variant};
use crate::term::{Grid, Pen, Point, Size, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::View;
use crate::ui::screen::layout::{Beside, Layout, SCORE_ROW};

/// The score, the moves and the next tile in one row, with as much else as fits.
#[derive(PartialEq)]
pub struct ScoreRow {
    score: u64,
    /// What the last move added to the score.
    gain: u64,
    moves: u32,
    variant: Variant,
    /// The tiles that the next one may be, in a game that shows it.
    candidates: Range<Tile>,
    watchers: u32,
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
            watchers: view.watchers,
        })
    }

    fn paint_figures(&self, pen: &mut Pen, roomy: bool) {
        pen.text("SCORE ");
        pen.style(Style::BOLD).print(Digits::grouped(self.score));
        pen.style(Style::PLAIN);
        let gain_fits = roomy || (self.candidates.is_empty() && self.score < 100_000);
        if self.gain > 0 && gain_fits {
            pen.text(" +").print(self.gain);
        }
        pen.text(if roomy { "  MOVES " } else { " MOVES " });
        pen.style(Style::BOLD).print(self.moves);
        pen.style(Style::PLAIN);
    }

    /// Of several candidates there may be room for only the smallest, which a `+` then follows.
    fn paint_candidates(&self, grid: &mut Grid, columns: Range<usize>, colour: bool) {
        const LABEL: &str = "  NEXT ";
        const TILE: Size = Size::new(3, 1);
        const PITCH: usize = TILE.columns + 1;
        let fit = |tiles: usize| LABEL.len() + PITCH * tiles <= columns.len();
        let all = self.candidates.len();
        let count = if fit(all) { all } else { 1 };
        let mut pen = grid.pen(SCORE_ROW, columns.start).until(columns.end);
        pen.text(if fit(count) { LABEL } else { " >" });
        let left = pen.column();
        if count < all {
            pen.seek(left + TILE.columns).text("+");
        }
        for (index, tile) in self.candidates.clone().take(count).enumerate() {
            let corner = Point::new(SCORE_ROW, left + PITCH * index);
            Face::of(self.variant, tile)
                .block(corner, TILE, colour)
                .stamp(grid);
        }
    }
}

impl Widget for ScoreRow {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let left = if layout.width > 60 {
            layout.board_left
        } else {
            layout.left
        };
        let end = match layout.beside {
            Beside::Rival { left } => left - 1,
            _ => layout.right(),
        };
        let roomy = end - left >= 38;
        let mut pen = grid.pen(SCORE_ROW, left).until(end);
        self.paint_figures(&mut pen, roomy);
        let rest = pen.column()..end;
        if !self.candidates.is_empty() {
            self.paint_candidates(grid, rest, layout.colour);
        } else if self.watchers > 0 && rest.len() >= 16 {
            pen.text("  ").print(self.watchers).text(" watching");
        }
    }
}
