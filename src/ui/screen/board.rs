//! The tray and its tiles, at rest and sliding.

use std::io::Write;

use super::layout::Layout;
use super::paint::{Painter, Part};
use super::{Animation, View, palette};
use crate::game::{EMPTY, Position, Tile, Variant};
use crate::model::RaceStatus;
use crate::term::{Grid, Style};
use crate::ui::words::has_black_twin;

/// `None` before a race starts, when the tray stands empty.
pub fn own(view: &View) -> Option<&Position> {
    let hidden = matches!(view.race_status(), Some(RaceStatus::Gathering | RaceStatus::Countdown));
    (!hidden).then_some(&view.state.position)
}

pub fn parts<'v>(
    painter: &mut Painter<'v, '_>,
    left: usize,
    size: usize,
    position: fn(&'v View) -> Option<&'v Position>,
) {
    painter.part(|_| Tray { left });
    for cell in 0..size * size {
        painter.part(|view| Cell { left, cell, face: position(view).map_or(Face::VACANT, |it| Face::at(it, cell)) });
    }
}

#[derive(PartialEq)]
struct Tray {
    left: usize,
}

impl Part for Tray {
    fn paint(&self, grid: &mut Grid, &Layout { colour, shape, size, ref body, .. }: &Layout) {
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

#[derive(Clone, Copy, PartialEq)]
pub struct Face {
    value: i64,
    style: Style,
    /// One of a black and white pair, whose number alone does not say which.
    paired: bool,
    newest: bool,
}

impl Face {
    const VACANT: Self = Self { value: 0, style: palette::VACANT, paired: false, newest: false };

    pub fn of(variant: Variant, tile: Tile, top: bool) -> Self {
        if tile == EMPTY {
            return Self::VACANT;
        }
        let value = variant.value(tile);
        let paired = value < 0 || has_black_twin(variant, value);
        Self { value, style: palette::tile(variant, tile, top), paired, newest: false }
    }

    fn at(position: &Position, cell: usize) -> Self {
        let tile = position.board.tiles()[cell];
        let newest = position.last.is_some_and(|last| last.spawned == Some(cell as u8));
        Self { newest, ..Self::of(position.variant, tile, tile != EMPTY && tile == position.board.top()) }
    }

    pub fn paint(&self, grid: &mut Grid, (top, left): (usize, usize), (width, height): (usize, usize), colour: bool) {
        let style = palette::or_mono(colour, self.style);
        for row in top..top + height {
            grid.pen(row, left).style(style).repeat(' ', width);
        }
        let mut buffer = [0; 24];
        let label = match self.value {
            // Where the fill alone would not show an empty cell.
            0 if !colour || height == 1 => ".",
            0 => return,
            _ => self.label(width, &mut buffer),
        };
        let (row, indent) = (top + height / 2, (width + 1).saturating_sub(label.len()) / 2);
        let indent = indent.min(width.saturating_sub(label.len()));
        grid.pen(row, left + indent).style(style).text(label);
        if self.newest && indent > 0 {
            grid.pen(row, left + indent - 1).style(style).text("+");
        }
    }

    /// A number too long for the tile is counted in 1024s: `128k`, `1M`.
    fn label<'b>(&self, width: usize, buffer: &'b mut [u8; 24]) -> &'b str {
        let (mut number, mut units) = (self.value.unsigned_abs(), ["", "k", "M", "G", "T", "P", "E"].iter());
        let mut unit = units.next();
        let room = width.min(6) as u32;
        while number >= 10u64.pow(room - u32::from(unit != Some(&""))) || (number >= 1024 && unit != Some(&"")) {
            (number, unit) = ((number + 512) / 1024, units.next());
        }
        let (unit, mut rest) = (unit.copied().unwrap_or_default(), &mut buffer[..]);
        let _ = match (self.paired, self.value < 0) {
            (false, _) => write!(rest, "{number}{unit}"),
            (true, true) => write!(rest, "#{number}#"),
            (true, false) => write!(rest, "({number})"),
        };
        let length = 24 - rest.len();
        std::str::from_utf8(&buffer[..length]).unwrap_or_default()
    }
}

#[derive(PartialEq)]
struct Cell {
    left: usize,
    cell: usize,
    face: Face,
}

/// The top row and left column of a cell.
fn corner(&Layout { shape, size, ref body, .. }: &Layout, left: usize, cell: usize) -> (usize, usize) {
    let row = body.start + shape.rim + cell / size * (shape.tile.1 + shape.gap.1);
    (row, left + shape.gap.0 + cell % size * (shape.tile.0 + shape.gap.0))
}

impl Part for Cell {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        self.face.paint(grid, corner(layout, self.left, self.cell), layout.shape.tile, layout.colour);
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
            (0..layout.size.pow(2)).for_each(|cell| Cell { left, cell, face: Face::VACANT }.paint(grid, layout));
        }
        before.slide(last.direction, |motion| {
            let (from, to) = (corner(layout, left, motion.from), corner(layout, left, motion.to));
            let between = |from: usize, to: usize| (from * (frames - frame) + to * frame + frames / 2) / frames;
            let face = match motion.merged {
                _ if frame < frames => Face { newest: false, ..Face::at(before, motion.from) },
                Some(_) => Face { style: palette::FLASH, ..Face::at(self.after, motion.to) },
                None => return,
            };
            face.paint(grid, (between(from.0, to.0), between(from.1, to.1)), layout.shape.tile, layout.colour);
        });
    }
}
