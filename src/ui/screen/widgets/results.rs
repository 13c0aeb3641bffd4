//! What the card on the board says.

use super::card_lines::CardLines;
use super::race_words::{self, headline, standing_row};
use crate::game::{EMPTY, Position};
use crate::model::{Handle, Mode, RaceStatus, SeriesState};
use crate::term::{self, LARGE_ROWS, Style};
use crate::ui::digits::Digits;
use crate::ui::phrases;
use crate::ui::screen::rich::{Row, Tone};
use crate::ui::screen::{RaceScene, Scene, View, palette};

/// Gathers the lines of a card of one width.
struct Lines {
    lines: CardLines,
    width: usize,
    has_large_digits: bool,
}

pub fn lines(view: &View, width: usize, has_large_digits: bool) -> CardLines {
    let mut lines = Lines {
        lines: CardLines::default(),
        width,
        has_large_digits,
    };
    match view.race() {
        Some(race) => lines.race(race, view.me),
        None => lines.game(view),
    }
    lines.lines
}

impl Lines {
    fn game(&mut self, view: &View) {
        let position = &view.state.position;
        match (position.over, position.won) {
            (false, _) => self.banner("YOU WIN!", palette::GOLD),
            (true, true) if view.scene == Scene::Playing => {
                self.banner("GAME OVER: YOU WON", palette::GOLD)
            }
            (true, _) => self.banner("GAME OVER", palette::ALARM),
        }
        self.gap();
        let score =
            Row::of(Digits::grouped(position.score), Tone::Strong).and(" points", Tone::Dim);
        if !self.large_number(position.score) {
            self.centred(score, 0);
        }
        let top = Row::tile(position.variant, position.board.top(), 7);
        let moves = Digits::grouped(position.moves.into());
        let noun = if position.moves == 1 { "move" } else { "moves" };
        self.centred(top.and(format!(" in {moves} {noun}"), Tone::Dim), 3);
        if let Some(rank) = rank(view) {
            self.centred(rank, 1);
        }
        if position.over {
            self.tally(position);
        }
        self.gap();
        self.next_steps(view);
    }

    /// In a game that scores its board, what each kind of tile is worth.
    fn tally(&mut self, position: &Position) {
        let variant = position.variant;
        let mut entries = Vec::new();
        for tile in (EMPTY + 1..=position.board.top()).rev() {
            let count = position
                .board
                .tiles()
                .iter()
                .filter(|&&it| it == tile)
                .count() as u64;
            let points = variant.rules().tile_score(tile).unwrap_or(0) * count;
            if points > 0 {
                let entry = Row::tile(variant, tile, 4).and(format!(" x{count}"), Tone::Dim);
                entries.push((entry, Row::of(Digits::grouped(points), Tone::Text)));
            }
        }
        if !entries.is_empty() {
            self.gap();
        }
        const GAP: usize = 2;
        let in_a_row = if position.score < 100_000 && self.width >= 30 {
            2
        } else {
            1
        };
        let width = ((self.width + GAP) / in_a_row - GAP).min(20);
        for pair in entries.chunks(in_a_row) {
            let mut row = Row::default();
            for (entry, points) in pair {
                row = row
                    .then(entry.clone().ending_in(points.clone(), width))
                    .gap(GAP);
            }
            self.centred(row.fitted(in_a_row * (width + GAP) - GAP), 4);
        }
    }

    fn next_steps(&mut self, view: &View) {
        let step = |key: &str, action: &str| Row::key(key).and(format!(" {action}"), Tone::Text);
        let command = |text: &str| Row::prose(text, Tone::Text);
        let steps = match (&view.scene, view.state.mode) {
            (Scene::Won, _) => [step("Enter", "plays on"), step("n", "new")],
            (Scene::Watching(_), _) => [command("/leave returns"), Row::default()],
            (Scene::Retry { .. }, _) => [step("n", "again"), step("v", "review")],
            (_, Mode::Daily(_)) => {
                if view.streak > 1 {
                    self.centred(
                        Row::of(format!("{} days in a row", view.streak), Tone::Good),
                        2,
                    );
                }
                let next = match view.minutes_to_daily {
                    Some(minutes) => {
                        format!("The next opens in {} h {} min", minutes / 60, minutes % 60)
                    }
                    None => "/daily opens today's".into(),
                };
                self.centred(Row::prose(&next, Tone::Dim), 2);
                self.centred(command("/share it, or /leave"), 1);
                [step("v", "review"), step("m", "menu")]
            }
            (_, Mode::Practice) => [step("n", "new game"), step("u", "undo")],
            _ => {
                self.centred(command(&format!("/replay {} shows it", view.state.id.0)), 2);
                [step("n", "new game"), step("v", "review")]
            }
        };
        let [first, second] = steps;
        let gap = if second.width() > 0 { 2 } else { 0 };
        self.centred(first.gap(gap).then(second), 0);
    }

