//! The parts of a game's page that show its review.

use maud::{Markup, html};

use crate::game::{Direction, Recording};
use crate::model::{GameId, Mistake, RISK_MOVES, Review, Risk, Verdict};
use crate::ui::board_html::small_tile;
use crate::ui::document::{self, ChanceChart, MoveOutcome};
use crate::ui::review_words;

/// A long game of poor play has hundreds of mistakes, each shown with two boards.
const MOST_MISTAKES: usize = 40;

/// The risk of each move. The page's script fills the same rows.
pub fn risks(verdict: Option<&Verdict>) -> Markup {
    html! {
        table #risks  {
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

/// How the game ended, the chart with a line at move `number`, and the accuracy.
pub fn summary(review: &Review, recording: &Recording, number: u32) -> Markup {
    html! {
        #summary.stack data-of-review {
            @if let Some(ending) = review_words::ending(review, recording) { p { (ending) } }
            @if let Some(chart) = ChanceChart::of(review) { (document::html::chance_chart(&chart, Some(number))) }
            p { b { (review_words::summary(review)) } }
            @if let Some(limits) = review_words::limits(review) { p.soft { (limits) } }
        }
    }
}

/// The worst mistakes, worst first.
pub fn mistakes(review: &Review, game: GameId, root: &str) -> Markup {
    html! {
        #mistakes.stack data-of-review {
            @if !review.mistakes.is_empty() {
                h2 { "The mistakes, worst first" }
                @if review.mistakes.len() > MOST_MISTAKES { p.soft { "These are the worst " (MOST_MISTAKES) "." } }
                ol.mistakes {
                    @for found in review.worst_first().into_iter().take(MOST_MISTAKES) {
                        (mistake(found, &review.verdict_on(found), game, root))
                    }
                }
            }
        }
    }
}

pub fn move_link(number: u32, label: &str) -> Markup {
    html! { a href={ "?move=" (number) } rel="nofollow" data-move=(number) { (label) } }
}

fn mistake(mistake: &Mistake, verdict: &Verdict, game: GameId, root: &str) -> Markup {
    let Mistake {
        number, position, ..
    } = mistake;
    let next = position.supply.shown();
    html! {
        li.stack.worst[verdict.is_turning_point] {
            p { (review_words::verdict(verdict)) }
            (document::html::outcomes(&MoveOutcome::of_mistake(mistake)))
            .buttons {
                a.button.small href={ "?move=" (number) } rel="nofollow" data-move=(number) { "Show" }
                a.button.small href={ (root) "#retry=" (game.0) "," (number) } { "Try it again" }
                @if !next.is_empty() {
                    span { "Next tile: " @for tile in next { (small_tile(position.variant, tile)) " " } }
                }
            }
        }
    }
}

fn percent(risk: Risk) -> u32 {
    (risk.chance() * 100.0).round() as u32
}
