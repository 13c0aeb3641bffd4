//! The row above the rival's board in a race.

use super::Widget;
use super::race_words::bot_mark;
use crate::model::Standing;
use crate::term::{Grid, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::View;
use crate::ui::screen::layout::{Beside, Layout, SCORE_ROW};

/// The rival's name and score, and whether they are out of the race.
#[derive(PartialEq)]
pub struct RivalScore<'v> {
    rival: &'v Standing,
}

impl<'v> RivalScore<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        let rival = view.rival_standing()?;
        Some(Self { rival })
    }
}

impl Widget for RivalScore<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Beside::Rival { left } = layout.beside else {
            return;
        };
        let rival = self.rival;
        let mut pen = grid.pen(SCORE_ROW, left);
        pen.print(rival.handle).text(bot_mark(rival)).text("  ");
        pen.style(Style::BOLD).print(Digits::grouped(rival.score));
        pen.style(Style::PLAIN);
        if rival.left {
            pen.text("  left");
        } else if rival.stuck {
            pen.text("  stuck");
        }
    }
}
