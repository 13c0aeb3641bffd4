//! The sizes that a board can be drawn at.

use crate::term::{Point, Rect, Size};

/// The size of a tile and of what surrounds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub tile: Size,
    /// Between two tiles. Its columns also stand at the board's left and right edges.
    pub gap: Size,
    /// The rows of background above the tiles, and as many below.
    pub rim: usize,
}

impl Shape {
    /// From the roomiest to the tightest. Gaps are given up last, because without them equal
    /// neighbours look like one tile.
    pub const ALL: [Self; 17] = [
        // The tile, the gap and the rim.
        Self::new(Size::new(25, 11), Size::new(2, 1), 1),
        Self::new(Size::new(21, 9), Size::new(2, 1), 1),
        Self::new(Size::new(17, 7), Size::new(2, 1), 1),
        Self::new(Size::new(13, 5), Size::new(2, 1), 1),
        Self::new(Size::new(11, 5), Size::new(2, 1), 1),
        Self::new(Size::new(13, 5), Size::new(2, 1), 0),
        Self::new(Size::new(11, 5), Size::new(2, 1), 0),
        Self::new(Size::new(7, 3), Size::new(2, 1), 1),
        Self::new(Size::new(7, 3), Size::new(2, 1), 0),
        Self::new(Size::new(6, 3), Size::new(1, 1), 1),
        Self::new(Size::new(6, 2), Size::new(1, 1), 1),
        Self::new(Size::new(6, 1), Size::new(1, 1), 1),
        Self::new(Size::new(6, 1), Size::new(1, 1), 0),
        Self::new(Size::new(6, 1), Size::new(1, 0), 0),
        Self::new(Size::new(4, 1), Size::new(1, 1), 0),
        Self::new(Size::new(4, 1), Size::new(1, 0), 0),
        Self::new(Size::new(3, 1), Size::new(1, 0), 0),
    ];
    pub const TIGHTEST: Self = Self::ALL[Self::ALL.len() - 1];

    /// Whether it is larger than in a window of 80x24.
    pub fn is_roomy(self) -> bool {
        self.tile.rows > 3
    }

    /// Whether four large digits fit on a tile.
    pub fn suits_large_digits(self) -> bool {
        self.tile.rows >= 7
    }

    /// Of a board with `side` tiles in a row.
    pub fn size(self, side: usize) -> Size {
        Size::new(self.width(side), self.height(side))
    }

    const fn new(tile: Size, gap: Size, rim: usize) -> Self {
        Self { tile, gap, rim }
    }

    /// Without colour the board is a grid of lines, which has one column between tiles.
    pub fn for_terminal(mut self, colour: bool) -> Self {
        if !colour {
            self.gap.columns = 1;
        }
        self
    }

    /// From one tile's corner to the next one's.
    pub fn pitch(self) -> Size {
        Size::new(
            self.tile.columns + self.gap.columns,
            self.tile.rows + self.gap.rows,
        )
    }

    /// The columns of a board with `side` tiles in a row.
    pub fn width(self, side: usize) -> usize {
        side * self.pitch().columns + self.gap.columns
    }

    /// The rows of a board with `side` tiles in a column.
    pub fn height(self, side: usize) -> usize {
        side * self.pitch().rows - self.gap.rows + 2 * self.rim
    }
}

/// Where one board is, and at what size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardPlace {
    pub corner: Point,
    pub shape: Shape,
    /// The number of tiles along one side.
    pub side: usize,
}

impl BoardPlace {
    pub fn area(self) -> Rect {
        Rect::new(self.corner, self.shape.size(self.side))
    }

    /// The smallest rectangle in its middle that is at least of this size and cuts through no tile.
    pub fn whole_tiles(self, least: Size) -> Rect {
        let Self { shape, side, .. } = self;
        let span = |least: usize, pitch: usize, gap: usize| {
            let spans = (side % 2..=side)
                .step_by(2)
                .map(|tiles| tiles * pitch + gap);
            spans
                .into_iter()
                .find(|&span| span >= least)
                .unwrap_or(usize::MAX)
        };
        self.area().centre(Size {
            columns: span(least.columns, shape.pitch().columns, shape.gap.columns),
            rows: span(least.rows, shape.pitch().rows, shape.gap.rows),
        })
    }

    /// The top left of a cell.
    pub fn tile_corner(self, cell: usize) -> Point {
        self.corner_at(cell / self.side, cell % self.side)
    }

    /// The same, of the cell in this row and column of the board.
    pub fn corner_at(self, row: usize, column: usize) -> Point {
        let pitch = self.shape.pitch();
        Point {
            row: self.corner.row + self.shape.rim + row * pitch.rows,
            column: self.corner.column + self.shape.gap.columns + column * pitch.columns,
        }
    }
}
