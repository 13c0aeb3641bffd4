//! The game clock and the latest split time, on the score card.

use super::Widget;
use super::score_card::{CLOCK_COLUMNS, clock_corner, split_row};
use crate::game::Variant;
use crate::model::ReachedSplit;
use crate::term::{Changes, Grid};
use crate::ui::digits::Digits;
use crate::ui::phrases;
use crate::ui::screen::View;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Backdrop, Card, Row, Tone};

/// A longer time does not fit, and is shown as this.
const MAX_SECONDS: u32 = 10 * 3600 - 1;

/// The seconds played. Only a move updates it, so an idle game sends nothing.
#[derive(PartialEq)]
pub struct Clock(Option<u32>);

impl Clock {
    pub fn of(view: &View) -> Self {
        Self(
            view.scene
                .state
                .timing
                .map(|timing| MAX_SECONDS.min(timing.played_ms / 1000)),
        )
    }
}

impl Widget for Clock {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        if let (Some(corner), Some(seconds)) = (clock_corner(layout), self.0) {
            grid.pen(corner.row, corner.column)
                .style(Backdrop::card(layout.colour).style(Tone::Strong))
                .ascii(Digits::clock(seconds.into()).padded(CLOCK_COLUMNS));
        }
    }

    /// Only the digits that differ are sent.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        let (Some(corner), Some(before), Some(after)) = (clock_corner(layout), old.0, self.0)
        else {
            return self.paint_both(old, changes, layout);
        };
        changes.replace_text(
            corner,
            Backdrop::card(layout.colour).style(Tone::Strong),
            Digits::clock(before.into()).padded(CLOCK_COLUMNS),
            Digits::clock(after.into()).padded(CLOCK_COLUMNS),
        );
    }
}

/// The time that it took to reach the top tile, compared with the player's best time.
#[derive(PartialEq)]
pub struct SplitLine {
    variant: Variant,
    passed: Option<ReachedSplit>,
}

impl SplitLine {
    pub fn of(view: &View) -> Self {
        Self {
            variant: view.scene.state.position.variant,
            passed: view.scene.state.timing.and_then(|timing| timing.latest),
        }
    }
}

impl Widget for SplitLine {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(score) = layout.cards.score else {
            return;
        };
        let card = Card::new(score.area, layout.colour);
        card.clear_row(grid, split_row(score));
        let Some(passed) = self.passed else {
            return;
        };
        let mut row = Row::of(phrases::split(self.variant, passed), Tone::Dim);
        if let Some((forms, is_good)) = phrases::against_best(passed)
            && let Some(comparison) = forms
                .iter()
                .find(|it| row.width() + 2 + it.len() <= card.text_width())
        {
            row = row.ending_in(
                Row::of(comparison, if is_good { Tone::Good } else { Tone::Bad }),
                card.text_width(),
            );
        }
        card.write(grid, split_row(score), &row);
    }
}
