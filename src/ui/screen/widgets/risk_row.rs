//! The row above the board that stands in for a review's card.

use super::Widget;
use super::review_card::review_headline;
use crate::term::Grid;
use crate::ui::review_words;
use crate::ui::scene::ReviewScene;
use crate::ui::screen::View;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Backdrop, Row, Tone};

/// The accuracy and each move's risk, or if both do not fit, the risks by their letters.
#[derive(PartialEq)]
pub struct RiskRow<'v>(&'v ReviewScene);

impl<'v> RiskRow<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        view.review().map(Self)
    }
}

impl Widget for RiskRow<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let (Some(board), Some(verdict)) = (layout.board(), self.0.verdict) else {
            return;
        };
        let accuracy = review_headline(&self.0.review, Tone::Text);
        let mut row = accuracy
            .gap(2)
            .and("RISK ", Tone::Text)
            .and(review_words::risks(&verdict.risks), Tone::Text);
        if row.width() > layout.width() {
            row = Row::default();
            for (direction, risk) in verdict.risks.iter() {
                row = row
                    .and(direction.letter(), Tone::Strong)
                    .and(format!(" {risk} "), Tone::Text);
            }
            let labelled = Row::of("RISK ", Tone::Text).then(row.clone());
            if labelled.width() <= layout.width() {
                row = labelled;
            }
        }
        let left = board
            .corner
            .column
            .min(layout.width().saturating_sub(row.width()));
        row.paint(
            &mut grid.pen(board.corner.row - 1, left),
            Backdrop::bare(layout.colour),
        );
    }
}
