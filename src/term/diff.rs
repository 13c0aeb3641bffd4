//! Grids into bytes. Every frame starts and ends with colours reset and switches no terminal mode, because the
//! link may end at any moment and nobody could switch it back.

use std::cell::RefCell;

use super::grid::{Cell, WIDE_TAIL};
use super::{Grid, Style};

/// Rewriting this many unchanged cells is cheaper than stepping over them.
const BRIDGE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cursor {
    /// Leave it at this row and column.
    At(usize, usize),
    /// Put it back where it was: the user may be in the middle of a line that only their terminal knows.
    Preserved,
}

/// Changed cells of one row that share a fill.
#[derive(Clone, Copy)]
struct Run {
    fill: u8,
    row: u8,
    start: u8,
    end: u8,
}

thread_local! {
    static RUNS: RefCell<Vec<Run>> = const { RefCell::new(Vec::new()) };
}

/// Draws all of `grid` over whatever is on the screen.
pub fn repaint(grid: &Grid, cursor: (usize, usize), out: &mut Vec<u8>) {
    out.extend(b"\x1b[m\x1b[H");
    let mut writer = Writer { out, style: Style::PLAIN, at: None };
    for row in 0..grid.rows() {
        if row > 0 {
            writer.out.extend(b"\r\n");
        }
        writer.whole_row(grid, row);
    }
    writer.out.extend(b"\x1b[J");
    writer.go(cursor.0, cursor.1);
}

/// Turns a screen that shows `old` into `new`, which has the same size, of at most 255 by 255.
/// Writes nothing if they are equal.
pub fn update(old: &Grid, new: &Grid, cursor: Cursor, out: &mut Vec<u8>) {
    let start = out.len();
    if cursor == Cursor::Preserved {
        out.extend(b"\x1b7");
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
        // The terminal's own comes last, where the colours must be reset anyway.
        runs.sort_unstable_by_key(|run| (run.fill.wrapping_sub(1), run.row, run.start));
        for run in runs {
            let (row, start, end) = (run.row.into(), run.start.into(), run.end.into());
            writer.go(row, start);
            new.row(row)[start..end].iter().for_each(|&cell| writer.cell(cell));
            writer.at = Some((row, end));
        }
    });
    if writer.out.len() == untouched {
        return out.truncate(start);
    }
    writer.pick(Style::PLAIN);
    match cursor {
        Cursor::At(row, column) => writer.go(row, column),
        Cursor::Preserved => out.extend(b"\x1b8"),
    }
}

pub fn place_cursor(row: usize, column: usize, out: &mut Vec<u8>) {
    Writer { out, style: Style::PLAIN, at: None }.go(row, column);
}

