//! What is shown when the board does not fit.

use super::Widget;
use crate::game::Variant;
use crate::term::{self, Grid};
use crate::ui::screen::View;
use crate::ui::screen::layout::Layout;

/// A note, in the board's place, that the window is too small for it.
#[derive(PartialEq)]
pub struct TooSmall {
    variant: Variant,
}

impl TooSmall {
    pub fn of(view: &View) -> Self {
        Self {
            variant: view.scene.state.position.variant,
        }
    }
}

impl Widget for TooSmall {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let text = format!(
            "This window is too small for {}. Enlarge it, or try /play or /plain.",
            self.variant
        );
        for (row, text) in (1..layout.message.start).zip(term::wrap(&text, layout.width())) {
            grid.pen(row, 0).text(text);
        }
    }
}
