//! The animation of sliding and merging tiles.

use super::Widget;
use super::board::{Background, BoardCells, Tiles};
use crate::game::Position;
use crate::term::{Grid, Point, Rect};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::shape::BoardPlace;
use crate::ui::screen::{Animation, View, palette};

/// One frame of a move. It is painted over the board as it is after the move.
#[derive(PartialEq)]
pub struct MoveAnimation<'v> {
    animation: &'v Animation,
    after: &'v Position,
}

impl<'v> MoveAnimation<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        let animation = view.animation.as_deref()?;
        let after = view.position()?;
        if animation.before.variant != after.variant {
            return None;
        }
        Some(Self { animation, after })
    }

    /// The position in this frame of a tile that slides from one point to another.
    fn interpolate(&self, from: Point, to: Point) -> Point {
        let frame = usize::from(self.animation.frame);
        let frames = usize::from(Animation::FRAMES);
        let between =
            |from: usize, to: usize| (from * (frames - frame) + to * frame + frames / 2) / frames;
        Point::new(between(from.row, to.row), between(from.column, to.column))
    }
}

impl Widget for MoveAnimation<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(last) = self.after.last else { return };
        let Some(board) = layout.board() else { return };
        let before = &self.animation.before;
        let is_sliding = self.animation.frame < Animation::FRAMES;
        if is_sliding {
            paint_empty_board(&board, grid, layout);
        }
        before.slide(last.direction, |motion| {
            let face = if is_sliding {
                let mut face = Tiles::of(before).at(motion.from).face();
                face.newest = false;
                face
            } else if motion.merged.is_some() {
                let mut face = Tiles::of(self.after).at(motion.to).face();
                face.style = palette::FLASH;
                face
            } else {
                return;
            };
            let from = board.tile_corner(motion.from);
            let to = board.tile_corner(motion.to);
            let corner = self.interpolate(from, to);
            face.paint(
                Rect::new(corner, board.shape.tile),
                board.shape.suits_large_digits(),
                grid,
                layout,
            );
        });
    }
}

fn paint_empty_board(board: &BoardPlace, grid: &mut Grid, layout: &Layout) {
    Background(*board).paint(grid, layout);
    let tiles = Tiles::default();
    BoardCells { board, tiles }.paint(grid, layout);
}