    fn race(&mut self, race: &RaceScene, me: Handle) {
        let is_over = race.state.status == RaceStatus::Over;
        self.banner(
            &headline(race),
            if is_over {
                palette::GOLD
            } else {
                palette::BADGE
            },
        );
        self.gap();
        if let (RaceStatus::Countdown, Some(seconds)) = (race.state.status, race.seconds_left) {
            self.large_number(seconds.into());
        }
        if !is_over {
            self.centred(
                Row::of(
                    format!("The first to {} wins", race.state.course.goal),
                    Tone::Text,
                ),
                2,
            );
            self.gap();
        }
        if is_over {
            self.standings(race);
        } else {
            self.entrants(race);
        }
        for handle in &race.state.invited {
            self.add(Row::of(format!("{handle}, invited"), Tone::Dim), 1);
        }
        let own = race.state.standings.iter().find(|it| it.is_of(race.racer));
        if let Some(change) = own.and_then(|own| own.rating) {
            self.gap();
            let rating =
                Row::of("rating ", Tone::Dim).and(Digits::grouped(change.after), Tone::Strong);
            self.centred(
                rating.and(phrases::provisional(change.provisional), Tone::Dim),
                2,
            );
        }
        self.gap();
        match &race.state.series {
            Some(series) if race.state.status != RaceStatus::Countdown => {
                self.series_steps(race, series, me)
            }
            None if is_over && !race.is_watched => self.centred(
                Row::key("r")
                    .and(" rematch  ", Tone::Text)
                    .then(Row::key("v"))
                    .and(" review", Tone::Text),
                3,
            ),
            _ => self.centred(Row::prose("/leave returns", Tone::Text), 3),
        }
    }

    fn standings(&mut self, race: &RaceScene) {
        for standing in &race.state.standings {
            let is_own = standing.is_of(race.racer) && !race.state.is_sitting_out;
            let mut row = standing_row(standing, is_own, true, self.width);
            if let Some(points) = standing.points {
                let total = Row::of(points.total, Tone::Accent).right_aligned(4);
                row = standing_row(
                    standing,
                    is_own,
                    true,
                    self.width.saturating_sub(total.width()),
                )
                .then(total);
            }
            row.is_marked = is_own;
            self.add(row, if is_own { 0 } else { 1 });
        }
    }

    /// More than an open race holds stand two to a row.
    fn entrants(&mut self, race: &RaceScene) {
        let standings = &race.state.standings;
        let in_a_row = if standings.len() > 8 { 2 } else { 1 };
        for entrants in standings.chunks(in_a_row) {
            let width = self.width / in_a_row;
            let name = |it| {
                standing_row(it, it.is_of(race.racer), false, width)
                    .fitted(width.saturating_sub(1))
                    .gap(1)
            };
            let mut row = entrants.iter().map(name).fold(Row::default(), Row::then);
            let has_own = entrants.iter().any(|it| it.is_of(race.racer));
            row.is_marked = has_own && in_a_row == 1;
            self.add(row, if has_own { 0 } else { 1 });
        }
    }

    /// In a hosted race that waits for its host.
    fn series_steps(&mut self, race: &RaceScene, series: &SeriesState, me: Handle) {
        if series.rounds == 0 {
            self.centred(
                Row::prose(&format!("To enter: /join {}", series.host.name), Tone::Text),
                0,
            );
        } else if let Some(leader) = race_words::leader(&race.state.standings) {
            self.centred(Row::of(leader, Tone::Accent), 0);
        }
        let next = format!(" starts round {}", series.rounds + 1);
        let starter = if series.host == me {
            Row::key("g")
        } else {
            Row::of(series.host, Tone::Strong)
        };
        self.centred(starter.and(next, Tone::Text), 0);
    }

    fn banner(&mut self, text: &str, style: Style) {
        let width = self.width;
        self.add(Row::of(format!("{text:^width$}"), Tone::Chip(style)), 0);
    }

    /// Adds a number in large digits if it can, and says whether it has.
    fn large_number(&mut self, number: u64) -> bool {
        let digits = Digits::between("", number, "");
        if !self.has_large_digits || term::large_width(digits.bytes().len()) > self.width {
            return false;
        }
        for row in 0..LARGE_ROWS {
            let text: String = term::large_text(digits.bytes(), row).collect();
            self.centred(Row::of(text, Tone::Strong), 0);
        }
        self.gap();
        true
    }

    fn gap(&mut self) {
        self.add(Row::default(), 5);
    }

    fn centred(&mut self, row: Row, dispensability: u8) {
        self.add(row.centred(self.width), dispensability);
    }

    fn add(&mut self, row: Row, dispensability: u8) {
        self.lines.add(row, dispensability);
    }
}

/// Today's rank if this game has earned it, or else the better score that holds it.
fn rank(view: &View) -> Option<Row> {
    let score = view.state.position.score;
    if let Scene::Retry { .. } = view.scene {
        return Some(Row::of(
            format!("The game itself scored {}", Digits::grouped(view.best)),
            Tone::Dim,
        ));
    }
    if view.state.mode == Mode::Practice {
        return Some(Row::of("Practice, so not ranked", Tone::Dim));
    }
    let own = view.ranks.as_deref()?.iter().find(|row| row.own)?;
    if own.score > score {
        return Some(Row::of(
            format!("Today's best is {}", Digits::grouped(own.score)),
            Tone::Dim,
        ));
    }
    let rank = Row::of(
        format!("rank {} today", Digits::grouped(own.rank.into())),
        Tone::Accent,
    );
    Some(if score >= view.best && view.state.mode == Mode::Solo {
        rank.and(", a new best", Tone::Good)
    } else {
        rank
    })
}
