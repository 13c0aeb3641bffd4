//! The next tile, in a game that shows it.

use std::ops::Range;

use super::Widget;
use super::face::Face;
use crate::game::{Tile, Variant};
use crate::term::{Grid, Rect};
use crate::ui::screen::View;
use crate::ui::screen::canvas::GAP;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Card, Row, Tone};

const LABEL: &str = "NEXT ";

/// A card that is joined to the board's top right corner, and shows the possible next tiles.
#[derive(PartialEq)]
pub struct NextTile {
    variant: Variant,
    candidates: Range<Tile>,
}

impl NextTile {
    pub fn of(view: &View) -> Self {
        let position = &view.scene.state.position;
        let candidates = position.supply.shown();
        Self {
            variant: position.variant,
            candidates,
        }
    }
}

impl Widget for NextTile {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(area) = layout.cards.next else {
            return;
        };
        if layout.board().is_some() {
            Card::new(
                Rect {
                    left: area.left - GAP,
                    columns: GAP,
                    ..area
                },
                layout.colour,
            )
            .paint(grid);
        }
        let card = Card::new(area, layout.colour);
        card.paint(grid);

        let rows = area.rows.saturating_sub(2);
        let count = self.candidates.len().max(1);
        let room = card.text_width().saturating_sub(LABEL.len());
        let columns = (room / count)
            .saturating_sub(1)
            .min(if rows >= 5 { 13 } else { 7 });
        card.write(grid, area.rows / 2, &Row::of(LABEL, Tone::Strong));
        let mut left = area.left + card.margin() + LABEL.len() + 1;
        for tile in self.candidates.clone() {
            let place = Rect {
                top: area.top + 1,
                left,
                columns,
                rows,
            };
            Face::of(self.variant, tile).paint(place, rows >= 5, grid, layout);
            if !layout.colour {
                outline(place, grid);
            }
            left += columns + 1;
        }
    }
}

/// Draws a border around a tile, for terminals without colour.
fn outline(place: Rect, grid: &mut Grid) {
    for row in place.top..place.bottom() {
        let is_edge = row == place.top || row + 1 == place.bottom();
        let mut pen = grid.pen(row, place.left);
        if is_edge {
            pen.repeat('+', 1)
                .repeat('-', place.columns.saturating_sub(2))
                .repeat('+', 1);
        } else {
            pen.repeat('|', 1).seek(place.right() - 1).repeat('|', 1);
        }
    }
}
