//! The card that lies on the board when a game or a race waits or has ended.

use super::Widget;
use super::card_rows::{self, CardStyle};
use crate::term::{Grid, Rect, Size};
use crate::ui::screen::layout::{Layout, Middle};
use crate::ui::screen::rich::{Backdrop, Card};
use crate::ui::screen::{View, palette};

const USUAL_WIDTH: usize = 34;
/// On a board of large tiles, the card covers whole ones, and is at least this wide.
const NARROWEST: usize = 32;

/// The result, and the keys for what comes next. It is painted over the board, which is dimmed.
#[derive(PartialEq)]
pub struct BoardCard<'v>(&'v View);

impl<'v> BoardCard<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        let is_shown =
            view.scene.card.is_some() && !view.texts.hides_card && view.animation.is_none();
        is_shown.then_some(Self(view))
    }
}

impl Widget for BoardCard<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let (Some(board), Some(content)) = (layout.board(), &self.0.scene.card) else {
            return;
        };
        let mut room = board.area();
        // The card may be wider than a small board, if no other card is in the
        // way.
        if matches!(layout.middle, Middle::Board(_))
            && layout.cards.score.is_none()
            && layout.cards.talk.is_none()
        {
            room = Rect {
                left: 0,
                columns: layout.width(),
                ..room
            };
        }
        let is_roomy = board.shape.is_roomy();
        let wanted_width = if is_roomy {
            board.whole_tiles(Size::new(NARROWEST, 0)).columns
        } else {
            USUAL_WIDTH
        };
        let ground = if layout.colour {
            Backdrop::Card(palette::RAISED)
        } else {
            Backdrop::Mono
        };
        let mut card = Card {
            area: room.centre(Size::new(wanted_width, room.rows)),
            ground,
        };

        let style = CardStyle {
            width: card.text_width(),
            has_large_digits: layout.blocks && board.shape.suits_large_digits(),
            has_single_keys: self.0.window.single_keys,
        };
        let edge = usize::from(room.rows >= 9);
        let lines =
            card_rows::rows(content, &self.0.scene.actions, style).fitted(room.rows - 2 * edge);
        let size = Size::new(wanted_width, lines.len() + 2 * edge);
        card.area = if is_roomy {
            board.whole_tiles(size)
        } else {
            room.centre(size)
        };
        let first_row = card.area.rows.saturating_sub(lines.len()) / 2;
        card.paint(grid);
        if !layout.colour {
            outline(card, edge > 0, grid);
        }
        for (index, mut row) in lines.into_iter().enumerate() {
            // The outline takes up the margin, so the player's own row cannot
            // be marked there.
            row.is_marked &= layout.colour;
            card.write(grid, first_row + index, &row);
        }
    }
}

fn outline(card: Card, has_edges: bool, grid: &mut Grid) {
    let area = card.area;
    for row in 0..area.rows {
        let mut pen = card.pen(grid, row);
        pen.seek(area.left);
        if has_edges && (row == 0 || row + 1 == area.rows) {
            pen.repeat('#', area.columns);
        } else {
            pen.repeat('#', 1)
                .seek(area.right().saturating_sub(1))
                .repeat('#', 1);
        }
    }
}
