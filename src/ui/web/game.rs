//! A finished game: its replay, and its review. Each step is a link, so it needs no script.

use maud::{Markup, html};

use super::page::{Location, Page, figure};
use super::review;
use crate::game::{Position, Recording};
use crate::model::{Address, GameId, Handle, Mode, PlayerId, Review, Timeline};
use crate::ui::board_html::{board, next_tile};
use crate::ui::{Digits, phrases, review_words};

/// In moves a second.
const SPEEDS: [u8; 6] = [2, 4, 6, 10, 20, 50];
const USUAL_SPEED: u8 = 6;

/// What is shown of a game.
pub struct GamePage<'a> {
    pub id: GameId,
    pub player_id: PlayerId,
    pub player: Handle,
    pub mode: Mode,
    pub recording: &'a Recording,
    pub timeline: &'a Timeline,
    /// As far as it has come.
    pub review: &'a Review,
    /// The board is shown before this move. The default is the turning point, or
    /// else the end.
    pub wanted_move: Option<u32>,
}

pub fn game(page: &GamePage, location: &Location) -> Page {
    let root = &location.root;
    let end = page.recording.game().position();
    let kind = phrases::game_kind(end.variant, page.mode);
    let title = format!(
        "{} scored {} in {kind}",
        page.player,
        Digits::grouped(end.score)
    );
    let mut description = format!(
        "Top tile {}, in {}.",
        end.top_value(),
        phrases::grouped_count(end.moves.into(), "move")
    );
    let review = page.review;
    if review.is_finished() {
        description += &format!(" {}", review_words::summary(review));
    }
    let turning_point = review.turning_point().filter(|_| review.is_finished());
    let number = page.wanted_move.or(turning_point.map(|it| it.number));
    let position = page
        .recording
        .at(number.map_or(end.turn, |number| number.saturating_sub(1)));
    let main = html! {
        h1 {
            a href={ (root) (Address::path_of_player(page.player_id, page.player.name)) } { (page.player) }
            " scored " (Digits::grouped(end.score)) " in " (kind)
        }
        #replay data-id=(page.id.0) data-game=(end.variant.name()) data-at=(position.turn) {
            .stack {
                (board(&position, "The board", Some("board")))
                (controls(position.turn, end.turn))
            }
            .stack { (beside_board(page, &position, root)) }
        }
        (review::mistakes(review, page.id, root))
        (splits(page.timeline))
    };
    Page {
        script: Some("replay.js"),
        ..Page::titled(title, description, location, main)
    }
}

/// The replay controls, when `made` of the game's `length` moves have been
/// played.
fn controls(made: u32, length: u32) -> Markup {
    let step = |name: &str, label: &str, sign: &str, made: u32| {
        html! { a.button href={ "?move=" (made + 1) } rel="nofollow" data-step=(name) aria-label=(label) { (sign) } }
    };
    html! {
        input #slider type="range" min="0" max=(length) value=(made) aria-label="Moves made" data-needs-script hidden;
        .buttons.steps {
            (step("start", "The start", "«", 0))
            (step("a", "One move back", "‹", made.saturating_sub(1)))
            button #run.main data-needs-script hidden { "Play" }
            (step("d", "One move on", "›", length.min(made + 1)))
            (step("end", "The end", "»", length))
            select #speed aria-label="Moves a second" data-needs-script hidden {
                @for speed in SPEEDS { option value=(speed) selected[speed == USUAL_SPEED] { (speed) "/s" } }
            }
        }
    }
}

fn beside_board(page: &GamePage, position: &Position, root: &str) -> Markup {
    let length = page.recording.length();
    let number = length.min(position.turn + 1);
    let played = page.recording.direction_of(position.turn + 1);
    let review = page.review;
    let verdict = played.and_then(|played| review.verdict(position, played));
    html! {
        .beside {
            h2 #place {
                @if played.is_some() {
                    "Move " (Digits::grouped(number.into())) " of " (Digits::grouped(length.into()))
                } @else {
                    "The end"
                }
            }
            dl.figures { (next_tile(Some(position))) }
        }
        p #verdict role="status" { @if let Some(verdict) = &verdict { (review_words::verdict(verdict)) } }
        .buttons {
            #review-button data-of-review {
                @if !review.is_finished() {
                    form #unfinished method="post" { button.main { "Finish the review" } }
                } @else if let Some(next) = review.mistake_after(number) {
                    a.button.main href={ "?move=" (next) } rel="nofollow" data-step="s" { "Next mistake" }
                }
            }
            a #retry.button href={ (root) "#retry=" (page.id.0) "," (number) } { "Try from here" }
            a.button href={ (root) "#race=" (page.id.0) } { "Race it" }
            a.button href={ (root) "#share=" (page.id.0) } { "Share the result" }
            button #share data-needs-script hidden { "Share this move" }
        }
        #shared.stack {}
        (review::summary(review, page.recording, number))
        (review::risks(verdict.as_ref()))
        dl.figures.many {
            div { dt { "Score" } dd #score { (Digits::grouped(position.score)) } }
            (figure("Time", phrases::clock(page.timeline.played_ms.into())))
        }
    }
}

fn splits(timeline: &Timeline) -> Markup {
    html! {
        @if !timeline.splits.is_empty() {
            h2 { "Splits" }
            table.listed {
                thead { tr { th { "Tile" } th { "Move" } th { "Time" } } }
                tbody {
                    @for split in timeline.splits.iter().rev() {
                        tr {
                            td { (split.tile) }
                            td { (review::move_link(split.moves, &Digits::grouped(split.moves.into()).to_string())) }
                            td { @if let Some(ms) = split.ms { (phrases::clock(ms.into())) } }
                        }
                    }
                }
            }
        }
    }
}
