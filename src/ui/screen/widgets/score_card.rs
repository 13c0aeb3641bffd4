//! The score card and the numbers on it.

use std::num::NonZeroU64;

use super::Widget;
use crate::term::{self, Changes, Grid, LARGE_ROWS, MAX_COLUMNS, Point, Rect};
use crate::ui::digits::Digits;
use crate::ui::screen::View;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Card, Tone};
use crate::ui::screen::side_layout::ScoreCard;

const SCORE_ROW: usize = 1;
const LABEL_COLUMNS: usize = "SCORE ".len();
const VALUE_COLUMNS: usize = "9,999,999".len();
/// The columns between a value and what follows it.
const GAP: usize = 2;
const FIGURE_COLUMNS: usize = LABEL_COLUMNS + VALUE_COLUMNS + GAP;
const GAIN_COLUMNS: usize = "+99,999".len();
pub const CLOCK_COLUMNS: usize = "9:59:59".len();

/// The position of the clock, if the card has room for it. It is to the right of the move count,
/// or of the score on a large card.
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

/// The row of the card that shows the latest split time, below the numbers.
pub fn split_row(score: ScoreCard) -> usize {
    SCORE_ROW + 3 + if score.is_large { LARGE_ROWS } else { 0 }
}

/// A card's background. Other widgets paint their parts of the card over it.
#[derive(PartialEq)]
pub struct EmptyCard(pub Rect);

impl Widget for EmptyCard {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        Card::new(self.0, layout.colour).paint(grid);
    }
}

/// A labelled number on the score card.
#[derive(PartialEq)]
pub struct Figure {
    kind: Kind,
    value: u64,
    /// The points that the last move gained. Only the score shows them.
    gain: Option<NonZeroU64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Score,
    Best,
    Moves,
}

/// A figure's position on the card.
struct Placement {
    card: Card,
    row: usize,
    /// The column of its label.
    start: usize,
    /// The first column that it may not use.
    end: usize,
    /// The width that its number is padded to, so that the numbers line up.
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

    /// On a large card, the best score and the move count share a row below the score.
    fn placement(&self, layout: &Layout) -> Option<Placement> {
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
        Some(Placement {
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

    fn digits(&self) -> Digits {
        match (self.kind, self.value) {
            // There is no best yet, or the game is someone else's.
            (Kind::Best, 0) => Digits::of("-"),
            _ => Digits::grouped(self.value),
        }
    }

    /// The text of the gain. It is empty if there is none, or the card is too narrow.
    fn gain_digits(&self, placement: &Placement) -> Digits {
        let fits = placement.start + FIGURE_COLUMNS + GAIN_COLUMNS <= placement.end;
        let gain = self.gain.filter(|_| fits);
        gain.map_or(Digits::of(""), |gain| Digits::gain(gain.get()))
    }
}

impl Widget for Figure {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(placement) = self.placement(layout) else {
            return;
        };
        let ground = placement.card.ground;
        let label = match self.kind {
            Kind::Score => "SCORE ",
            Kind::Best => "BEST  ",
            Kind::Moves => "MOVES ",
        };
        let mut pen = placement.card.pen(grid, placement.row).until(placement.end);
        pen.seek(placement.start)
            .style(ground.style(Tone::Dim))
            .text(label);
        pen.style(ground.style(Tone::Strong))
            .ascii(self.digits().padded(placement.padding));
        let gap = (placement.start + FIGURE_COLUMNS).saturating_sub(pen.column());
        pen.repeat(' ', gap.max(GAP))
            .style(ground.style(Tone::Accent));
        pen.ascii(self.gain_digits(&placement).bytes());
        // Fill the rest with the card's colour, to cover any longer figure that was there before.
        pen.repeat(' ', MAX_COLUMNS);
    }

    /// Figures change with nearly every move, so short ones send only the digits that differ.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        let Some(placement) = self
            .placement(layout)
            .filter(|_| self.is_short() && old.is_short())
        else {
            return self.paint_both(old, changes, layout);
        };
        let Placement {
            card,
            row,
            start,
            padding,
            ..
        } = placement;
        let row = card.area.top + row;
        changes.replace_text(
            Point::new(row, start + LABEL_COLUMNS),
            card.ground.style(Tone::Strong),
            old.digits().padded(padding),
            self.digits().padded(padding),
        );
        changes.replace_text(
            Point::new(row, start + FIGURE_COLUMNS),
            card.ground.style(Tone::Accent),
            old.gain_digits(&placement).bytes(),
            self.gain_digits(&placement).bytes(),
        );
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
                pen.text(letter.encode_utf8(&mut [0; 4]));
            }
        }
    }
}
