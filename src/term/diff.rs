//! Grids into bytes. Every frame starts and ends with colours reset and switches no terminal mode, because the
//! link may end at any moment and nobody could switch it back.

use std::cell::RefCell;
use std::ops::Range;

use super::grid::{Cell, NO_LETTER, stretches};
use super::{Grid, Style};

/// Rewriting this many unchanged cells is cheaper than stepping over them.
const BRIDGE: usize = 3;
/// Fewer spaces than this are shorter than the sequence that erases them.
const SHORTEST_ERASE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cursor {
    /// Leave it at this row and column.
    At(usize, usize),
    /// Put it back where it was: the user may be in the middle of a line that only their terminal knows.
    Preserved,
}

/// Changed cells of one row that share a fill, packed so that runs sort by fill and then by place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run(u32);

impl Run {
    /// The terminal's own fill sorts last, where the colours must be reset anyway.
    fn new(fill: u8, row: usize, columns: Range<usize>) -> Self {
        Self(u32::from_be_bytes([fill.wrapping_sub(1), row as u8, columns.start as u8, columns.end as u8]))
    }

    fn place(self) -> (usize, Range<usize>) {
        let [_, row, start, end] = self.0.to_be_bytes().map(usize::from);
        (row, start..end)
    }
}

thread_local! {
    static RUNS: RefCell<Vec<Run>> = const { RefCell::new(Vec::new()) };
}

/// Draws all of `grid` over whatever is on the screen.
pub fn repaint(grid: &Grid, cursor: (usize, usize), out: &mut Vec<u8>) {
    out.extend_from_slice(b"\x1b[m\x1b[H");
    let mut writer = Writer { out, style: Style::PLAIN, at: None };
    for row in 0..grid.rows() {
        if row > 0 {
            writer.out.extend_from_slice(b"\r\n");
        }
        writer.whole_row(grid, row);
    }
    writer.out.extend_from_slice(b"\x1b[J");
    writer.go(cursor.0, cursor.1);
}

/// Turns a screen that shows `old` into `new`, which has the same size, of at most 255 rows.
/// Writes nothing if they are equal. Not every terminal `erases_in_colour`; one that does gets a fifth fewer bytes.
pub fn update(old: &Grid, new: &Grid, cursor: Cursor, erases_in_colour: bool, out: &mut Vec<u8>) {
    let start = out.len();
    if cursor == Cursor::Preserved {
        out.extend_from_slice(b"\x1b7");
    }
    let untouched = out.len();
    let mut writer = Writer { out, style: Style::PLAIN, at: None };
    RUNS.with_borrow_mut(|runs| {
        runs.clear();
        for row in 0..new.rows() {
            if !find_runs(old, new, row, runs) {
                writer.go(row, 0);
                writer.whole_row(new, row);
            }
        }
        // A colour costs more bytes than a jump, so each fill is painted everywhere before the next.
        runs.sort_unstable();
        for (row, columns) in runs.iter().map(|run| run.place()) {
            writer.go(row, columns.start);
            let cells = &new.row(row)[columns.clone()];
            if erases_in_colour && cells.len() >= SHORTEST_ERASE && cells.iter().all(|cell| cell.letter() == b' ') {
                writer.pick_fill(cells[0].style().fill);
                writer.step(cells.len(), b'X');
            } else {
                writer.cells(cells);
                writer.at = Some((row, columns.end));
            }
        }
    });
    if writer.out.len() == untouched {
        return out.truncate(start);
    }
    writer.pick(Style::PLAIN);
    match cursor {
        Cursor::At(row, column) => writer.go(row, column),
        Cursor::Preserved => out.extend_from_slice(b"\x1b8"),
    }
}

pub fn place_cursor(row: usize, column: usize, out: &mut Vec<u8>) {
    Writer { out, style: Style::PLAIN, at: None }.go(row, column);
}

/// Adds the row's changes to `runs`, or returns false if it must be written whole: terminals disagree on
/// the width of characters beyond ASCII, so no column after one can be trusted.
fn find_runs(old: &Grid, new: &Grid, row: usize, runs: &mut Vec<Run>) -> bool {
    let (before, after) = (old.row(row), new.row(row));
    if old.extras(row).chain(new.extras(row)).next().is_some() {
        return before == after && old.extras(row).eq(new.extras(row));
    }
    for stretch in stretches(old.touched(row) | new.touched(row)) {
        let mut column = stretch.start;
        while let Some(start) = (column..stretch.end).find(|&column| before[column] != after[column]) {
            let (fill, mut end) = (after[start].style().fill, start + 1);
            column = end;
            while column < stretch.end && column <= end + BRIDGE && after[column].style().fill == fill {
                column += 1;
                if before[column - 1] != after[column - 1] {
                    end = column;
                }
            }
            runs.push(Run::new(fill, row, start..end));
        }
    }
    true
}

