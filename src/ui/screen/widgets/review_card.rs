//! The card of a review: its accuracy, the risks of the current move, a chart
//! and the mistakes.

use std::ops::Range;

use super::Widget;
use super::card_lines::CardLines;
use crate::game::{Direction, Tile, Variant};
use crate::model::{Mistake, MistakeKind, RISK_MOVES, Review, Risk, Verdict};
use crate::term::{Grid, Style};
use crate::ui::digits::Digits;
use crate::ui::review_words;
use crate::ui::scene::ReviewScene;
use crate::ui::screen::chart::{self, Column};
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
        let accuracy =
            Row::of("ACCURACY ", Tone::Dim).and(review_words::accuracy(review), Tone::Strong);
        let worst_kind = MistakeKind::WORST_FIRST
            .into_iter()
            .find(|&kind| review.count(kind) > 0);
        let tone = worst_kind.map_or(Tone::Good, tone_of);
        let tally = review_words::tally(review);
        let tally = match worst_kind.map(|kind| (kind, review.mistakes.len() - review.count(kind)))
        {
            Some((kind, others @ 1..)) if accuracy.width() + tally.len() >= width => {
                Row::of(review_words::count_of(review, kind), tone)
                    .and(format!(", {others} more"), Tone::Dim)
            }
            _ => Row::of(tally, tone),
        };
        let fits = accuracy.width() + tally.width() < width;
        lines.add(
            if fits {
                accuracy.ending_in(tally, width)
            } else {
                accuracy
            },
            0,
        );
        if !review.is_whole() {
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
        let review = &*self.scene.review;
        let count = width.min(review.chart.len()).max(1);
        let column_of = |number: u32| {
            let moves = (review.length + 1 - review.from).max(1) as usize;
            let stretch = number.saturating_sub(review.from) as usize * review.chart.len() / moves;
            stretch * count / review.chart.len().max(1)
        };
        let mut columns = vec![
            Column {
                height: 0.0,
                style: palette::NEUTRAL
            };
            count
        ];
        for (stretch, risk) in review
            .chart
            .iter()
            .enumerate()
            .filter(|(_, risk)| **risk >= Risk::percent(1))
        {
            let column = &mut columns[stretch * count / review.chart.len()];
            column.height = column.height.max(risk.chance());
        }
        for (kind, style) in [
            (MistakeKind::Mistake, palette::WARNING),
            (MistakeKind::Blunder, palette::DANGER),
        ] {
            for mistake in review.mistakes.iter().filter(|it| it.kind == kind) {
                columns[column_of(mistake.number)].style = style;
            }
        }

        let cells = width / count;
        lines.add(Row::of("RISK THROUGH THE GAME", Tone::Dim), 3);
        for row in chart::rows(&columns, cells, rows, has_blocks) {
            lines.add(row, 2);
        }
        let shown = self
            .scene
            .verdict
            .map_or(review.length, |verdict| verdict.number);
        lines.add(
            Row::default()
                .gap(column_of(shown) * cells)
                .and("^", Tone::Accent),
            2,
        );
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
            let dispensability = if row.is_marked { 3 } else { 4 };
            lines.add(row, dispensability);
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
            add_risks(&mut lines, verdict, width);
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
        Some(mistake) if direction == mistake.best && mistake.kind == MistakeKind::Inaccuracy => {
            (" solver", Tone::Good)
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
    let detail = match mistake.kind {
        MistakeKind::Inaccuracy => format!("solver: {}", mistake.best.word()),
        _ => format!("{} to {}", mistake.best_risk(), mistake.played_risk()),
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
        MistakeKind::Inaccuracy => Tone::Name,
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
