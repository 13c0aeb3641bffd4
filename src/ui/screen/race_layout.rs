//! Where the boards go while a race runs.

use super::canvas::GAP;
use super::shape::{BoardPlace, Shape};
use crate::term::{Point, Rect, Size};

/// A rival's tiles are no narrower than this, so that four digits fit.
const NARROWEST_TILE: usize = 4;
/// The racer's own board at the left, and the rivals' in rows beside it. Each has a row above it
/// for its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RaceBoards {
    pub own: BoardPlace,
    /// How many rivals are shown.
    pub rivals: usize,
    first_rival: BoardPlace,
    rivals_in_a_row: usize,
    /// From one rival's corner to the next one's.
    pitch: Size,
}

impl RaceBoards {
    /// Makes the racer's own board as large as it can be with a rival beside
    /// it. Then as many of the `rivals` are shown as fit, as large as they can
    /// be. `None` if not even the racer's board fits.
    pub fn fit(room: Rect, side: usize, rivals: usize, colour: bool) -> Option<Self> {
        let shapes = || {
            Shape::ALL
                .iter()
                .map(move |shape| shape.for_terminal(colour))
        };
        let fits =
            |shape: &Shape| shape.width(side) <= room.columns && shape.height(side) < room.rows;
        let beside = |own: Shape| Size {
            columns: room.columns.saturating_sub(own.width(side) + GAP),
            rows: room.rows,
        };
        // Only a board of the usual size or less may leave no room for a rival of half its width.
        let leaves_room =
            |own: &Shape| !own.is_roomy() || beside(*own).columns >= own.width(side) / 2;
        let own = shapes().filter(fits).find(leaves_room)?;

        let space = beside(own);
        let capacity = |shape: Shape| Size {
            columns: (space.columns + GAP) / (shape.width(side) + GAP),
            rows: (space.rows + 1) / (shape.height(side) + 2),
        };
        let shown = |shape: Shape| rivals.min(capacity(shape).columns * capacity(shape).rows);
        let mut rival = Shape::TIGHTEST;
        let mut count = 0;
        for shape in shapes().filter(|shape| shape.tile.columns >= NARROWEST_TILE) {
            if shown(shape) > count {
                rival = shape;
                count = shown(shape);
            }
        }

        let rows = count.div_ceil(capacity(rival).columns.max(1)).max(1);
        let rivals_in_a_row = count.div_ceil(rows);
        let pitch = Size::new(rival.width(side) + GAP, rival.height(side) + 2);
        let width = own.width(side) + rivals_in_a_row * pitch.columns;
        let corner = Point::new(room.top + 1, room.left + (room.columns - width) / 2);
        let rival_corner = Point::new(corner.row, corner.column + own.width(side) + GAP);
        Some(Self {
            own: BoardPlace {
                corner,
                shape: own,
                side,
            },
            rivals: count,
            first_rival: BoardPlace {
                corner: rival_corner,
                shape: rival,
                side,
            },
            rivals_in_a_row,
            pitch,
        })
    }

    /// Moves every board a row down.
    pub fn lower(&mut self) {
        self.own.corner.row += 1;
        self.first_rival.corner.row += 1;
    }

    /// The row after the lowest board.
    pub fn bottom(&self) -> usize {
        let last_rival = self
            .rivals
            .checked_sub(1)
            .map(|index| self.rival(index).area().bottom());
        self.own.area().bottom().max(last_rival.unwrap_or(0))
    }

    /// The place of a rival's board, for an index below `rivals`.
    pub fn rival(&self, index: usize) -> BoardPlace {
        let mut place = self.first_rival;
        place.corner.row += index / self.rivals_in_a_row * self.pitch.rows;
        place.corner.column += index % self.rivals_in_a_row * self.pitch.columns;
        place
    }
}
