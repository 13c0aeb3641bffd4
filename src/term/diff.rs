//! Grids into bytes. Every frame starts and ends with colours reset and switches no terminal mode, because the
//! link may end at any moment and nobody could switch it back.

use std::ops::Range;

use super::block::MAX_LABEL;
use super::grid::{Cell, NO_LETTER, stretches};
use super::writer::Writer;
use super::{Block, Grid, Style};

/// Rewriting this many unchanged cells is cheaper than stepping over them.
const BRIDGE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cursor {
    /// Leave it at this row and column.
    At(usize, usize),
    /// Put it back where it was: the user may be in the middle of a line that only their terminal knows.
    Preserved,
}

/// Draws all of `grid` over whatever is on the screen.
pub fn repaint(grid: &Grid, cursor: (usize, usize), out: &mut Vec<u8>) {
    out.extend_from_slice(b"\x1b[m\x1b[H");
    for row in 0..grid.rows() {
        out.extend_from_slice(if row > 0 { b"\r\n" } else { b"" });
        whole_row(grid, row, out);
    }
    out.extend_from_slice(b"\x1b[J");
    place_cursor(cursor.0, cursor.1, out);
}

pub fn place_cursor(row: usize, column: usize, out: &mut Vec<u8>) {
    Writer::new(out, false).go(row, column);
}

/// What turns one screen into the next.
#[derive(Debug, Default)]
pub struct Changes {
    /// Two grids of one size. Their differences are sent.
    pub old: Grid,
    pub new: Grid,
    /// Sent as they are, where the caller knows without comparing that they changed. They lie within the grids,
    /// where nothing else does.
    pub blocks: Vec<Block>,
}

impl Changes {
    pub fn reset(&mut self, columns: usize, rows: usize) {
        self.old.reset(columns, rows);
        self.new.reset(columns, rows);
        self.blocks.clear();
    }

    /// Notes that a short text, which is alone where it stands, becomes another.
    pub fn retype(&mut self, (row, left): (usize, usize), style: Style, old: &[u8], new: &[u8]) {
        let letter = |text: &[u8], index: usize| text.get(index).copied().unwrap_or(b' ');
        let mut changed =
            (0..old.len().max(new.len())).filter(|&index| letter(old, index) != letter(new, index));
        let Some(first) = changed.next() else { return };
        let end = changed.next_back().unwrap_or(first) + 1;
        for start in (first..end).step_by(MAX_LABEL) {
            let (letters, width): ([u8; MAX_LABEL], _) = (
                std::array::from_fn(|index| letter(new, start + index)),
                MAX_LABEL.min(end - start),
            );
            self.blocks.push(
                Block::new((row, left + start), (width, 1), style).labelled(b"", &letters[..width]),
            );
        }
    }

    /// Writes nothing if there are none. A terminal that `erases_in_colour` gets fewer bytes; not all do.
    pub fn write(&mut self, cursor: Cursor, erases_in_colour: bool, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(if cursor == Cursor::Preserved {
            b"\x1b7"
        } else {
            b""
        });
        let (untouched, mut writer) = (out.len(), Writer::new(out, erases_in_colour));
        // A colour costs more bytes than a jump, so each fill is painted everywhere before the next.
        self.blocks.sort_unstable_by_key(|block| {
            (usize::from(block.style.fill) << 16) + (block.top << 8) + block.left
        });
        for band in self
            .blocks
            .chunk_by(|a, b| (a.style.fill, a.top, a.height) == (b.style.fill, b.top, b.height))
        {
            for row in 0..band[0].height {
                band.iter()
                    .for_each(|block| block_row(block, row, &mut writer));
            }
        }
        let (old, new) = (&self.old, &self.new);
        for row in stretches(old.touched_rows() | new.touched_rows()).flatten() {
            if old.extras(row).chain(new.extras(row)).next().is_none() {
                changed_runs(old, new, row, |columns| {
                    writer.go(row, columns.start);
                    cells(&new.row(row)[columns], &mut writer);
                });
            } else if old.row(row) != new.row(row) || !old.extras(row).eq(new.extras(row)) {
                // No column after a character beyond ASCII can be trusted, so its row is written whole.
                writer.pick(Style::PLAIN);
                writer.go(row, 0);
                whole_row(new, row, writer.out);
                writer = Writer::new(writer.out, erases_in_colour);
            }
        }
        if writer.out.len() == untouched {
            return writer.out.truncate(start);
        }
        writer.pick(Style::PLAIN);
        match cursor {
            Cursor::At(row, column) => writer.go(row, column),
            Cursor::Preserved => writer.out.extend_from_slice(b"\x1b8"),
        }
    }
}

fn block_row(block: &Block, row: usize, writer: &mut Writer) {
    writer.go(block.top + row, block.left);
    match block.label_in(row) {
        None => writer.blank(block.width, block.style.fill),
        Some((before, label, after)) => {
            writer.spaces(before, block.style.fill);
            writer.ascii(label, block.style);
            writer.spaces(after, block.style.fill);
        }
    }
}

