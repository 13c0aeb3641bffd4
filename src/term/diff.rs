//! Grids into bytes. Every frame starts and ends with colours reset and switches no terminal mode,
//! because the link may end at any moment and nobody could switch it back.

use std::ops::Range;

use super::block::MAX_LABEL;
use super::cell::{Cell, NO_LETTER};
use super::grid::stretches;
use super::writer::Writer;
use super::{Block, Grid, Point, Size, Style};

/// Rewriting this many unchanged cells is cheaper than stepping over them.
const LONGEST_REWRITTEN_GAP: usize = 3;

/// Where the cursor is after a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cursor {
    At(Point),
    /// Back where it was: the user may be in the middle of a line that only their terminal knows.
    Preserved,
}

/// Draws all of `grid` over whatever is on the screen.
pub fn repaint(grid: &Grid, cursor: Point, out: &mut Vec<u8>) {
    out.extend_from_slice(b"\x1b[m\x1b[H");
    for row in 0..grid.rows() {
        if row > 0 {
            out.extend_from_slice(b"\r\n");
        }
        write_whole_row(grid, row, out);
    }
    out.extend_from_slice(b"\x1b[J");
    place_cursor(cursor, out);
}

/// Moves the cursor, wherever it was.
pub fn place_cursor(cursor: Point, out: &mut Vec<u8>) {
    Writer::new(out, false).move_to(cursor);
}

/// What turns one screen into the next. The caller paints whatever may have changed into both
/// grids, or lists it as blocks, and leaves the rest blank.
#[derive(Debug, Default)]
pub struct Changes {
    /// As the terminal shows it now.
    pub old: Grid,
    /// As it should be. It has the size of `old`, and the cells that differ are sent.
    pub new: Grid,
    /// Sent as they are, where the caller knows without comparing that they changed. They must lie
    /// within the grids, and overlap nothing that is painted there.
    pub blocks: Vec<Block>,
}

impl Changes {
    /// Starts afresh, with no changes, for a screen of this size.
    pub fn reset(&mut self, size: Size) {
        self.old.reset(size);
        self.new.reset(size);
        self.blocks.clear();
    }

    /// Notes that the short ASCII text at `start` becomes another, as blocks that run from the
    /// first letter that differs to the last. Nothing else may be painted there.
    pub fn replace_text(&mut self, start: Point, style: Style, old: &[u8], new: &[u8]) {
        let letter = |text: &[u8], index: usize| text.get(index).copied().unwrap_or(b' ');
        let mut changed =
            (0..old.len().max(new.len())).filter(|&index| letter(old, index) != letter(new, index));
        let Some(first) = changed.next() else { return };
        let end = changed.next_back().unwrap_or(first) + 1;
        for offset in (first..end).step_by(MAX_LABEL) {
            let letters: [u8; MAX_LABEL] = std::array::from_fn(|index| letter(new, offset + index));
            let width = MAX_LABEL.min(end - offset);
            let corner = Point::new(start.row, start.column + offset);
            let block = Block::new(corner, Size::new(width, 1), style);
            self.blocks.push(block.labelled(b"", &letters[..width]));
        }
    }

    /// Writes the changes, or nothing at all if there are none. A terminal whose erased cells take
    /// the current fill (`erases_in_colour`) gets fewer bytes; not all do that.
    pub fn write(&mut self, cursor: Cursor, erases_in_colour: bool, out: &mut Vec<u8>) {
        let frame_start = out.len();
        if cursor == Cursor::Preserved {
            out.extend_from_slice(b"\x1b7");
        }
        let changes_start = out.len();
        let mut writer = Writer::new(out, erases_in_colour);
        write_blocks(&mut self.blocks, &mut writer);
        let Self { old, new, .. } = &*self;
        for row in stretches(old.touched_rows() | new.touched_rows()).flatten() {
            let is_ascii = old.extras(row).chain(new.extras(row)).next().is_none();
            if is_ascii {
                changed_runs(old, new, row, |columns| {
                    writer.move_to(Point::new(row, columns.start));
                    write_cells(&new.row(row)[columns], &mut writer);
                });
            } else if old.row(row) != new.row(row) || !old.extras(row).eq(new.extras(row)) {
                // No column after a character beyond ASCII can be trusted, so its row is written
                // whole, and then the cursor's place is unknown.
                writer.set_style(Style::PLAIN);
                writer.move_to(Point::new(row, 0));
                write_whole_row(new, row, writer.out);
                writer = Writer::new(writer.out, erases_in_colour);
            }
        }
        if writer.out.len() == changes_start {
            writer.out.truncate(frame_start);
            return;
        }
        writer.set_style(Style::PLAIN);
        match cursor {
            Cursor::At(point) => writer.move_to(point),
            Cursor::Preserved => writer.out.extend_from_slice(b"\x1b8"),
        }
    }
}

