//! What only a race shows: the rival, the standings and the lobby.

use super::layout::{Beside, Layout};
use super::paint::Part;
use super::{Scene, View, palette, panel};
use crate::game::Position;
use crate::model::{Handle, RaceState, RaceStatus, Standing};
use crate::term::{Grid, Style};
use crate::ui::words::{self, Digits};

pub fn rival_board(view: &View) -> Option<&Position> {
    Some(&view.race()?.rival.as_ref()?.1)
}

fn bot_mark(standing: &Standing) -> &'static str {
    if standing.bot { " (bot)" } else { "" }
}

#[derive(PartialEq)]
pub struct RivalScore<'v>(&'v Standing);

impl<'v> RivalScore<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        Some(Self(&view.race()?.rival.as_ref()?.0))
    }
}

impl Part for RivalScore<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let (Beside::Rival { left }, rival) = (layout.beside, self.0) else {
            return;
        };
        let mut pen = grid.pen(1, left);
        pen.print(rival.handle)
            .text(bot_mark(rival))
            .text("  ")
            .style(Style::BOLD)
            .print(Digits::grouped(rival.score));
        pen.style(Style::PLAIN).text(if rival.left {
            "  left"
        } else if rival.stuck {
            "  stuck"
        } else {
            ""
        });
    }
}

/// Everyone's place and score under the boards, while the race runs.
#[derive(PartialEq)]
pub struct Strip<'v> {
    standings: &'v [Standing],
    me: Handle,
}

impl<'v> Strip<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        Some(Self {
            standings: &view.race()?.standings,
            me: view.me,
        })
    }
}

impl Part for Strip<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let across = self
            .standings
            .len()
            .div_ceil(layout.strip.len().max(1))
            .max(1);
        let width = ((layout.width + 3) / across).min(41);
        for (row, standings) in layout.strip.clone().zip(self.standings.chunks(across)) {
            for (index, it) in standings.iter().enumerate() {
                let (left, score) = (layout.left + index * width, Digits::grouped(it.score));
                let name: String = it
                    .handle
                    .to_string()
                    .chars()
                    .take(width.saturating_sub(score.bytes().len() + 6))
                    .collect();
                let mut pen = grid
                    .pen(row, left)
                    .until((left + width).min(layout.left + layout.width));
                pen.style(if it.handle == self.me {
                    Style::BOLD
                } else {
                    Style::PLAIN
                });
                pen.print(format_args!("{} {name} {score}", it.place));
            }
        }
    }
}

/// The panel before and after a race.
#[derive(PartialEq)]
pub struct Roll<'v> {
    race: &'v RaceState,
    seconds_left: Option<u32>,
    me: Handle,
    score: (u64, u32),
}

impl<'v> Roll<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        let Scene::Race { race, seconds_left } = &view.scene else {
            return None;
        };
        let score = (view.state.position.score, view.state.position.moves);
        Some(Self {
            race,
            seconds_left: *seconds_left,
            me: view.me,
            score,
        })
    }
}

impl Part for Roll<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let (race, (_, width)) = (self.race, panel::columns(layout));
        let over = race.status == RaceStatus::Over;
        let (headline, style) = (
            headline(race, self.seconds_left, self.me),
            if over { palette::GOLD } else { palette::BADGE },
        );
        panel::card(grid, layout, 5);
        let room = width - 4;
        panel::line(grid, layout, 1, true)
            .style(palette::or_mono(layout.colour, style))
            .print(format_args!("{headline:^room$}"));
        let detail = match over {
            true => format!(
                "SCORE {}  MOVES {}",
                Digits::grouped(self.score.0),
                self.score.1
            ),
            false => format!("The first to {} wins", race.goal),
        };
        panel::line(grid, layout, 3, true).print(format_args!("{detail:^room$}"));

        let mut rows = 6..;
        let spacious = 6 + 2 * race.standings.len() <= layout.body.len();
        for it in &race.standings {
            let mut pen = panel::line(grid, layout, rows.next().unwrap_or(0), false);
            pen.style(if it.handle == self.me {
                Style::BOLD
            } else {
                Style::PLAIN
            });
            if !over {
                pen.print(it.handle).text(bot_mark(it));
                continue;
            }
            pen.print(format_args!(
                "{} {:17} {:>6}",
                it.place,
                it.handle,
                Digits::grouped(it.score)
            ))
            .style(Style::PLAIN);
            let remarks = words::remarks(it);
            if spacious && !remarks.is_empty() {
                pen = panel::line(grid, layout, rows.next().unwrap_or(0), false);
            }
            pen.text("  ").text(&remarks);
        }
        for (handle, row) in race.invited.iter().zip(rows) {
            panel::line(grid, layout, row, false)
                .print(handle)
                .text(", invited");
        }
    }
}

/// The state of a race in a few words, for the panel or the title.
pub fn headline(race: &RaceState, seconds_left: Option<u32>, me: Handle) -> String {
    let place = race
        .standings
        .iter()
        .find(|it| it.handle == me)
        .map_or(0, |it| it.place);
    let racers = race.standings.len();
    match (race.status, seconds_left.unwrap_or(0)) {
        (RaceStatus::Gathering, 0) => "WAITING".into(),
        (RaceStatus::Gathering, seconds) => format!("LOBBY CLOSES IN {seconds}"),
        (RaceStatus::Countdown, seconds) => format!("GET READY: {seconds}"),
        (RaceStatus::Running, seconds) => {
            format!(
                "{}:{:02}  {place}/{racers}  to {}",
                seconds / 60,
                seconds % 60,
                race.goal
            )
        }
        (RaceStatus::Over, _) if place != 1 => format!("PLACE {place} OF {racers}"),
        (RaceStatus::Over, _) if race.standings.get(1).is_some_and(|it| it.place == 1) => {
            "A TIE".into()
        }
        (RaceStatus::Over, _) => "YOU WIN!".into(),
    }
}
