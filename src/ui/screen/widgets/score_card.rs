//! The card with the score, and the numbers on it.

use std::num::NonZeroU64;

use super::Widget;
use crate::term::{self, Changes, Grid, LARGE_ROWS, Point, Rect};
use crate::ui::digits::Digits;
use crate::ui::screen::View;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Card, Tone};
use crate::ui::screen::side_layout::ScoreCard;

const SCORE_ROW: usize = 1;
const LABEL_COLUMNS: usize = "SCORE ".len();
const VALUE_COLUMNS: usize = "9,999,999".len();
/// Between a value and what follows it.
const GAP: usize = 2;
const FIGURE_COLUMNS: usize = LABEL_COLUMNS + VALUE_COLUMNS + GAP;
const GAIN_COLUMNS: usize = "+99,999".len();
pub const CLOCK_COLUMNS: usize = "9:59:59".len();

/// Where the clock goes, if the card has room: at the right of the moves, or of a large score.
pub fn clock_corner(layout: &Layout) -> Option<Point> {
    let score = layout.cards.score?;
    let card = Card::new(score.area, layout.colour);
    let row = if score.is_large {
        SCORE_ROW
    } else {
        SCORE_ROW + 2
    };
    let fits = card.text_width() >= FIGURE_COLUMNS + CLOCK_COLUMNS && row < score.area.rows;
    fits.then(|| {
        Point::new(
            score.area.top + row,
            score.area.right() - card.margin() - CLOCK_COLUMNS,
        )
    })
}

/// The card's row under its figures.
pub fn split_row(score: ScoreCard) -> usize {
    SCORE_ROW + 3 + if score.is_large { LARGE_ROWS } else { 0 }
}

/// A card's fill, under widgets that each paint a part of it.
#[derive(PartialEq)]
pub struct EmptyCard(pub Rect);

impl Widget for EmptyCard {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        Card::new(self.0, layout.colour).paint(grid);
    }
}

/// A number on the card, after its label.
#[derive(PartialEq)]
pub struct Figure {
    kind: Kind,
    value: u64,
    /// What the last move added, where that is shown.
    gain: Option<NonZeroU64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Score,
    Best,
    Moves,
}

/// Where a figure goes.
struct Place {
    card: Card,
    row: usize,
    /// The column of its label, and the one after the last that it may use.
    start: usize,
    end: usize,
    /// The width that its number is padded to, so that those above each other line up.
    padding: usize,
}

impl Figure {
    pub fn score(view: &View) -> Self {
        let position = &view.scene.state.position;
        let gain = position.last.and_then(|last| NonZeroU64::new(last.gained));
        Self {
            kind: Kind::Score,
            value: position.score,
            gain,
        }
    }

    pub fn best(view: &View) -> Self {
        Self {
            kind: Kind::Best,
            value: view.best(),
            gain: None,
        }
    }

    pub fn moves(view: &View) -> Self {
        Self {
            kind: Kind::Moves,
            value: view.scene.state.position.moves.into(),
            gain: None,
        }
    }

    /// Under the large score, the other two share a row.
    fn place(&self, layout: &Layout) -> Option<Place> {
        let score = layout.cards.score?;
        let card = Card::new(score.area, layout.colour);
        let left = score.area.left + card.margin();
        let right = score.area.right();
        let (row, start, end) = match (self.kind, score.is_large) {
            (Kind::Score, _) => (SCORE_ROW, left, right),
            (Kind::Best, false) => (SCORE_ROW + 1, left, right),
            (Kind::Moves, false) => (SCORE_ROW + 2, left, right),
            (Kind::Best, true) => (SCORE_ROW + LARGE_ROWS + 2, left, left + FIGURE_COLUMNS),
            (Kind::Moves, true) => (SCORE_ROW + LARGE_ROWS + 2, left + FIGURE_COLUMNS, right),
        };
        let clock = clock_corner(layout).filter(|clock| clock.row == score.area.top + row);
        let end = clock.map_or(end, |clock| clock.column);
        let padding = if score.is_large { 0 } else { VALUE_COLUMNS };
        Some(Place {
            card,
            row,
            start,
            end,
            padding,
        })
    }

    /// Whether the value and the gain each keep to their own columns.
    fn is_short(&self) -> bool {
        self.value < 10_000_000 && self.gain.is_none_or(|gain| gain.get() < 100_000)
    }

    /// A narrow card has no room for the gain.
    fn gain_digits(&self, place: &Place) -> Option<Digits> {
        let gain = self
            .gain
            .filter(|_| place.start + FIGURE_COLUMNS + GAIN_COLUMNS <= place.end)?;
        Some(Digits::gain(gain.get()))
    }
}

impl Widget for Figure {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(place) = self.place(layout) else {
            return;
        };
        let ground = place.card.ground;
        let label = match self.kind {
            Kind::Score => "SCORE ",
            Kind::Best => "BEST  ",
            Kind::Moves => "MOVES ",
        };
        let mut pen = place.card.pen(grid, place.row).until(place.end);
        pen.seek(place.start)
            .style(ground.style(Tone::Dim))
            .text(label);
        pen.style(ground.style(Tone::Strong));
        pen.ascii(Digits::grouped(self.value).padded(place.padding));
        let gap = (place.start + FIGURE_COLUMNS).saturating_sub(pen.column());
        pen.repeat(' ', gap.max(GAP))
            .style(ground.style(Tone::Accent));
        if let Some(gain) = self.gain_digits(&place) {
            pen.ascii(gain.bytes());
        }
        // To the end of its place, so that it covers any longer figure with the card's colour.
        pen.repeat(' ', place.end.saturating_sub(pen.column()));
    }

    /// Figures change with nearly every move, so short ones skip the grids and send only the
    /// digits that differ.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        let place = self
            .place(layout)
            .filter(|_| self.is_short() && old.is_short());
        let Some(place) = place else {
            old.paint(&mut changes.old, layout);
            self.paint(&mut changes.new, layout);
            return;
        };
        let row = place.card.area.top + place.row;
        changes.replace_text(
            Point::new(row, place.start + LABEL_COLUMNS),
            place.card.ground.style(Tone::Strong),
            Digits::grouped(old.value).padded(place.padding),
            Digits::grouped(self.value).padded(place.padding),
        );
        if old.gain != self.gain {
            changes.replace_text(
                Point::new(row, place.start + FIGURE_COLUMNS),
                place.card.ground.style(Tone::Accent),
                old.gain_digits(&place).as_ref().map_or(b"", Digits::bytes),
                self.gain_digits(&place).as_ref().map_or(b"", Digits::bytes),
            );
        }
    }
}

/// The score again, in large digits, on a card that has room for them.
#[derive(PartialEq)]
pub struct LargeScore(u64);

impl LargeScore {
    pub fn of(view: &View) -> Self {
        Self(view.scene.state.position.score)
    }
}

impl Widget for LargeScore {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(score) = layout.cards.score.filter(|score| score.is_large) else {
            return;
        };
        let card = Card::new(score.area, layout.colour);
        let digits = Digits::between("", self.0, "");
        let fits = term::large_width(digits.bytes().len()) <= card.text_width();
        for row in 0..LARGE_ROWS {
            let mut pen = card.clear_row(grid, SCORE_ROW + 1 + row);
            pen.style(card.ground.style(Tone::Strong));
            for letter in term::large_text(digits.bytes(), row).filter(|_| fits) {
                pen.repeat(letter, 1);
            }
        }
    }
}
