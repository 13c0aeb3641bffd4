//! Turns grids into the bytes that draw them. Every frame starts and ends in the plain style and
//! changes no terminal mode, because the connection may drop before anything could be restored.

use std::ops::Range;

use super::cell::{Cell, PLACEHOLDER};
use super::grid::{ComplexChar, spans};
use super::label::MAX_LABEL;
use super::writer::{Surface, Writer};
use super::{Grid, Patch, Point, Size, Style};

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
        for span in grid.painted(row).spans() {
            write_cells(grid, row, span, &mut writer);
        }
        write_complex_chars(grid, row, &mut writer);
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
/// or lists it as patches, and leaves the rest unpainted.
#[derive(Debug, Default)]
pub struct Changes {
    /// What the terminal shows now.
    pub old: Grid,
    /// What it should show. This grid has the size of `old`, and the cells that differ are sent.
    pub new: Grid,
    /// Patches that are known to have changed, and are sent without a comparison. They must lie
    /// within the grids, and must not overlap anything that is painted there.
    pub patches: Vec<Patch>,
}

impl Changes {
    /// Clears the changes, and sets the size of the screen.
    pub fn reset(&mut self, size: Size) {
        self.old.reset(size);
        self.new.reset(size);
        self.patches.clear();
    }

    /// Records that the short ASCII text at `start` becomes another. Only the letters from the first
    /// that differs to the last are sent. Nothing else may be painted there.
    pub fn replace_text(&mut self, start: Point, style: Style, old: &[u8], new: &[u8]) {
        let differs = |(old, new): (&u8, &u8)| old != new;
        let shared = old.len().min(new.len());
        let first = old.iter().zip(new).position(differs).unwrap_or(shared);
        let end = if old.len() == new.len() {
            old.iter()
                .zip(new)
                .rposition(differs)
                .map_or(0, |last| last + 1)
        } else {
            old.len().max(new.len())
        };
        for offset in (first..end).step_by(MAX_LABEL) {
            let mut letters = [b' '; MAX_LABEL];
            let width = MAX_LABEL.min(end - offset);
            for (slot, &letter) in letters[..width].iter_mut().zip(new.iter().skip(offset)) {
                *slot = letter;
            }
            let corner = Point::new(start.row, start.column + offset);
            let patch = Patch::new(corner, Size::new(width, 1), style);
            self.patches.push(patch.labelled(&letters[..width]));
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
        write_patches(&mut self.patches, &mut writer);
        let Self { old, new, .. } = &*self;
        for row in spans(old.painted_rows() | new.painted_rows()).flatten() {
            let is_ascii = old
                .complex_chars(row)
                .chain(new.complex_chars(row))
                .next()
                .is_none();
            if is_ascii {
                changed_runs(old, new, row, |columns| {
                    write_cells(new, row, columns, &mut writer)
                });
            } else if old.row(row) != new.row(row)
                || !old.complex_chars(row).eq(new.complex_chars(row))
            {
                // A terminal may have given such a character more or fewer columns than the grid
                // has, so all that is painted on its row is written again.
                for span in old.painted(row).union(new.painted(row)).spans() {
                    write_cells(new, row, span, &mut writer);
                }
                write_complex_chars(new, row, &mut writer);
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

/// Changing colour takes more bytes than moving the cursor, so patches are grouped by background.
fn write_patches(patches: &mut [Patch], writer: &mut Writer) {
    patches.sort_unstable_by_key(|patch| {
        let fill = usize::from(patch.style.fill.index());
        (fill << 16) + (patch.corner.row << 8) + patch.corner.column
    });
    if writer.erases_in_colour() {
        for patch in patches {
            write_patch(patch, writer);
        }
        return;
    }
    // Spaces move the cursor to the right, so patches that are side by side are written row by row.
    let are_side_by_side = |a: &Patch, b: &Patch| {
        a.style.fill == b.style.fill && a.corner.row == b.corner.row && a.size.rows == b.size.rows
    };
    for band in patches.chunk_by(are_side_by_side) {
        for row in 0..band[0].size.rows {
            for patch in band {
                write_patch_row(patch, row, writer);
            }
        }
    }
}

/// Erasing leaves the cursor in its column, from where the next row is a short move away. Text does
/// not, so the rows with the label are written last.
fn write_patch(patch: &Patch, writer: &mut Writer) {
    let mut rows_left = patch.label_rows();
    if !rows_left.is_empty() {
        // This sets the background and the foreground in one sequence.
        writer.set_style(patch.style);
    }
    if rows_left.start > 0 && writer.can_erase(patch.size.columns) {
        writer.move_to(patch.corner);
        writer.erase_rectangle(patch.size, rows_left.clone(), patch.style.fill);
    } else {
        rows_left = 0..patch.size.rows;
    }
    for row in rows_left {
        write_patch_row(patch, row, writer);
    }
}

#[inline]
fn write_patch_row(patch: &Patch, row: usize, writer: &mut Writer) {
    let start = Point::new(patch.corner.row + row, patch.corner.column);
    let fill = patch.style.fill;
    writer.move_to(start);
    if patch.label_rows().contains(&row)
        && let Some(text) = patch.short_label_row()
    {
        writer.set_style(patch.style);
        writer.text(text);
        return;
    }
    match patch.label_in(row) {
        None => writer.erase(patch.size.columns, fill),
        Some(row) if writer.prefers_erase(row.spaces_before + row.spaces_after) => {
            writer.erase(patch.size.columns, fill);
            writer.move_to(Point::new(start.row, start.column + row.spaces_before));
            writer.letters(row.cells(), patch.style);
        }
        Some(row) => {
            writer.spaces(row.spaces_before, fill);
            writer.letters(row.cells(), patch.style);
            writer.spaces(row.spaces_after, fill);
        }
    }
}

/// Visits each run of columns in which a row of the two grids differs. Runs that are close
/// together count as one.
fn changed_runs(old: &Grid, new: &Grid, row: usize, mut visit: impl FnMut(Range<usize>)) {
    for span in old.painted(row).union(new.painted(row)).spans() {
        let old_cells = &old.row(row)[span.clone()];
        let new_cells = &new.row(row)[span.clone()];
        let mut run: Option<Range<usize>> = None;
        for (column, (before, after)) in span.zip(old_cells.iter().zip(new_cells)) {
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

/// Cells under characters beyond ASCII are written as spaces, for `write_complex_chars` to cover.
fn write_cells(grid: &Grid, row: usize, columns: Range<usize>, writer: &mut Writer) {
    let is_space = |cell: &Cell| matches!(cell.letter(), b' ' | PLACEHOLDER);
    let mut column = columns.start;
    for run in grid.row(row)[columns].chunk_by(|a, b| a == b && is_space(a)) {
        let first = run[0];
        writer.move_to(Point::new(row, column));
        if !is_space(&first) {
            writer.letters(&[first.letter()], first.style());
        } else if writer.prefers_erase(run.len()) {
            writer.erase(run.len(), first.style().fill);
        } else {
            writer.spaces(run.len(), first.style().fill);
        }
        column += run.len();
    }
}

/// Characters that stand side by side are written together, so that the terminal can join them.
fn write_complex_chars(grid: &Grid, row: usize, writer: &mut Writer) {
    let mut last: Option<ComplexChar> = None;
    for complex in grid.complex_chars(row) {
        let follows =
            |last: ComplexChar| [last.column, last.column + last.width].contains(&complex.column);
        if !last.is_some_and(follows) {
            writer.move_to(Point::new(row, complex.column));
        }
        writer.set_style(grid.row(row)[complex.column].style());
        writer.character(complex.letter);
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
                let cell = grid.row(row)[column];
                let shown = screen.screen().cell(row as u16, column as u16).unwrap();
                if cell.letter() != PLACEHOLDER {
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
            Changes { old, new, patches: Vec::new() }.write(cursor, surface(false), &mut bytes);
            screen.process(&bytes);
            prop_assert_eq!(looks(&screen), looks(&expected));
            prop_assert_eq!(screen.screen().cursor_position(), (3, 2));
            prop_assert_eq!(screen.screen().attributes_formatted(), "\x1b[m");
        }

        #[test]
        fn a_block_looks_the_same_sent_or_painted((columns, rows) in (1..20usize, 1..5usize), label in "[0-9]{0,7}", erases: bool, large: bool) {
            let style = Style { ink: Colour::xterm(16), fill: Colour::xterm(231), bold: true };
            let patch = Patch::new(Point::new(1, 3), Size::new(columns, rows), style).labelled(label.as_bytes());
            let patch = if large { patch.enlarged() } else { patch };
            let mut changes = Changes::default();
            let mut bytes = Vec::new();
            changes.reset(Size::new(COLUMNS - 1, ROWS));
            changes.patches.push(patch);
            changes.write(Cursor::Preserved, surface(erases), &mut bytes);
            let mut screen = painted(&changes.old);
            screen.process(&bytes);
            patch.paint(&mut changes.new);
            prop_assert_eq!(looks(&screen), looks(&painted(&changes.new)));
        }

        #[test]
        fn an_unchanged_grid_sends_nothing(grid in any_grid()) {
            let mut bytes = Vec::new();
            Changes { old: grid.clone(), new: grid, patches: Vec::new() }.write(Cursor::Preserved, surface(true), &mut bytes);
            prop_assert_eq!(bytes, b"");
        }
    }
}