/// Changing colour costs more bytes than moving the cursor, so each fill is painted everywhere
/// before the next. Blocks of one fill that stand side by side are written together, row by row.
fn write_blocks(blocks: &mut [Block], writer: &mut Writer) {
    blocks.sort_unstable_by_key(|block| {
        let fill = usize::from(block.style.fill.index());
        (fill << 16) + (block.corner.row << 8) + block.corner.column
    });
    let are_side_by_side = |a: &Block, b: &Block| {
        a.style.fill == b.style.fill && a.corner.row == b.corner.row && a.size.rows == b.size.rows
    };
    for band in blocks.chunk_by(are_side_by_side) {
        for row in 0..band[0].size.rows {
            for block in band {
                write_block_row(block, row, writer);
            }
        }
    }
}

fn write_block_row(block: &Block, row: usize, writer: &mut Writer) {
    writer.move_to(Point::new(block.corner.row + row, block.corner.column));
    match block.label_in(row) {
        None => writer.erase(block.size.columns, block.style.fill),
        Some(row) => {
            writer.spaces(row.spaces_before, block.style.fill);
            writer.ascii(row.label, block.style);
            writer.spaces(row.spaces_after, block.style.fill);
        }
    }
}

/// Visits each run of columns in which a row of the two grids differs. Runs that are close
/// together count as one.
fn changed_runs(old: &Grid, new: &Grid, row: usize, mut visit: impl FnMut(Range<usize>)) {
    for stretch in stretches(old.touched(row) | new.touched(row)) {
        let old_cells = &old.row(row)[stretch.clone()];
        let new_cells = &new.row(row)[stretch.clone()];
        let mut run: Option<Range<usize>> = None;
        for (column, (before, after)) in stretch.zip(old_cells.iter().zip(new_cells)) {
            if before == after {
                continue;
            }
            let start = match run {
                Some(run) if column > run.end + LONGEST_REWRITTEN_GAP => {
                    visit(run);
                    column
                }
                Some(run) => run.start,
                None => column,
            };
            run = Some(start..column + 1);
        }
        if let Some(run) = run {
            visit(run);
        }
    }
}

/// Of a cell under a character beyond ASCII it sets only the style. The caller writes the
/// character.
fn write_cells(cells: &[Cell], writer: &mut Writer) {
    for cell in cells {
        match cell.letter() {
            b' ' => writer.spaces(1, cell.style().fill),
            NO_LETTER => writer.set_style(cell.style()),
            letter => writer.ascii(&[letter], cell.style()),
        }
    }
}