/// Knows what the terminal has been told, and tells it only what differs.
struct Writer<'a> {
    out: &'a mut Vec<u8>,
    style: Style,
    at: Option<(usize, usize)>,
}

impl Writer<'_> {
    fn whole_row(&mut self, grid: &Grid, row: usize) {
        let (cells, last_extra) = (grid.row(row), grid.extras(row).map(|(column, _)| column).max());
        let end = cells.iter().rposition(|&cell| cell != Cell::BLANK).max(last_extra).map_or(0, |last| last + 1);
        let mut written = 0;
        for (column, letter) in grid.extras(row) {
            self.cells(&cells[written..written.max(column + 1)]);
            written = written.max(column + 1);
            self.out.extend(letter.encode_utf8(&mut [0; 4]).as_bytes());
        }
        self.cells(&cells[written..end]);
        self.pick(Style::PLAIN);
        self.out.extend_from_slice(b"\x1b[K");
        self.at = None;
    }

    fn cells(&mut self, cells: &[Cell]) {
        for cell in cells {
            let (letter, style) = (cell.letter(), cell.style());
            match letter {
                b' ' => self.pick_fill(style.fill),
                _ if style == self.style => {}
                _ => self.pick(style),
            }
            if letter != NO_LETTER {
                self.out.push(letter);
            }
        }
    }

    /// Blanks show no ink, so the one in use may stay.
    #[inline]
    fn pick_fill(&mut self, fill: u8) {
        if fill != self.style.fill {
            self.pick(if fill == 0 { Style::PLAIN } else { Style { fill, ..self.style } });
        }
    }

    fn pick(&mut self, style: Style) {
        let mut old = std::mem::replace(&mut self.style, style);
        if style == old {
            return;
        }
        if style == Style::PLAIN {
            return self.out.extend_from_slice(b"\x1b[m");
        }
        self.out.extend_from_slice(b"\x1b[");
        if (old.bold && !style.bold) || (old.ink != 0 && style.ink == 0) || (old.fill != 0 && style.fill == 0) {
            self.out.extend_from_slice(b"0;");
            old = Style::PLAIN;
        }
        if style.bold != old.bold {
            self.out.extend_from_slice(b"1;");
        }
        for (select, colour, current) in [(b"38;5;", style.ink, old.ink), (b"48;5;", style.fill, old.fill)] {
            if colour != current {
                self.out.extend_from_slice(select);
                self.number(colour.into());
                self.out.push(b';');
            }
        }
        self.out.pop();
        self.out.push(b'm');
    }

    fn go(&mut self, row: usize, column: usize) {
        match self.at.replace((row, column)) {
            Some(at) if at == (row, column) => {}
            Some((same, from)) if same == row && from < column => self.step(column - from, b'C'),
            Some((same, from)) if same == row => self.step(from - column, b'D'),
            Some((above, same)) if above < row && same == column => self.step(row - above, b'B'),
            Some((above, _)) if above + 1 == row => {
                self.out.extend_from_slice(b"\r\n");
                if column > 0 {
                    self.step(column, b'C');
                }
            }
            _ => {
                self.out.extend_from_slice(b"\x1b[");
                self.number(row + 1);
                self.out.push(b';');
                self.number(column + 1);
                self.out.push(b'H');
            }
        }
    }

    fn step(&mut self, count: usize, verb: u8) {
        self.out.extend_from_slice(b"\x1b[");
        if count > 1 {
            self.number(count);
        }
        self.out.push(verb);
    }

    /// Up to 999.
    #[inline]
    fn number(&mut self, number: usize) {
        let [hundreds, tens, ones] = [number / 100, number / 10 % 10, number % 10].map(|digit| b'0' + digit as u8);
        match number {
            ..10 => self.out.push(ones),
            10..100 => self.out.extend_from_slice(&[tens, ones]),
            _ => self.out.extend_from_slice(&[hundreds, tens, ones]),
        }
    }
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
        let style = (colour(), colour(), any::<bool>()).prop_map(|(ink, fill, bold)| Style { ink, fill, bold });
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
        fn applying_a_diff_gives_the_new_grid(old in any_grid(), new in any_grid(), preserved: bool, erases: bool) {
            let (mut screen, mut bytes) = (painted(&old), Vec::new());
            update(&old, &new, if preserved { Cursor::Preserved } else { Cursor::At(3, 2) }, erases, &mut bytes);
            screen.process(&bytes);
            prop_assert_eq!(looks(&screen), looks(&painted(&new)));
            prop_assert_eq!(screen.screen().cursor_position(), (3, 2));
            prop_assert_eq!(screen.screen().attributes_formatted(), "\x1b[m");
        }

        #[test]
        fn an_unchanged_grid_sends_nothing(grid in any_grid()) {
            let mut bytes = Vec::new();
            update(&grid, &grid, Cursor::Preserved, true, &mut bytes);
            prop_assert_eq!(bytes, b"");
        }
    }
}
