//! Watching a game or a race, and who else there is to watch.

use maud::{Markup, html};

use super::board::{live_board, live_scores};
use super::document::{Document, Location};
use crate::model::{HostedRace, MAX_HOSTED, Presence};
use crate::name::Name;
use crate::ui::{Digits, phrases};

/// Whom to watch, and who is here.
pub struct WatchPage {
    /// With none, the best game in play.
    pub name: Option<Name>,
    pub players: Vec<Presence>,
    pub online: usize,
    pub races: Vec<HostedRace>,
}

pub fn watch(page: &WatchPage, location: &Location) -> Document {
    let root = &location.root;
    let title = page
        .name
        .map_or("Watch".into(), |name| format!("Watch {name}"));
    let description = format!("Games as they are played, with {} online.", page.online);
    let main = html! {
        #play data-watch=[page.name] {
            (live_scores())
            (live_board())
            noscript { p { "Watching needs JavaScript." } }
        }
        .stack data-live data-title="Who is here" {
            @if !page.races.is_empty() { (races(&page.races, root)) }
            h2 { (Digits::grouped(page.online as u64)) " online" }
            @if !page.players.is_empty() { (players(&page.players, root)) }
        }
    };
    Document {
        styles: &["play.css"],
        script: Some("watch.js"),
        class: "watching",
        ..Document::titled(title, description, location, main)
    }
}

fn races(races: &[HostedRace], root: &str) -> Markup {
    html! {
        h2 { "Hosted races" }
        table.listed {
            thead { tr { th { "Host" } th { "Race" } th { "In it" } th { span.spoken { "Join" } } } }
            tbody {
                @for race in races {
                    tr {
                        td { a href={ (root) "watch/" (race.host.name) } { (race.host) } }
                        td { (phrases::course_words(race.course)) }
                        td { (race.members) "/" (MAX_HOSTED) }
                        td { a.button.small.main href={ (root) "#join=" (race.host.name) } { "Join" } }
                    }
                }
            }
        }
    }
}

fn players(players: &[Presence], root: &str) -> Markup {
    html! {
        table.listed {
            thead { tr { th { "Player" } th { "Doing" } th { "Score" } } }
            tbody {
                @for player in players {
                    tr data-name=(player.handle.name) {
                        td {
                            a href={ (root) "watch/" (player.handle.name) } { (player.handle) }
                            @if player.bot { " (bot)" }
                        }
                        td.soft { (phrases::occupation(player)) }
                        td { (Digits::grouped(player.score)) }
                    }
                }
            }
        }
    }
}
