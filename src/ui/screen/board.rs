//! The tray and its tiles, at rest and sliding.

use super::layout::Layout;
use super::paint::{Painter, Part};
use super::{Animation, View, palette};
use crate::game::{EMPTY, Position, Tile, Variant};
use crate::model::RaceStatus;
use crate::term::{Block, Changes, Grid, Style};
use crate::ui::words::{Digits, has_black_twin};

/// `None` before a race starts, when the tray stands empty.
pub fn own(view: &View) -> Option<&Position> {
    let hidden = matches!(
        view.race_status(),
        Some(RaceStatus::Gathering | RaceStatus::Countdown)
    );
    (!hidden).then_some(&view.state.position)
}

pub fn parts<'v>(
    painter: &mut Painter<'v, '_>,
    left: usize,
    size: usize,
    position: fn(&'v View) -> Option<&'v Position>,
) {
    painter.part(|_| Tray { left });
    let gather = |view| position(view).map(Tiles::of).unwrap_or_default();
    painter.parts(size * size, gather, |tiles, cell| Cell {
        left,
        cell,
        tile: tiles.at(cell),
    });
}

/// What the tiles of a position look like. The default has none.
#[derive(Default, PartialEq)]
struct Tiles<'p> {
    variant: Variant,
    tiles: &'p [Tile],
    top: Tile,
    newest: Option<u8>,
}

impl<'p> Tiles<'p> {
    fn of(
        Position {
            variant,
            board,
            last,
            ..
        }: &'p Position,
    ) -> Self {
        Self {
            variant: *variant,
            tiles: board.tiles(),
            top: board.top(),
            newest: last.and_then(|last| last.spawned),
        }
    }

    #[inline]
    fn at(&self, cell: usize) -> Placed {
        let tile = self.tiles.get(cell).copied().unwrap_or(EMPTY);
        Placed {
            variant: self.variant,
            tile,
            top: tile == self.top,
            newest: self.newest == Some(cell as u8),
        }
    }
}

#[derive(PartialEq)]
struct Tray {
    left: usize,
}

impl Part for Tray {
    fn paint(
        &self,
        grid: &mut Grid,
        &Layout {
            colour,
            shape,
            size,
            ref body,
            ..
        }: &Layout,
    ) {
        for row in 0..shape.height(size) {
            let mut pen = grid.pen(body.start + row, self.left);
            if colour {
                pen.style(palette::TRAY).repeat(' ', shape.width(size));
                continue;
            }
            let pitch = shape.tile.1 + shape.gap.1;
            let is_rule = shape.gap.1 > 0 && (row + pitch - shape.rim) % pitch == shape.tile.1;
            let (joint, line) = if is_rule { ('+', '-') } else { ('|', ' ') };
            for _ in 0..size {
                pen.repeat(joint, 1).repeat(line, shape.tile.0);
            }
            pen.repeat(joint, 1);
        }
    }
}

/// All that a tile's look depends on. It is quicker to compare than to work the look out.
#[derive(Clone, Copy, Default, PartialEq)]
struct Placed {
    variant: Variant,
    tile: Tile,
    top: bool,
    newest: bool,
}

impl Placed {
    fn style(self) -> Style {
        if self.tile == EMPTY {
            palette::VACANT
        } else {
            palette::tile(self.variant, self.tile, self.top)
        }
    }

    fn face(self) -> Face {
        Face {
            newest: self.newest,
            ..Face::of(self.variant, self.tile, self.top)
        }
    }
}

#[derive(Clone, Copy)]
pub struct Face {
    value: i64,
    style: Style,
    /// One of a black and white pair, whose number alone does not say which.
    paired: bool,
    newest: bool,
}

impl Face {
    const VACANT: Self = Self {
        value: 0,
        style: palette::VACANT,
        paired: false,
        newest: false,
    };

    pub fn of(variant: Variant, tile: Tile, top: bool) -> Self {
        if tile == EMPTY {
            return Self::VACANT;
        }
        let value = variant.value(tile);
        let paired = value < 0 || has_black_twin(variant, value);
        Self {
            value,
            style: palette::tile(variant, tile, top),
            paired,
            newest: false,
        }
    }

