//! The panel's last row.

use super::Widget;
use super::card::Card;
use super::panel::Panel;
use crate::term::Grid;
use crate::ui::digits::Digits;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{Scene, View};

/// How many are watching the game, if any are and it is not a replay.
#[derive(PartialEq)]
pub struct WatcherCount {
    watchers: u32,
}

impl WatcherCount {
    pub fn of(view: &View) -> Option<Self> {
        if view.watchers == 0 || matches!(view.scene, Scene::Replay { .. }) {
            return None;
        }
        Some(Self {
            watchers: view.watchers,
        })
    }
}

impl Widget for WatcherCount {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        if let Some(panel) = Panel::of(layout)
            && panel.height > Card::ROWS
        {
            let mut pen = panel.line(grid, panel.height - 1);
            pen.print(Digits::grouped(self.watchers.into()))
                .text(" watching");
        }
    }
}