fn changed_runs(old: &Grid, new: &Grid, row: usize, mut visit: impl FnMut(Range<usize>)) {
    for stretch in stretches(old.touched(row) | new.touched(row)) {
        let pairs = old.row(row)[stretch.clone()]
            .iter()
            .zip(&new.row(row)[stretch.clone()]);
        let mut run: Option<Range<usize>> = None;
        for (column, _) in stretch
            .zip(pairs)
            .filter(|(_, (before, after))| before != after)
        {
            let start = match run {
                Some(run) if column > run.end + BRIDGE => {
                    visit(run);
                    column
                }
                Some(run) => run.start,
                None => column,
            };
            run = Some(start..column + 1);
        }
        run.into_iter().for_each(&mut visit);
    }
}

fn cells(cells: &[Cell], writer: &mut Writer) {
    for cell in cells {
        match cell.letter() {
            b' ' => writer.spaces(1, cell.style().fill),
            NO_LETTER => writer.pick(cell.style()),
            letter => writer.ascii(&[letter], cell.style()),
        }
    }
}

/// From the row's first column.
fn whole_row(grid: &Grid, row: usize, out: &mut Vec<u8>) {
    let (all, last_extra) = (
        grid.row(row),
        grid.extras(row).map(|(column, _)| column).max(),
    );
    let end = all
        .iter()
        .rposition(|&cell| cell != Cell::BLANK)
        .max(last_extra)
        .map_or(0, |last| last + 1);
    let (mut writer, mut written) = (Writer::new(out, false), 0);
    for (column, letter) in grid.extras(row) {
        cells(&all[written..written.max(column + 1)], &mut writer);
        written = written.max(column + 1);
        writer.character(letter);
    }
    cells(&all[written..end], &mut writer);
    writer.pick(Style::PLAIN);
    out.extend_from_slice(b"\x1b[K");
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{looks, terminal};

    const COLUMNS: usize = 24;
    const ROWS: usize = 5;

    /// Up to three texts a row, side by side.
    fn any_grid() -> impl Strategy<Value = Grid> {
        let colour = || prop::sample::select(vec![0, 16, 231]);
        let style = (colour(), colour(), any::<bool>()).prop_map(|(ink, fill, bold)| Style {
            ink,
            fill,
            bold,
        });
        let text = prop_oneof![3 => "[ab ]{0,9}", 1 => " {5,9}", 1 => "(a|界|é|e\u{301}|\x1b|\u{202e}){0,6}"];
        let row = prop::collection::vec((text, style), 0..4);
        prop::collection::vec((0..4usize, row), ROWS).prop_map(|rows| {
            let mut grid = Grid::default();
            grid.reset(COLUMNS - 1, ROWS);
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
        let (mut screen, mut bytes) = (terminal(COLUMNS, ROWS), Vec::new());
        repaint(grid, (3, 2), &mut bytes);
        screen.process(&bytes);
        screen
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(400))]

        #[test]
        fn a_repaint_shows_the_grid(grid in any_grid()) {
            let screen = painted(&grid);
            for (row, column) in (0..ROWS).flat_map(|row| (0..COLUMNS - 1).map(move |column| (row, column))) {
                let (cell, shown) = (grid.row(row)[column], screen.screen().cell(row as u16, column as u16).unwrap());
                if cell.letter() != NO_LETTER {
                    let fill = if cell.style().fill == 0 { vt100::Color::Default } else { vt100::Color::Idx(cell.style().fill) };
                    prop_assert_eq!((shown.contents().chars().next().unwrap_or(' '), shown.bgcolor()), (cell.letter().into(), fill));
                }
            }
        }

        #[test]
        fn text_in_any_script_reaches_the_terminal_whole(text in "(a|界|é|e\u{301}|界\u{308}|क्षि){1,7}") {
            let mut grid = Grid::default();
            grid.reset(COLUMNS - 1, ROWS);
            grid.pen(0, 0).text(&text).text("\x1b\u{202e}");
            let shown = painted(&grid).screen().contents();
            prop_assert_eq!(shown.trim_end(), text);
        }

        #[test]
        fn applying_a_diff_gives_the_new_grid(old in any_grid(), new in any_grid(), preserved: bool) {
            let (mut screen, expected, mut bytes) = (painted(&old), painted(&new), Vec::new());
            let cursor = if preserved { Cursor::Preserved } else { Cursor::At(3, 2) };
            Changes { old, new, blocks: Vec::new() }.write(cursor, false, &mut bytes);
            screen.process(&bytes);
            prop_assert_eq!(looks(&screen), looks(&expected));
            prop_assert_eq!(screen.screen().cursor_position(), (3, 2));
            prop_assert_eq!(screen.screen().attributes_formatted(), "\x1b[m");
        }

        #[test]
        fn a_block_looks_the_same_sent_or_stamped(size in (1..12usize, 1..4usize), label in "[a-z]{0,7}", erases: bool) {
            let style = Style { ink: 16, fill: 231, bold: true };
            let block = Block::new((1, 3), size, style).labelled(b"+", label.as_bytes());
            let (mut changes, mut bytes) = (Changes::default(), Vec::new());
            changes.reset(COLUMNS - 1, ROWS);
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
