//! Turns grids into the bytes that draw them. Every frame starts and ends in the plain style and
//! changes no terminal mode, because the connection may drop before anything could be restored.

use std::ops::Range;

use super::block::MAX_LABEL;
use super::cell::{Cell, PLACEHOLDER};
use super::grid::{ComplexChar, enclosing};
use super::writer::{Surface, Writer};
use super::{Block, Grid, Point, Rect, Size, Style};

/// Rewriting up to this many unchanged cells takes fewer bytes than moving the cursor over them.
const LONGEST_REWRITTEN_GAP: usize = 3;

/// Where the cursor is after a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cursor {
    At(Point),
    /// Where it was before the frame. The user may be typing a line that only their terminal knows.
    Preserved,
}

/// Draws all of `grid` over whatever is on the screen.
pub fn repaint(grid: &Grid, cursor: Point, surface: Surface, out: &mut Vec<u8>) {
    out.extend_from_slice(b"\x1b[m");
    let mut writer = Writer::new(out, surface);
    // Rows are cleared one at a time. Clearing the whole screen flickers, and makes some terminals
    // copy it to their scrollback.
    for row in 0..surface.origin.row + grid.rows() {
        writer.clear_row(row);
        let Some(row) = row.checked_sub(surface.origin.row) else {
            continue;
        };
        rewrite_row(grid, grid, row, &mut writer);
    }
    writer.set_style(Style::PLAIN);
    let last_row = grid.rows().saturating_sub(1);
    writer.move_to(Point::new(last_row, grid.row(last_row).len()));
    writer.out.extend_from_slice(b"\x1b[J");
    place_cursor(cursor, surface, out);
}

/// Moves the cursor to a cell of the grid, from any position.
pub fn place_cursor(cursor: Point, surface: Surface, out: &mut Vec<u8>) {
    Writer::new(out, surface).move_to(cursor);
}

/// The difference between two frames. The caller paints whatever may have changed into both grids,
/// or lists it as blocks, and leaves the rest unpainted.
#[derive(Debug, Default)]
pub struct Changes {
    /// What the terminal shows now.
    pub old: Grid,
    /// What it should show. This grid has the size of `old`, and the cells that differ are sent.
    pub new: Grid,
    /// Blocks that are known to have changed, and are sent without a comparison. They must lie
    /// within the grids, and must not overlap anything that is painted there.
    pub blocks: Vec<Block>,
}

impl Changes {
    /// Clears the changes, and sets the size of the screen.
    pub fn reset(&mut self, size: Size) {
        self.old.reset(size);
        self.new.reset(size);
        self.blocks.clear();
    }

    /// Replaces the ASCII text at `start` without using the grids. It sends the characters from the
    /// first that differs to the last. Nothing else may be painted there.
    pub fn replace_text(&mut self, start: Point, style: Style, old: &[u8], new: &[u8]) {
        let char_at = |text: &[u8], index: usize| text.get(index).copied().map_or(' ', char::from);
        let mut differences = (0..old.len().max(new.len()))
            .filter(|&index| char_at(old, index) != char_at(new, index));
        let Some(first) = differences.next() else {
            return;
        };
        let end = differences.next_back().unwrap_or(first) + 1;
        for offset in (first..end).step_by(MAX_LABEL) {
            let indexes = offset..end.min(offset + MAX_LABEL);
            let corner = Point::new(start.row, start.column + offset);
            let area = Rect::new(corner, Size::new(indexes.len(), 1));
            let label = indexes.map(|index| char_at(new, index));
            self.blocks.push(Block::new(area, style, label));
        }
    }

