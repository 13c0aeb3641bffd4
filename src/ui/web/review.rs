//! The parts of a game's page that show its review.

use maud::{Markup, html};

use crate::game::{Direction, Recording};
use crate::model::{GameId, Mistake, MistakeKind, RISK_MOVES, Review, Risk, Verdict};
use crate::ui::board_html::{board, small_tile};
use crate::ui::review_words;

/// A long game of poor play has hundreds of mistakes, each shown with a board.
const MOST_MISTAKES: usize = 40;

/// The risk of each move. The page's script fills the same rows.
pub fn risks(verdict: Option<&Verdict>, has_review: bool) -> Markup {
    html! {
        table #risks hidden[!has_review] {
            caption { "Chance of being stuck within " (RISK_MOVES) " moves. The move played is marked." }
            @for direction in Direction::ALL {
                @let risk = verdict.map(|verdict| verdict.risks.of(direction));
                tr.own[verdict.is_some_and(|it| it.played == direction)] data-direction=(direction.letter()) {
                    th scope="row" { (direction.word()) }
                    td {
                        meter max="100" low="10" high="30" optimum="0" aria-label=(direction.word())
                            value=(risk.flatten().map_or(0, percent)) {}
                    }
                    td {
                        @match risk {
                            Some(Some(risk)) => (risk),
                            Some(None) => "no move",
                            None => {}
                        }
                    }
                }
            }
        }
    }
}

/// The risk that was taken through the game, with a line at move `number`.
pub fn chart(review: &Review, number: u32) -> Markup {
    let moves = review.length + 1 - review.from;
    let width = f64::from(moves) / review.chart.len() as f64;
    // Most games are lost by their last move, whose bar must not vanish under the line or the edge.
    let margin = f64::from(moves) / 50.0;
    let left = f64::from(review.from) - 0.5;
    let bar_width = width.max(margin / 2.0);
    let bars = review
        .chart
        .iter()
        .enumerate()
        .filter(|&(_, &risk)| risk > Risk::NONE);
    html! {
        h3 { "Risk through the game" }
        svg.chart role="img" aria-label="A chart of the risk taken" preserveAspectRatio="none"
            viewBox=(format!("{:.2} 0 {:.2} 100", left - margin, f64::from(moves) + 2.0 * margin)) {
            @for (index, &risk) in bars {
                @let x = left + (index as f64 + 0.5) * width - bar_width / 2.0;
                @let height = percent(risk).max(2);
                rect x=(format!("{x:.2}")) y=(100 - height) width=(format!("{bar_width:.2}")) height=(height) {}
            }
            line #cursor x1=(number) x2=(number) y1="0" y2="100" {}
        }
    }
}

pub fn mistakes(review: &Review, recording: &Recording, game: GameId, root: &str) -> Markup {
    let shown = &review.mistakes[review.mistakes.len().saturating_sub(MOST_MISTAKES)..];
    html! {
        h2 { "The review: " (review_words::tally(review)) }
        @if let Some(partial_note) = review_words::partial_note(review) { p.soft { (partial_note) } }
        @if shown.len() < review.mistakes.len() { p.soft { "These are the last " (shown.len()) "." } }
        ol.mistakes { @for found in shown { (mistake(found, recording, game, root)) } }
    }
}

pub fn move_link(number: u32, label: &str) -> Markup {
    html! { a href={ "?move=" (number) } rel="nofollow" data-move=(number) { (label) } }
}

fn mistake(mistake: &Mistake, recording: &Recording, game: GameId, root: &str) -> Markup {
    let number = mistake.number;
    let position = recording.at(number - 1);
    let next = position.supply.shown();
    html! {
        li class=(mistake.kind.word()) {
            (board(&position,  &format!("Before move {number}"), None))
            .stack {
                p { (review_words::mistake(mistake)) }
                @if mistake.kind != MistakeKind::Inaccuracy { p.soft { (review_words::risks(&mistake.risks)) } }
                @if !next.is_empty() {
                    p { "Next: " @for tile in next { (small_tile(position.variant, tile)) " " } }
                }
                .buttons {
                    a.button.small href={ "?move=" (number) } rel="nofollow" data-move=(number) { "Show" }
                    a.button.small href={ (root) "#retry=" (game.0) "," (number) } { "Try it again" }
                }
            }
        }
    }
}

fn percent(risk: Risk) -> u32 {
    (risk.chance() * 100.0).round() as u32
}
