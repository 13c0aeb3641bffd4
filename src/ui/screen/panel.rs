//! Beside the board: a card with the score, and under it the ranks around the player.

use std::ops::Range;

use super::board::Face;
use super::layout::{Beside, Layout};
use super::paint::{Painter, Part};
use super::{Rank, Scene, View, palette};
use crate::game::{Tile, Variant};
use crate::model::{Handle, Mode};
use crate::term::{Changes, Grid, MAX_COLUMNS, Pen, Style};
use crate::ui::words::Digits;

/// Rows from the panel's top.
const OUTLOOK_ROW: usize = 5;
const CARD_ROWS: usize = 7;
const RANKS_ROW: usize = 8;
const RANK_LINES: usize = 8;
const PADDING: usize = 2;

pub fn parts(painter: &mut Painter) {
    painter.part(|_| Card);
    painter.part(|view| Figure {
        row: 1,
        value: view.state.position.score,
        gain: view.state.position.last.map_or(0, |last| last.gained),
    });
    painter.part(|view| Figure {
        row: 2,
        value: view.best,
        gain: 0,
    });
    painter.part(|view| Figure {
        row: 3,
        value: view.state.position.moves.into(),
        gain: 0,
    });
    painter.part(Outlook::of);
    painter.parts(RANK_LINES, rank_lines, |lines, index| {
        (RANKS_ROW + index, lines[index])
    });
    painter.part(|view| Footnote {
        watchers: view.watchers,
        playing: !matches!(view.scene, Scene::Replay { .. }),
    });
}

/// The panel's left column and width.
pub fn columns(layout: &Layout) -> (usize, usize) {
    if let Beside::Panel { left, width } = layout.beside {
        (left, width)
    } else {
        (layout.left, 0)
    }
}

/// A pen inside the panel's padding that keeps to the panel. In the card's rows it first lays the card's fill.
pub fn line<'g>(grid: &'g mut Grid, layout: &Layout, row: usize, on_card: bool) -> Pen<'g> {
    let (left, width) = columns(layout);
    let (row, end) = (
        layout.body.start + row,
        if row < layout.body.len() {
            left + width
        } else {
            0
        },
    );
    let style = if on_card {
        palette::or_mono(layout.colour, palette::TRAY)
    } else {
        Style::PLAIN
    };
    let mut pen = grid.pen(row, left).until(end);
    if on_card && layout.colour {
        pen.style(style).repeat(' ', width);
    }
    pen.style(style).seek(left + PADDING);
    pen
}

pub fn card(grid: &mut Grid, layout: &Layout, rows: usize) {
    for row in 0..rows {
        line(grid, layout, row, true);
    }
}

#[derive(PartialEq)]
struct Card;

impl Part for Card {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        card(grid, layout, CARD_ROWS);
        for (row, label) in (1..).zip(["SCORE", "BEST", "MOVES"]) {
            line(grid, layout, row, true).text(label);
        }
    }
}

/// A number on the card, after its label.
#[derive(PartialEq)]
struct Figure {
    row: usize,
    value: u64,
    gain: u64,
}

impl Figure {
    const LABEL_COLUMNS: usize = "SCORE ".len();
    const VALUE_COLUMNS: usize = "9,999,999".len();

    /// Whether the value and the gain each keep to their own columns, in the narrowest panel too.
    fn is_short(&self) -> bool {
        self.value < 10_000_000 && self.gain < 100_000
    }

    fn gain(&self) -> Option<Digits> {
        (self.gain > 0).then(|| Digits::between("+", self.gain, ""))
    }
}

impl Part for Figure {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let mut pen = line(grid, layout, self.row, false);
        pen.seek(pen.column() + Self::LABEL_COLUMNS)
            .style(palette::or_mono(layout.colour, palette::FIGURE));
        pen.ascii(Digits::grouped(self.value).padded(Self::VALUE_COLUMNS))
            .repeat(' ', 2);
        pen.style(palette::or_mono(layout.colour, palette::GAIN))
            .ascii(self.gain().as_ref().map_or(b"", Digits::bytes));
        // To the card's edge, so that it covers any longer figure with the card's colour.
        pen.repeat(' ', MAX_COLUMNS);
    }

    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        if !self.is_short() || !old.is_short() {
            old.paint(&mut changes.old, layout);
            return self.paint(&mut changes.new, layout);
        }
        let (row, left) = (
            layout.body.start + self.row,
            columns(layout).0 + PADDING + Self::LABEL_COLUMNS,
        );
        let [before, after] = [old, self].map(|figure| Digits::grouped(figure.value));
        let style = palette::or_mono(layout.colour, palette::FIGURE);
        changes.retype(
            (row, left),
            style,
            before.padded(Self::VALUE_COLUMNS),
            after.padded(Self::VALUE_COLUMNS),
        );
        if old.gain != self.gain {
            let gains = [old.gain(), self.gain()];
            let [before, after] = gains
                .each_ref()
                .map(|gain| gain.as_ref().map_or(&b""[..], Digits::bytes));
            changes.retype(
                (row, left + Self::VALUE_COLUMNS + 2),
                palette::or_mono(layout.colour, palette::GAIN),
                before,
                after,
            );
        }
    }
}

