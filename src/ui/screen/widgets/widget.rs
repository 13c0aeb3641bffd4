//! The trait that every part of the screen implements.

use crate::term::{Changes, Grid};
use crate::ui::screen::layout::Layout;

/// One piece of the screen, as a value that holds all it needs to paint itself. In one layout, two
/// equal widgets paint the same cells, so one that has not changed is left out of the frame.
pub trait Widget: PartialEq {
    fn paint(&self, grid: &mut Grid, layout: &Layout);

    /// Records what changes when this widget replaces `old`. The tiles, and the numbers that change
    /// with nearly every move, override this for speed.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        self.paint_both(old, changes, layout);
    }

    /// Paints `old` and this widget, so that the grids can be compared cell by cell.
    fn paint_both(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        old.paint(&mut changes.old, layout);
        self.paint(&mut changes.new, layout);
    }
}

/// A widget that only some views have.
impl<W: Widget> Widget for Option<W> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        if let Some(widget) = self {
            widget.paint(grid, layout);
        }
    }
}