    pub fn block(&self, corner: (usize, usize), size: (usize, usize), colour: bool) -> Block {
        let block = Block::new(corner, size, palette::or_mono(colour, self.style));
        match self.value {
            // Where the fill alone would not show an empty cell.
            0 if !colour || size.1 == 1 => block.labelled(b"", b"."),
            0 => block,
            _ => block.labelled(
                if self.newest { b"+" } else { b"" },
                self.label(size.0).bytes(),
            ),
        }
    }

    /// A number too long for the tile is counted in 1024s: `128k`, `1M`.
    fn label(&self, width: usize) -> Digits {
        let number = self.value.unsigned_abs();
        match (self.paired, self.value < 0) {
            (true, true) => return Digits::between("#", number, "#"),
            (true, false) => return Digits::between("(", number, ")"),
            _ if number < 10u64.pow(width.min(6) as u32) => return Digits::between("", number, ""),
            _ => {}
        }
        let mut scaled = (1..)
            .zip(["k", "M", "G", "T", "P", "E"])
            .map(|(step, unit)| ((number >> (10 * step - 1)).div_ceil(2), unit));
        let fits = |&(number, _): &(u64, _)| number < 1024.min(10u64.pow(width.min(6) as u32 - 1));
        let (number, unit) = scaled.find(fits).unwrap_or_default();
        Digits::between("", number, unit)
    }
}

#[derive(PartialEq)]
struct Cell {
    left: usize,
    cell: usize,
    tile: Placed,
}

/// The top row and left column of a cell.
fn corner(
    &Layout {
        shape,
        size,
        ref body,
        ..
    }: &Layout,
    left: usize,
    cell: usize,
) -> (usize, usize) {
    let row = body.start + shape.rim + cell / size * (shape.tile.1 + shape.gap.1);
    (
        row,
        left + shape.gap.0 + cell % size * (shape.tile.0 + shape.gap.0),
    )
}

impl Cell {
    fn block(&self, layout: &Layout) -> Block {
        self.tile.face().block(
            corner(layout, self.left, self.cell),
            layout.shape.tile,
            layout.colour,
        )
    }
}

impl Part for Cell {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        self.block(layout).stamp(grid);
    }

    /// Tiles are most of every frame, and it is plain what changes in one, so their cells are never compared.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        let (block, same_fill) = (
            self.block(layout),
            !layout.colour || self.tile.style().fill == old.tile.style().fill,
        );
        match same_fill {
            true if block == old.block(layout) => {}
            true => changes.blocks.push(block.middle()),
            false => changes.blocks.push(block),
        }
    }
}

/// A frame of animation, over the board as it will be.
#[derive(PartialEq)]
pub struct Sliding<'v> {
    animation: &'v Animation,
    after: &'v Position,
}

impl<'v> Sliding<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        let (animation, after) = (view.animation.as_deref()?, own(view)?);
        (animation.before.variant == after.variant).then_some(Self { animation, after })
    }
}

impl Part for Sliding<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let (Animation { before, frame }, left) = (self.animation, layout.board_left);
        let Some(last) = self.after.last else { return };
        let (frame, frames) = (usize::from(*frame), usize::from(Animation::FRAMES));
        if frame < frames {
            Tray { left }.paint(grid, layout);
            (0..layout.size.pow(2)).for_each(|cell| {
                Cell {
                    left,
                    cell,
                    tile: Placed::default(),
                }
                .paint(grid, layout)
            });
        }
        before.slide(last.direction, |motion| {
            let (from, to) = (
                corner(layout, left, motion.from),
                corner(layout, left, motion.to),
            );
            let between = |from: usize, to: usize| {
                (from * (frames - frame) + to * frame + frames / 2) / frames
            };
            let face = match motion.merged {
                _ if frame < frames => Face {
                    newest: false,
                    ..Tiles::of(before).at(motion.from).face()
                },
                Some(_) => Face {
                    style: palette::FLASH,
                    ..Tiles::of(self.after).at(motion.to).face()
                },
                None => return,
            };
            face.block(
                (between(from.0, to.0), between(from.1, to.1)),
                layout.shape.tile,
                layout.colour,
            )
            .stamp(grid);
        });
    }
}
