//! The panel before and after a race.

use super::Widget;
use super::panel::Panel;
use super::race_words::{bot_mark, headline};
use crate::model::{Handle, RaceState, RaceStatus};
use crate::term::{Grid, Style};
use crate::ui::digits::Digits;
use crate::ui::phrases;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{Scene, View, palette};

// Rows from the panel's top.
const HEADLINE_ROW: usize = 1;
const DETAIL_ROW: usize = 3;
const CARD_ROWS: usize = 5;
const FIRST_RACER_ROW: usize = 6;

/// A card with the state of the race, and under it who has joined or how each of them did.
#[derive(PartialEq)]
pub struct RacePanel<'v> {
    race: &'v RaceState,
    seconds_left: Option<u32>,
    me: Handle,
    score: u64,
    moves: u32,
}

impl<'v> RacePanel<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        let Scene::Race { race, seconds_left } = &view.scene else {
            return None;
        };
        Some(Self {
            race,
            seconds_left: *seconds_left,
            me: view.me,
            score: view.state.position.score,
            moves: view.state.position.moves,
        })
    }

    fn is_over(&self) -> bool {
        self.race.status == RaceStatus::Over
    }

    fn paint_card(&self, grid: &mut Grid, panel: Panel, colour: bool) {
        let room = panel.text_width();
        panel.paint_card(grid, CARD_ROWS);

        let headline = headline(self.race, self.seconds_left, self.me);
        let style = if self.is_over() {
            palette::GOLD
        } else {
            palette::BADGE
        };
        panel
            .card_line(grid, HEADLINE_ROW)
            .style(palette::or_mono(colour, style))
            .print(format_args!("{headline:^room$}"));

        let detail = if self.is_over() {
            format!(
                "SCORE {}  MOVES {}",
                Digits::grouped(self.score),
                self.moves
            )
        } else {
            format!("The first to {} wins", self.race.goal)
        };
        panel
            .card_line(grid, DETAIL_ROW)
            .print(format_args!("{detail:^room$}"));
    }

    fn paint_racers(&self, grid: &mut Grid, panel: Panel) {
        let has_two_rows_each = FIRST_RACER_ROW + 2 * self.race.standings.len() <= panel.height;
        let mut row = FIRST_RACER_ROW;
        for standing in &self.race.standings {
            let mut pen = panel.line(grid, row);
            pen.style(Style::bold_if(standing.handle == self.me));
            if self.is_over() {
                let score = Digits::grouped(standing.score);
                pen.print(format_args!(
                    "{} {:17} {score:>6}",
                    standing.place, standing.handle
                ));
                let remarks = phrases::remarks(standing);
                if has_two_rows_each && !remarks.is_empty() {
                    row += 1;
                    pen = panel.line(grid, row);
                }
                pen.style(Style::PLAIN).text("  ").text(&remarks);
            } else {
                pen.print(standing.handle).text(bot_mark(standing));
            }
            row += 1;
        }
        for handle in &self.race.invited {
            panel.line(grid, row).print(handle).text(", invited");
            row += 1;
        }
    }
}

impl Widget for RacePanel<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(panel) = Panel::of(layout) else {
            return;
        };
        self.paint_card(grid, panel, layout.colour);
        self.paint_racers(grid, panel);
    }
}
