//! The row where commands are typed.

use super::Widget;
use crate::term::{self, Grid, Point};
use crate::ui::screen::View;
use crate::ui::screen::layout::Layout;

const SIGN: &str = "> ";

/// The prompt sign and what has been typed after it.
#[derive(PartialEq)]
pub struct Prompt<'v> {
    typed: &'v str,
}

impl<'v> Prompt<'v> {
    pub fn of(view: &'v View) -> Self {
        Self {
            typed: &view.prompt,
        }
    }

    /// Where the next typed character goes.
    pub fn cursor(&self, layout: &Layout) -> Point {
        let column = layout.left + SIGN.len() + term::width(self.visible(layout));
        Point::new(layout.prompt_row, column)
    }

    /// The end of what was typed, with a column to spare for the cursor.
    fn visible(&self, layout: &Layout) -> &str {
        term::last_columns(self.typed, layout.width.saturating_sub(SIGN.len() + 1))
    }
}

impl Widget for Prompt<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        grid.pen(layout.prompt_row, layout.left)
            .text(SIGN)
            .text(self.visible(layout));
    }
}