/// Adds the row's changes to `runs`, or returns false if it must be written whole: terminals disagree on
/// the width of characters beyond ASCII, so no column after one can be trusted.
fn find_runs(old: &Grid, new: &Grid, row: usize, runs: &mut Vec<Run>) -> bool {
    let span = match (old.touched(row), new.touched(row)) {
        (only, none) | (none, only) if none.is_empty() => only,
        (a, b) => a.start.min(b.start)..a.end.max(b.end),
    };
    let (before, after) = (&old.row(row)[span.clone()], &new.row(row)[span.clone()]);
    let has_marks = old.marks(row).chain(new.marks(row)).next().is_some();
    if has_marks || before.iter().chain(after).any(|cell| !cell.letter.is_ascii()) {
        return before == after && old.marks(row).eq(new.marks(row));
    }
    let first = runs.len();
    for (index, cell) in after.iter().enumerate().filter(|&(index, cell)| *cell != before[index]) {
        let (fill, column) = (cell.style.fill, span.start + index);
        let bridges = |run: &Run| {
            let between = &new.row(row)[run.end.into()..column];
            run.fill == fill && between.len() <= BRIDGE && between.iter().all(|cell| cell.style.fill == fill)
        };
        match runs[first..].last_mut() {
            Some(run) if bridges(run) => run.end = column as u8 + 1,
            _ => runs.push(Run { fill, row: row as u8, start: column as u8, end: column as u8 + 1 }),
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
        let cells = &grid.row(row)[..grid.touched(row).end];
        let last_mark = grid.marks(row).map(|(column, _)| column).max();
        let end = cells.iter().rposition(|&cell| cell != Cell::BLANK).max(last_mark).map_or(0, |last| last + 1);
        for (column, &cell) in cells[..end].iter().enumerate() {
            self.cell(cell);
            if last_mark.is_some() {
                grid.marks(row).filter(|mark| mark.0 == column).for_each(|(_, mark)| self.letter(mark));
            }
        }
        self.pick(Style::PLAIN);
        self.out.extend(b"\x1b[K");
        self.at = None;
    }

    fn cell(&mut self, cell: Cell) {
        match cell.letter {
            WIDE_TAIL => return,
            ' ' if cell.style.fill == self.style.fill => {}
            ' ' if cell.style.fill != 0 => self.pick(Style { fill: cell.style.fill, ..self.style }),
            _ => self.pick(cell.style),
        }
        self.letter(cell.letter);
    }

    fn letter(&mut self, letter: char) {
        match u8::try_from(letter) {
            Ok(byte @ ..0x80) => self.out.push(byte),
            _ => self.out.extend(letter.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }

    fn pick(&mut self, style: Style) {
        let mut old = std::mem::replace(&mut self.style, style);
        if style == old {
            return;
        }
        if style == Style::PLAIN {
            return self.out.extend(b"\x1b[m");
        }
        self.out.extend(b"\x1b[");
        if (old.bold && !style.bold) || (old.ink != 0 && style.ink == 0) || (old.fill != 0 && style.fill == 0) {
            self.out.extend(b"0;");
            old = Style::PLAIN;
        }
        if style.bold != old.bold {
            self.out.extend(b"1;");
        }
        for (select, colour, current) in [(b"38;5;", style.ink, old.ink), (b"48;5;", style.fill, old.fill)] {
            if colour != current {
                self.out.extend(select);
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
            Some((above, _)) if above + 1 == row => {
                self.out.extend(b"\r\n");
                if column > 0 {
                    self.step(column, b'C');
                }
            }
            _ => {
                self.out.extend(b"\x1b[");
                self.number(row + 1);
                self.out.push(b';');
                self.number(column + 1);
                self.out.push(b'H');
            }
        }
    }

    fn step(&mut self, count: usize, verb: u8) {
        self.out.extend(b"\x1b[");
        if count > 1 {
            self.number(count);
        }
        self.out.push(verb);
    }

    fn number(&mut self, number: usize) {
        if number >= 10 {
            self.number(number / 10);
        }
        self.out.push(b'0' + (number % 10) as u8);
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
        let text = prop_oneof![4 => "[ab ]{0,9}", 1 => "(a|界|é|e\u{301}|\x1b|\u{202e}){0,6}"];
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
                if cell.letter != WIDE_TAIL {
                    let fill = if cell.style.fill == 0 { vt100::Color::Default } else { vt100::Color::Idx(cell.style.fill) };
                    prop_assert_eq!((shown.contents().chars().next().unwrap_or(' '), shown.bgcolor()), (cell.letter, fill));
                }
            }
        }

        #[test]
        fn applying_a_diff_gives_the_new_grid(old in any_grid(), new in any_grid(), preserved: bool) {
            let (mut screen, mut bytes) = (painted(&old), Vec::new());
            update(&old, &new, if preserved { Cursor::Preserved } else { Cursor::At(3, 2) }, &mut bytes);
            screen.process(&bytes);
            prop_assert_eq!(looks(&screen), looks(&painted(&new)));
            prop_assert_eq!(screen.screen().cursor_position(), (3, 2));
            prop_assert_eq!(screen.screen().attributes_formatted(), "\x1b[m");
        }

        #[test]
        fn an_unchanged_grid_sends_nothing(grid in any_grid()) {
            let mut bytes = Vec::new();
            update(&grid, &grid, Cursor::Preserved, &mut bytes);
            prop_assert_eq!(bytes, b"");
        }
    }
}
