//! Small boards side by side, each under its move and above its figures.

use super::spans::styled;
use crate::game::{EMPTY, Position};
use crate::ui::document::MoveOutcome;
use crate::ui::screen::rich::{Row, Tone};

const WIDEST_TILE: usize = 6;
const GAP: usize = 2;
/// The longest heading, `Right: played`.
const WORDS_COLUMNS: usize = 13;

/// As many boards to a row as fit in `width`.
pub fn outcome_rows(outcomes: &[MoveOutcome], width: usize) -> Vec<Row> {
    let Some(first) = outcomes.first() else {
        return Vec::new();
    };
    let size = first.position.board.size();
    let tile_columns = tile_columns(
        outcomes,
        ((width + GAP) / outcomes.len()).saturating_sub(GAP),
    );
    let columns = (size * tile_columns).max(WORDS_COLUMNS);
    let mut rows = Vec::new();
    for band in outcomes.chunks(((width + GAP) / (columns + GAP)).max(1)) {
        let stacks = band.iter().map(|outcome| {
            let mut words = word_rows(outcome);
            words.splice(1..1, board_rows(&outcome.position, tile_columns));
            words
        });
        let joined = stacks.reduce(|left, right| beside(left, right, columns + GAP));
        rows.extend((!rows.is_empty()).then(Row::default));
        rows.extend(joined.unwrap_or_default());
    }
    rows
}

/// One board with its words at its right, for a narrow card. `None` if that does not fit.
pub fn outcome_beside_words(outcome: &MoveOutcome, width: usize) -> Option<Vec<Row>> {
    let size = outcome.position.board.size();
    let words = word_rows(outcome);
    let room = width.checked_sub(WORDS_COLUMNS + 1)?;
    let tile_columns = tile_columns(std::slice::from_ref(outcome), room);
    let board = board_rows(&outcome.position, tile_columns);
    (size * tile_columns <= room).then(|| beside(board, words, size * tile_columns + 1))
}

/// The widest tiles with which a board fits in `room`, but never too narrow for a number.
fn tile_columns(outcomes: &[MoveOutcome], room: usize) -> usize {
    let widths = outcomes.iter().map(|MoveOutcome { position, .. }| {
        let digits = position.top_value().to_string().len();
        (room / position.board.size())
            .min(WIDEST_TILE)
            .max(digits)
            .max(3)
    });
    widths.max().unwrap_or(WIDEST_TILE)
}

fn word_rows(outcome: &MoveOutcome) -> Vec<Row> {
    let figures = outcome
        .figures
        .iter()
        .map(|figure| Row::of(figure, Tone::Strong));
    [styled(&outcome.heading)]
        .into_iter()
        .chain(figures)
        .collect()
}

fn board_rows(position: &Position, tile_columns: usize) -> Vec<Row> {
    let cell = |&tile| match tile {
        EMPTY => Row::of(format!("{:^tile_columns$}", "."), Tone::Dim),
        _ => Row::tile(position.variant, tile, tile_columns),
    };
    let rows = position.board.tiles().chunks(position.board.size());
    rows.map(|tiles| tiles.iter().map(cell).fold(Row::default(), Row::then))
        .collect()
}

/// Puts `right` beside `left`, beginning at the first multiple of `step` that leaves a gap.
fn beside(left: Vec<Row>, right: Vec<Row>, step: usize) -> Vec<Row> {
    let start = (left.iter().map(Row::width).max().unwrap_or(0) + 1).next_multiple_of(step);
    let row = |rows: &[Row], index: usize| rows.get(index).cloned().unwrap_or_default();
    (0..left.len().max(right.len()))
        .map(|index| row(&left, index).fitted(start).then(row(&right, index)))
        .collect()
}
