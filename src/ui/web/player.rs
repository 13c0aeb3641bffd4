//! A player's profile, with their games.

use maud::html;

use super::page::{Location, Page};
use crate::model::GameStats;
use crate::ui::document::html::body;
use crate::ui::reports::{Games, Stats};
use crate::ui::{Digits, Report, phrases};

pub fn player(stats: &Stats, games: &Games, location: &Location) -> Page {
    let root = &location.root;
    let player = &stats.player;
    let main = html! {
        h1 { (player.handle) }
        p.soft {
            @match &player.presence {
                Some(presence) => {
                    "Here now, " (phrases::occupation(presence)) ". "
                    a href={ (root) "watch/" (player.handle.name) } { "Watch" } "."
                }
                None => { "Last seen " (phrases::days_ago(player.seen_at, games.today)) "." }
            }
        }
        @if games.list.page == 1 { (body(&stats.document(), root)) }
        h2 { "Games" }
        (body(&games.document(), root))
    };
    Page::titled(
        player.handle.to_string(),
        summary(&stats.variants),
        location,
        main,
    )
}

fn summary(stats: &[GameStats]) -> String {
    match stats.iter().max_by_key(|stats| stats.played) {
        Some(most) => format!(
            "{} of {}, and a best of {}.",
            phrases::grouped_count(most.played, "game"),
            most.variant,
            Digits::grouped(most.best)
        ),
        None => "A player who has yet to finish a game.".into(),
    }
}
