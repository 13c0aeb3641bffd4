//! The card of a review: its accuracy, the current move, a chart and the mistakes.

use std::ops::Range;

use super::Widget;
use super::card_lines::CardLines;
use crate::game::{Direction, Tile, Variant};
use crate::model::Ending;
use crate::model::{Mistake, MistakeKind, RISK_MOVES, Review, Risk, Verdict};
use crate::term::{Grid, Style};
use crate::ui::digits::Digits;
use crate::ui::document::{ChanceChart, MoveOutcome};
use crate::ui::phrases;
use crate::ui::review_words;
use crate::ui::scene::ReviewScene;
use crate::ui::screen::chart;
use crate::ui::screen::document::outcomes::{outcome_beside_words, outcome_rows};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Card, Row, Tone};
use crate::ui::screen::{View, palette};

const DIRECTION_COLUMNS: usize = "right ".len();
const RISK_COLUMNS: usize = " 100%".len();
const REMARK_COLUMNS: usize = " played".len();
const LONGEST_BAR: usize = 30;
/// A card with fewer rows than this has a low chart.
const SHORTEST_WITH_TALL_CHART: usize = 24;
/// The list keeps at least this many rows, even if other parts must be left
/// out.
const SHORTEST_LIST: usize = 3;

/// The review card, which replaces all the cards at the board's right.
#[derive(PartialEq)]
pub struct ReviewCard<'v> {
    scene: &'v ReviewScene,
    variant: Variant,
    /// The tiles that the next one may be, in a game that shows it.
    candidates: Range<Tile>,
}

impl<'v> ReviewCard<'v> {
    pub fn of(view: &'v View) -> Option<Self> {
        let position = &view.scene.state.position;
        Some(Self {
            scene: view.review()?,
            variant: position.variant,
            candidates: position.supply.shown(),
        })
    }

    fn add_summary(&self, lines: &mut CardLines, width: usize) {
        let review = &*self.scene.review;
        let headline = review_headline(review, Tone::Dim);
        let mistakes = Row::of(
            phrases::count(review.mistakes.len() as u64, "mistake"),
            Tone::Text,
        );
        let fits = headline.width() + mistakes.width() < width;
        lines.add(
            if fits {
                headline.ending_in(mistakes, width)
            } else {
                headline
            },
            0,
        );
        if let Some(ending) = review.ending {
            let cause = match ending {
                Ending::Mistake(number) => Row::of(format!("move {number}"), Tone::Bad),
                Ending::Luck => Row::of("bad luck", Tone::Good),
            };
            lines.add(Row::of("LOST BY ", Tone::Dim).then(cause), 1);
        }
        if review.is_finished() && review.chances.is_empty() {
            lines.add(Row::of("Too large to simulate", Tone::Command), 1);
        }
        if review.is_finished() && !review.is_whole() {
            let from = Digits::grouped(review.from.into());
            lines.add(
                Row::of(format!("Only from move {from} on"), Tone::Command),
                0,
            );
        }
        if !self.candidates.is_empty() {
            let tiles = self
                .candidates
                .clone()
                .map(|tile| Row::tile(self.variant, tile, 5).gap(1));
            lines.add(tiles.fold(Row::of("NEXT     ", Tone::Dim), Row::then), 0);
        }
    }

    fn add_chart(&self, lines: &mut CardLines, width: usize, rows: usize, has_blocks: bool) {
        let Some(chart) = ChanceChart::of(&self.scene.review) else {
            return;
        };
        let cursor = self.scene.verdict.map(|verdict| verdict.number);
        lines.add(Row::of("CHANCE OF THE NEXT TILE", Tone::Dim), 3);
        for row in chart::chance_rows(&chart, width, rows, cursor, has_blocks) {
            lines.add(row, 2);
        }
    }

    /// Adds up to `count` mistakes around the current move.
    fn add_list(&self, lines: &mut CardLines, width: usize, count: usize) {
        let Review {
            mistakes, length, ..
        } = &*self.scene.review;
        let shown = self.scene.verdict.map_or(*length, |verdict| verdict.number);
        let nearest = mistakes.partition_point(|mistake| mistake.number < shown);
        let first = nearest
            .saturating_sub(count / 2)
            .min(mistakes.len().saturating_sub(count));
        for mistake in mistakes.iter().skip(first).take(count) {
            let mut row = list_row(mistake, length.to_string().len(), width);
            row.is_marked = mistake.number == shown;
            let drop_order = if row.is_marked { 3 } else { 4 };
            lines.add(row, drop_order);
        }
    }
}