/// Writes a row up to its last mark, and erases the rest. The cursor must be in its first column.
fn write_whole_row(grid: &Grid, row: usize, out: &mut Vec<u8>) {
    let cells = grid.row(row);
    let last_cell = cells.iter().rposition(|&cell| cell != Cell::BLANK);
    let last_extra = grid.extras(row).map(|extra| extra.column).max();
    let end = last_cell.max(last_extra).map_or(0, |last| last + 1);
    let mut writer = Writer::new(out, false);
    let mut written = 0;
    for extra in grid.extras(row) {
        let until = written.max(extra.column + 1);
        write_cells(&cells[written..until], &mut writer);
        written = until;
        writer.character(extra.letter);
    }
    write_cells(&cells[written..end], &mut writer);
    writer.set_style(Style::PLAIN);
    out.extend_from_slice(b"\x1b[K");
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::term::Colour;
    use crate::testing::{looks, terminal};

    const COLUMNS: usize = 24;
    const ROWS: usize = 5;

    /// Up to three texts a row, side by side.
    fn any_grid() -> impl Strategy<Value = Grid> {
        let colour =
            || prop::sample::select(vec![Colour::DEFAULT, Colour::xterm(16), Colour::xterm(231)]);
        let style = (colour(), colour(), any::<bool>()).prop_map(|(ink, fill, bold)| Style {
            ink,
            fill,
            bold,
        });
        let text = prop_oneof![3 => "[ab ]{0,9}", 1 => " {5,9}", 1 => "(a|界|é|e\u{301}|\x1b|\u{202e}){0,6}"];
        let row = prop::collection::vec((text, style), 0..4);
        prop::collection::vec((0..4usize, row), ROWS).prop_map(|rows| {
            let mut grid = Grid::default();
            grid.reset(Size::new(COLUMNS - 1, ROWS));
            for (row, (indent, texts)) in rows.into_iter().enumerate() {
                let mut pen = grid.pen(row, indent);
                for (text, style) in texts {
                    pen.style(style).text(&text);
                }
            }
            grid
        })
    }

    fn painted(grid: &Grid) -> vt100::Parser {
        let mut screen = terminal(COLUMNS, ROWS);
        let mut bytes = Vec::new();
        repaint(grid, Point::new(3, 2), &mut bytes);
        screen.process(&bytes);
        screen
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(400))]

        #[test]
        fn a_repaint_shows_the_grid(grid in any_grid()) {
            let screen = painted(&grid);
            for (row, column) in (0..ROWS).flat_map(|row| (0..COLUMNS - 1).map(move |column| (row, column))) {
                let cell = grid.row(row)[column];
                let shown = screen.screen().cell(row as u16, column as u16).unwrap();
                if cell.letter() != NO_LETTER {
                    let fill = match cell.style().fill {
                        Colour::DEFAULT => vt100::Color::Default,
                        colour => vt100::Color::Idx(colour.index()),
                    };
                    prop_assert_eq!((shown.contents().chars().next().unwrap_or(' '), shown.bgcolor()), (cell.letter().into(), fill));
                }
            }
        }

        #[test]
        fn text_in_any_script_reaches_the_terminal_whole(text in "(a|界|é|e\u{301}|界\u{308}|क्षि){1,7}") {
            let mut grid = Grid::default();
            grid.reset(Size::new(COLUMNS - 1, ROWS));
            grid.pen(0, 0).text(&text).text("\x1b\u{202e}");
            let shown = painted(&grid).screen().contents();
            prop_assert_eq!(shown.trim_end(), text);
        }

        #[test]
        fn applying_a_diff_gives_the_new_grid(old in any_grid(), new in any_grid(), preserved: bool) {
            let mut screen = painted(&old);
            let expected = painted(&new);
            let mut bytes = Vec::new();
            let cursor = if preserved { Cursor::Preserved } else { Cursor::At(Point::new(3, 2)) };
            Changes { old, new, blocks: Vec::new() }.write(cursor, false, &mut bytes);
            screen.process(&bytes);
            prop_assert_eq!(looks(&screen), looks(&expected));
            prop_assert_eq!(screen.screen().cursor_position(), (3, 2));
            prop_assert_eq!(screen.screen().attributes_formatted(), "\x1b[m");
        }

        #[test]
        fn a_block_looks_the_same_sent_or_stamped((columns, rows) in (1..12usize, 1..4usize), label in "[a-z]{0,7}", erases: bool) {
            let style = Style { ink: Colour::xterm(16), fill: Colour::xterm(231), bold: true };
            let block = Block::new(Point::new(1, 3), Size::new(columns, rows), style).labelled(b"+", label.as_bytes());
            let mut changes = Changes::default();
            let mut bytes = Vec::new();
            changes.reset(Size::new(COLUMNS - 1, ROWS));
            changes.blocks.push(block);
            changes.write(Cursor::Preserved, erases, &mut bytes);
            let mut screen = painted(&changes.old);
            screen.process(&bytes);
            block.stamp(&mut changes.new);
            prop_assert_eq!(looks(&screen), looks(&painted(&changes.new)));
        }

        #[test]
        fn an_unchanged_grid_sends_nothing(grid in any_grid()) {
            let mut bytes = Vec::new();
            Changes { old: grid.clone(), new: grid, blocks: Vec::new() }.write(Cursor::Preserved, true, &mut bytes);
            prop_assert_eq!(bytes, b"");
        }
    }
}
