//! The row where lines are typed.

use super::Widget;
use crate::term::{self, Grid, Point, Style};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{Input, View};

const SIGN: &str = "> ";

/// The prompt sign, and the line that is being typed after it.
#[derive(PartialEq)]
pub struct Prompt<'v>(Option<&'v Input>);

/// As much of the line as fits around the cursor.
#[derive(Default)]
struct Visible<'v> {
    label: &'v str,
    before_cursor: &'v str,
    after_cursor: &'v str,
}

impl<'v> Prompt<'v> {
    pub fn of(view: &'v View) -> Self {
        Self(view.input.as_deref())
    }

    /// Where the next typed character goes.
    pub fn cursor(&self, layout: &Layout) -> Point {
        let visible = self.visible(layout);
        let column = SIGN.len() + visible.label.len() + term::width(visible.before_cursor);
        Point::new(layout.canvas.prompt_row, column.min(layout.width()))
    }

    /// A long line scrolls. Up to a quarter of the row is kept for what follows the cursor.
    fn visible(&self, layout: &Layout) -> Visible<'v> {
        let Some(input) = self.0 else {
            return Visible::default();
        };
        let room = layout.width().saturating_sub(SIGN.len() + 1);
        let before = &input.typed.before_cursor;
        let after = &input.typed.after_cursor;
        let kept = term::width(after).min(room / 4);
        let needs_room =
            input.label.len() + term::width(before) + kept > room && 2 * input.label.len() > room;
        let label = if needs_room { "" } else { input.label };
        let room = room.saturating_sub(label.len());
        let before_cursor = term::last_columns(before, room.saturating_sub(kept));
        let after_cursor = term::first_columns(after, room - term::width(before_cursor));
        Visible {
            label,
            before_cursor,
            after_cursor,
        }
    }
}

impl Widget for Prompt<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let visible = self.visible(layout);
        let mut pen = grid.pen(layout.canvas.prompt_row, 0);
        pen.text(SIGN).style(Style::BOLD).text(visible.label);
        pen.style(Style::PLAIN)
            .text(visible.before_cursor)
            .text(visible.after_cursor);
    }
}