impl Widget for ReviewCard<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(area) = layout.cards.review else {
            return;
        };
        let card = Card::new(area, layout.colour);
        let width = card.text_width();
        let room = area.rows.saturating_sub(2);
        let mut lines = CardLines::default();
        self.add_summary(&mut lines, width);
        if let Some(verdict) = &self.scene.verdict {
            lines.add(Row::default(), 5);
            match both_boards(verdict, width, room) {
                Some(rows) => rows.into_iter().for_each(|row| lines.add(row, 0)),
                None => add_risks(&mut lines, verdict, width),
            }
        }
        lines.add(Row::default(), 5);
        let chart_rows = if area.rows >= SHORTEST_WITH_TALL_CHART {
            4
        } else {
            2
        };
        self.add_chart(&mut lines, width, chart_rows, layout.blocks);
        let list_rows = room.saturating_sub(lines.count()).max(SHORTEST_LIST);
        self.add_list(&mut lines, width, list_rows);

        card.paint(grid);
        for (index, row) in lines.fitted(room).iter().enumerate() {
            card.write(grid, 1 + index, row);
        }
    }
}

/// The accuracy, or else how far the review has come.
pub fn review_headline(review: &Review, tone: Tone) -> Row {
    if review.is_finished() {
        return Row::of("ACCURACY ", tone).and(review_words::accuracy(review), Tone::Strong);
    }
    Row::of("REVIEWING ", tone).and(format!("{}%", review.percent), Tone::Strong)
}

/// The boards that a mistake and the better move lead to, if the card has room for them and a chart.
fn both_boards(verdict: &Verdict, width: usize, room: usize) -> Option<Vec<Row>> {
    const OTHER_ROWS: usize = 5;
    let outcomes = MoveOutcome::of_mistake(&verdict.mistake?);
    let stacked = outcomes
        .iter()
        .map(|outcome| outcome_beside_words(outcome, width));
    let stacked = stacked
        .collect::<Option<Vec<_>>>()
        .map(|boards| boards.join(&Row::default()));
    let fits = |rows: &Vec<Row>| {
        rows.len() + OTHER_ROWS <= room && rows.iter().all(|row| row.width() <= width)
    };
    [Some(outcome_rows(&outcomes, width)), stacked]
        .into_iter()
        .flatten()
        .filter(fits)
        .min_by_key(Vec::len)
}

fn add_risks(lines: &mut CardLines, verdict: &Verdict, width: usize) {
    let heading = format!("CHANCE OF BEING STUCK IN {RISK_MOVES} MOVES");
    let heading = if heading.len() <= width {
        heading
    } else {
        format!("STUCK IN {RISK_MOVES} MOVES")
    };
    lines.add(Row::of(heading, Tone::Dim), 1);
    let bar_columns = width
        .saturating_sub(DIRECTION_COLUMNS + RISK_COLUMNS + REMARK_COLUMNS)
        .min(LONGEST_BAR);
    for direction in Direction::ALL {
        lines.add(risk_row(verdict, direction, bar_columns), 0);
    }
}

fn risk_row(verdict: &Verdict, direction: Direction, bar_columns: usize) -> Row {
    let name = |tone| Row::of(direction.word(), tone).fitted(DIRECTION_COLUMNS);
    let Some(risk) = verdict.risks.of(direction) else {
        return name(Tone::Dim).and("no move", Tone::Dim);
    };
    let (remark, tone) = match verdict.mistake {
        Some(mistake) if direction == mistake.played => (" played", tone_of(mistake.kind)),
        Some(mistake) if direction == mistake.best && mistake.kind == MistakeKind::Slow => {
            (" best", Tone::Good)
        }
        Some(mistake) if direction == mistake.best => (" safest", Tone::Good),
        _ if direction == verdict.played => (" played", Tone::Text),
        _ => ("", Tone::Text),
    };
    let lit = (risk.chance() * bar_columns as f64).ceil() as usize;
    name(if remark.is_empty() {
        Tone::Text
    } else {
        Tone::Strong
    })
    .and("#".repeat(lit), Tone::Bar(bar_style(risk)))
    .and(
        ".".repeat(bar_columns.saturating_sub(lit)),
        Tone::Bar(palette::VACANT),
    )
    .then(Row::of(risk, Tone::Strong).right_aligned(RISK_COLUMNS))
    .and(remark, tone)
}

fn list_row(mistake: &Mistake, number_columns: usize, width: usize) -> Row {
    let row = Row::of(mistake.number, Tone::Text)
        .right_aligned(number_columns)
        .gap(1)
        .then(Row::of(mistake.played.word(), Tone::Text).fitted(DIRECTION_COLUMNS))
        .and(review_words::kind_name(mistake.kind), tone_of(mistake.kind));
    let detail = match mistake.clear_chances() {
        Some(chances) => format!("-{}", chances.cost()),
        None => format!("risk {}", mistake.played_risk()),
    };
    if row.width() + detail.len() >= width {
        return row;
    }
    row.ending_in(Row::of(detail, Tone::Dim), width)
}

fn tone_of(kind: MistakeKind) -> Tone {
    match kind {
        MistakeKind::Blunder => Tone::Bad,
        MistakeKind::Mistake => Tone::Command,
        MistakeKind::Slow => Tone::Name,
    }
}

fn bar_style(risk: Risk) -> Style {
    if risk >= Risk::percent(30) {
        palette::DANGER
    } else if risk >= Risk::percent(10) {
        palette::WARNING
    } else {
        palette::SAFE
    }
}
