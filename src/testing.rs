//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests run the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..Config::default()
    }
}

/// An emulated terminal with nothing on it.
pub fn terminal(columns: usize, rows: usize) -> vt100::Parser {
    let side = |cells: usize| u16::try_from(cells).unwrap().try_into().unwrap();
    vt100::Parser::new(side(rows), side(columns), 0)
}

/// What can be seen of one cell.
#[derive(Debug, Default, PartialEq)]
pub struct Look {
    fill: vt100::Color,
    /// Its text, ink and weight, unless it is blank.
    mark: Option<(String, vt100::Color, bool)>,
}

/// Every cell, row by row.
pub fn looks(terminal: &vt100::Parser) -> Vec<Look> {
    let screen = terminal.screen();
    let (rows, columns) = screen.size();
    let cells = (0..rows.get())
        .flat_map(|row| (0..columns.get()).filter_map(move |column| screen.cell(row, column)));
    let look = |cell: &vt100::Cell| Look {
        fill: cell.bgcolor(),
        mark: match cell.contents() {
            "" | " " => None,
            text => Some((text.into(), cell.fgcolor(), cell.bold())),
        },
    };
    cells.map(look).collect()
}

/// Any byte, but mostly one that means something to telnet or to a terminal.
pub fn wire_byte() -> impl proptest::strategy::Strategy<Value = u8> {
    let meaningful =
        b"\xff\xff\xff\xfa\xf0\xfb\xfd\xfe\x1f\x18\x01\x00\r\n\x1b\x1b[[OAD;~wasd/\xe7\x95\x8c";
    proptest::prop_oneof![5 => proptest::sample::select(&meaningful[..]), 1 => proptest::arbitrary::any::<u8>()]
}