    /// Writes the changes, or nothing at all if there are none.
    pub fn write(&mut self, cursor: Cursor, surface: Surface, out: &mut Vec<u8>) {
        let frame_start = out.len();
        if cursor == Cursor::Preserved {
            out.extend_from_slice(b"\x1b7");
        }
        let changes_start = out.len();
        let mut writer = Writer::new(out, surface);
        write_blocks(&mut self.blocks, &mut writer);
        for row in 0..self.new.rows() {
            write_row_changes(&self.old, &self.new, row, &mut writer);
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

/// Changing colour takes more bytes than moving the cursor, so blocks are grouped by background.
fn write_blocks(blocks: &mut [Block], writer: &mut Writer) {
    blocks
        .sort_unstable_by_key(|block| (block.style.fill.index(), block.area.top, block.area.left));
    if writer.erases_in_colour() {
        for block in blocks {
            write_block(block, writer);
        }
        return;
    }
    // Spaces move the cursor to the right, so blocks that are side by side are written row by row.
    let are_side_by_side = |a: &Block, b: &Block| {
        a.style.fill == b.style.fill && a.area.top == b.area.top && a.area.rows == b.area.rows
    };
    for group in blocks.chunk_by(are_side_by_side) {
        for row in 0..group[0].area.rows {
            for block in group {
                write_block_row(block, row, writer);
            }
        }
    }
}

/// Erasing leaves the cursor in its column, from where the next row is a short move away. Text does
/// not, so the rows with the label are written last.
fn write_block(block: &Block, writer: &mut Writer) {
    let label_rows = block.label_rows();
    if !label_rows.is_empty() {
        // This sets the background and the foreground in one sequence.
        writer.set_style(block.style);
    }
    for row in (0..block.area.rows).filter(|row| !label_rows.contains(row)) {
        writer.move_to(Point::new(block.area.top + row, block.area.left));
        writer.erase(block.area.columns, block.style.fill);
    }
    for row in label_rows {
        write_block_row(block, row, writer);
    }
}

fn write_block_row(block: &Block, row: usize, writer: &mut Writer) {
    let start = Point::new(block.area.top + row, block.area.left);
    let fill = block.style.fill;
    writer.move_to(start);
    if !block.label_rows().contains(&row) {
        writer.erase(block.area.columns, fill);
        return;
    }
    let label = block.label_columns();
    writer.set_style(block.style);
    let erases = writer.prefers_erase(block.area.columns - label.len());
    if erases {
        writer.erase(block.area.columns, fill);
        writer.move_to(Point::new(start.row, start.column + label.start));
    } else {
        writer.spaces(label.start, fill);
    }
    for character in block.label_in(row) {
        writer.simple_char(character, block.style);
    }
    if !erases {
        writer.spaces(block.area.columns - label.end, fill);
    }
}

fn write_row_changes(old: &Grid, new: &Grid, row: usize, writer: &mut Writer) {
    let (old_complex, new_complex) = (|| old.complex_chars(row), || new.complex_chars(row));
    if old_complex().chain(new_complex()).next().is_none() {
        write_runs(old, new, row, writer, |before, after| before != after);
    } else if old.row(row) != new.row(row) || !old_complex().eq(new_complex()) {
        // The terminal may have given a complex character more or fewer columns than the grid did.
        rewrite_row(old, new, row, writer);
    }
}

/// Writes every cell of a row that is painted in either grid.
fn rewrite_row(old: &Grid, new: &Grid, row: usize, writer: &mut Writer) {
    write_runs(old, new, row, writer, |_, _| true);
    write_complex_chars(new, row, writer);
}

/// Writes the painted cells of a row for which `must_write(before, after)` holds. Those that are
/// close together are written as one run, along with the cells between them.
fn write_runs(
    old: &Grid,
    new: &Grid,
    row: usize,
    writer: &mut Writer,
    must_write: impl Fn(Cell, Cell) -> bool,
) {
    let (old_cells, new_cells) = (old.row(row), new.row(row));
    let mut run: Option<Range<usize>> = None;
    for column in enclosing(old.painted_span(row), new.painted_span(row)) {
        let (before, after) = (old_cells[column], new_cells[column]);
        // A cell that neither grid has painted belongs to another widget, so no run may cross it.
        let is_painted = before.is_some() || after.is_some();
        let has_ended =
            |run: &mut Range<usize>| !is_painted || column > run.end + LONGEST_REWRITTEN_GAP;
        if let Some(run) = run.take_if(has_ended) {
            write_cells(new, row, run, writer);
        }
        if is_painted && must_write(before.unwrap_or(Cell::BLANK), after.unwrap_or(Cell::BLANK)) {
            run.get_or_insert(column..column).end = column + 1;
        }
    }
    if let Some(run) = run {
        write_cells(new, row, run, writer);
    }
}

/// Cells under complex characters are written as spaces, and `write_complex_chars` fills them in.
fn write_cells(grid: &Grid, row: usize, columns: Range<usize>, writer: &mut Writer) {
    let mut column = columns.start;
    while column < columns.end {
        let cell = grid.cell(row, column);
        writer.move_to(Point::new(row, column));
        if !matches!(cell.character, ' ' | PLACEHOLDER) {
            writer.simple_char(cell.character, cell.style);
            column += 1;
            continue;
        }
        let spaces = (column..columns.end)
            .take_while(|&next| grid.cell(row, next) == cell)
            .count();
        if writer.prefers_erase(spaces) {
            writer.erase(spaces, cell.style.fill);
        } else {
            writer.spaces(spaces, cell.style.fill);
        }
        column += spaces;
    }
}

/// Neighbouring characters are written with no cursor move between them, so that the terminal can
/// join them.
fn write_complex_chars(grid: &Grid, row: usize, writer: &mut Writer) {
    let mut last: Option<ComplexChar> = None;
    for complex in grid.complex_chars(row) {
        let follows =
            |last: ComplexChar| [last.column, last.column + last.width].contains(&complex.column);
        if !last.is_some_and(follows) {
            writer.move_to(Point::new(row, complex.column));
        }
        writer.complex_char(complex.character, grid.cell(row, complex.column).style);
        last = Some(complex);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::term::Colour;
    use crate::testing::{looks, terminal};

    const COLUMNS: usize = 24;
    const ROWS: usize = 5;

    fn surface(erases_in_colour: bool) -> Surface {
        Surface {
            origin: Point::new(0, 0),
            erases_in_colour,
        }
    }

    /// A grid with up to three pieces of text side by side in each row.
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
        repaint(grid, Point::new(3, 2), surface(false), &mut bytes);
        screen.process(&bytes);
        screen
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(400))]

        #[test]
        fn a_repaint_shows_the_grid(grid in any_grid()) {
            let screen = painted(&grid);
            for (row, column) in (0..ROWS).flat_map(|row| (0..COLUMNS - 1).map(move |column| (row, column))) {
                let cell = grid.cell(row, column);
                let shown = screen.screen().cell(row as u16, column as u16).unwrap();
                if cell.character != PLACEHOLDER {
                    let fill = match cell.style.fill {
                        Colour::DEFAULT => vt100::Color::Default,
                        colour => vt100::Color::Idx(colour.index()),
                    };
                    prop_assert_eq!((shown.contents().chars().next().unwrap_or(' '), shown.bgcolor()), (cell.character, fill));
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
            Changes { old, new, blocks: Vec::new() }.write(cursor, surface(false), &mut bytes);
            screen.process(&bytes);
            prop_assert_eq!(looks(&screen), looks(&expected));
            prop_assert_eq!(screen.screen().cursor_position(), (3, 2));
            prop_assert_eq!(screen.screen().attributes_formatted(), "\x1b[m");
        }

        #[test]
        fn a_block_looks_the_same_sent_or_painted((columns, rows) in (1..20usize, 1..5usize), label in "[0-9]{0,7}", erases: bool, large: bool) {
            let style = Style { ink: Colour::xterm(16), fill: Colour::xterm(231), bold: true };
            let block = Block::new(Rect::new(Point::new(1, 3), Size::new(columns, rows)), style, label.chars());
            let block = if large { block.enlarged() } else { block };
            let mut changes = Changes::default();
            let mut bytes = Vec::new();
            changes.reset(Size::new(COLUMNS - 1, ROWS));
            changes.blocks.push(block);
            changes.write(Cursor::Preserved, surface(erases), &mut bytes);
            let mut screen = painted(&changes.old);
            screen.process(&bytes);
            block.paint(&mut changes.new);
            prop_assert_eq!(looks(&screen), looks(&painted(&changes.new)));
        }

        #[test]
        fn an_unchanged_grid_sends_nothing(grid in any_grid()) {
            let mut bytes = Vec::new();
            Changes { old: grid.clone(), new: grid, blocks: Vec::new() }.write(Cursor::Preserved, surface(true), &mut bytes);
            prop_assert_eq!(bytes, b"");
        }
    }
}
