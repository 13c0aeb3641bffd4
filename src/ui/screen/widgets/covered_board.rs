//! The player's board while an animation or a card covers it.

use super::Widget;
use super::board::{Background, BoardCells, Tiles};
use super::board_card::BoardCard;
use super::move_animation::MoveAnimation;
use crate::term::Grid;
use crate::ui::screen::View;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::shape::BoardPlace;

/// The board, and any animation or card on top of it. None of these can be painted without the
/// others, so they are one widget.
#[derive(PartialEq)]
pub struct CoveredBoard<'v> {
    cells: BoardCells<'v>,
    animation: Option<MoveAnimation<'v>>,
    card: Option<BoardCard<'v>>,
}

impl<'v> CoveredBoard<'v> {
    /// Whether anything covers the view's board.
    pub fn is_in(view: &View) -> bool {
        view.animation.is_some() || BoardCard::of(view).is_some()
    }

    pub fn of(view: &'v View, board: &'v BoardPlace) -> Self {
        let card = BoardCard::of(view);
        let mut tiles = Tiles::on_main_board(view);
        tiles.dimmed = card.is_some();
        Self {
            cells: BoardCells { board, tiles },
            animation: MoveAnimation::of(view),
            card,
        }
    }
}

impl Widget for CoveredBoard<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        Background(*self.cells.board).paint(grid, layout);
        self.cells.paint(grid, layout);
        self.animation.paint(grid, layout);
        self.card.paint(grid, layout);
    }
}