/// The card's last line: what lies ahead.
#[derive(PartialEq)]
enum Outlook {
    Banner(&'static str, Style),
    Next(Variant, Range<Tile>),
    /// A step for each tile up to the goal, lit as far as the player has come.
    Ladder(Variant, Tile),
}

impl Outlook {
    fn of(View { state, scene, .. }: &View) -> Self {
        let position = &state.position;
        match position.supply.shown() {
            _ if position.over && position.won => Self::Banner("GAME OVER: YOU WON", palette::GOLD),
            _ if position.over => Self::Banner("GAME OVER", palette::ALARM),
            _ if *scene == Scene::Won => Self::Banner("YOU WIN!", palette::GOLD),
            shown if shown.is_empty() => Self::Ladder(position.variant, position.board.top()),
            shown => Self::Next(position.variant, shown),
        }
    }
}

impl Part for Outlook {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let ((left, width), colour) = (columns(layout), layout.colour);
        let (room, mut pen) = (width - 2 * PADDING, line(grid, layout, OUTLOOK_ROW, true));
        match *self {
            Self::Banner(text, style) => {
                let banner = if colour {
                    format!("{text:^room$}")
                } else {
                    format!("{:*^room$}", format!(" {text} "))
                };
                pen.style(palette::or_mono(colour, style)).text(&banner);
            }
            Self::Next(variant, ref shown) => {
                pen.text("NEXT");
                let chip = if room >= 27 { 7 } else { 5 };
                for (index, tile) in shown.clone().enumerate() {
                    let corner = (
                        layout.body.start + OUTLOOK_ROW,
                        left + PADDING + 6 + index * (chip + 1).min((room - 6) / 3),
                    );
                    Face::of(variant, tile, false)
                        .block(corner, (chip.min((room - 6) / 3), 1), colour)
                        .stamp(grid);
                }
            }
            Self::Ladder(variant, top) => {
                let goal = variant.goal().max(top + 1).min(variant.about().largest);
                pen.text("GOAL  ");
                let label = variant.value(goal).to_string();
                let bar = room.saturating_sub(7 + label.len());
                let step = (bar / usize::from(variant.goal())).max(1);
                let steps = (bar / step).min(variant.goal().into()) as Tile;
                for tile in goal + 1 - steps..=goal {
                    match (colour, tile <= top) {
                        (true, true) => pen
                            .style(palette::tile(variant, tile, false))
                            .repeat(' ', step),
                        (true, false) => pen.style(palette::VACANT).repeat(' ', step),
                        (false, reached) => pen.repeat(if reached { '#' } else { '.' }, step),
                    };
                }
                pen.style(palette::or_mono(colour, palette::FIGURE))
                    .text(" ")
                    .text(&label);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum RankLine {
    Blank,
    Title(&'static str),
    Note(&'static str),
    /// With the width of the widest rank.
    Row(Rank, usize),
    ToPass(u64, Handle),
}

fn rank_lines(view: &View) -> [RankLine; RANK_LINES] {
    let mut lines = [RankLine::Blank; RANK_LINES];
    let Some(rows) = view.ranks.as_ref().map(|ranks| &*ranks.0) else {
        return lines;
    };
    let mut free = lines.iter_mut();
    let mut add = |line| free.next().into_iter().for_each(|slot| *slot = line);
    add(RankLine::Title(
        if matches!(view.state.mode, Mode::Daily(_)) {
            "DAILY BOARD"
        } else {
            "TODAY"
        },
    ));
    if rows.is_empty() {
        add(RankLine::Note("No scores yet."));
    }
    let digits = rows
        .last()
        .map_or(1, |row| row.rank.max(1).ilog10() as usize + 1);
    let (mut above, mut to_pass): (Option<Rank>, _) = (None, None);
    for mut row in rows.iter().copied() {
        if row.rank != above.map_or(1, |above| above.rank + 1) {
            add(RankLine::Note("..."));
        }
        if row.own {
            row.score = row.score.max(view.own_score);
            let score = if view.state.mode.has_table() {
                view.state.position.score
            } else {
                u64::MAX
            };
            to_pass = above
                .filter(|above| above.score >= score)
                .map(|above| (above.score - score + 1, above.handle));
        }
        add(RankLine::Row(row, digits));
        above = Some(row);
    }
    to_pass
        .into_iter()
        .for_each(|(gap, handle)| add(RankLine::ToPass(gap, handle)));
    lines
}

/// With its row in the panel.
impl Part for (usize, RankLine) {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        // The last row belongs to the footnote.
        if self.0 + 1 >= layout.body.len() {
            return;
        }
        let ((left, width), mut pen) = (columns(layout), line(grid, layout, self.0, false));
        match self.1 {
            RankLine::Blank => &mut pen,
            RankLine::Title(text) => pen.style(Style::BOLD).text(text),
            RankLine::Note(text) => pen.text(text),
            RankLine::ToPass(gap, handle) => pen
                .ascii(Digits::grouped(gap).bytes())
                .text(" to pass ")
                .print(handle),
            RankLine::Row(
                Rank {
                    rank,
                    handle,
                    score,
                    own,
                },
                digits,
            ) => {
                if own {
                    pen.style(Style::BOLD).seek(left).text("> ");
                }
                pen.ascii(Digits::between("", rank.into(), " ").padded(digits + 1))
                    .print(handle);
                let score = Digits::grouped(score);
                let score = score.padded(score.bytes().len() + 1);
                pen.seek((left + width).saturating_sub(PADDING + score.len()))
                    .ascii(score)
                    .repeat(' ', PADDING)
            }
        };
    }
}

#[derive(PartialEq)]
struct Footnote {
    watchers: u32,
    playing: bool,
}

impl Part for Footnote {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        if layout.body.len() > CARD_ROWS && self.playing && self.watchers > 0 {
            line(grid, layout, layout.body.len() - 1, false)
                .print(Digits::grouped(self.watchers.into()))
                .text(" watching");
        }
    }
}

/// The row above the board that stands in for the panel.
#[derive(PartialEq)]
pub struct ScoreRow {
    score: u64,
    gain: u64,
    moves: u32,
    next: (Variant, Range<Tile>),
    watchers: u32,
}

impl ScoreRow {
    pub fn of(view: &View) -> Option<Self> {
        let position = super::board::own(view)?;
        let (score, moves, gain) = (
            position.score,
            position.moves,
            position.last.map_or(0, |last| last.gained),
        );
        Some(Self {
            score,
            gain,
            moves,
            next: (position.variant, position.supply.shown()),
            watchers: view.watchers,
        })
    }
}

impl Part for ScoreRow {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Self {
            score,
            gain,
            moves,
            next: (variant, ref shown),
            watchers,
        } = *self;
        let end = if let Beside::Rival { left } = layout.beside {
            left - 1
        } else {
            layout.left + layout.width
        };
        let left = if layout.width > 60 {
            layout.board_left
        } else {
            layout.left
        };
        let roomy = end - left >= 38;
        let mut pen = grid.pen(1, left).until(end);
        pen.text("SCORE ")
            .style(Style::BOLD)
            .print(Digits::grouped(score))
            .style(Style::PLAIN);
        if gain > 0 && (roomy || shown.is_empty() && score < 100_000) {
            pen.text(" +").print(gain);
        }
        pen.text(if roomy { "  MOVES " } else { " MOVES " })
            .style(Style::BOLD)
            .print(moves)
            .style(Style::PLAIN);
        if shown.is_empty() {
            if watchers > 0 && pen.column() + 16 <= end {
                pen.text("  ").print(watchers).text(" watching");
            }
            return;
        }
        // Of several candidates there may be room for only the smallest.
        let room = end.saturating_sub(pen.column());
        let chips = if room >= 7 + 4 * shown.len() {
            shown.len()
        } else {
            1
        };
        pen.text(if room >= 7 + 4 * chips {
            "  NEXT "
        } else {
            " >"
        });
        let start = pen.column();
        if chips < shown.len() {
            pen.seek(start + 3).text("+");
        }
        for (index, tile) in shown.clone().take(chips).enumerate() {
            Face::of(variant, tile, false)
                .block((1, start + 4 * index), (3, 1), layout.colour)
                .stamp(grid);
        }
    }
}
