//! A player's profile, with their games.

use maud::{Markup, html};

use super::document::{Document, Location, figure};
use crate::model::{Dossier, GameStats};
use crate::ui::{Digits, GamesPage, phrases};

/// What is shown of a player.
pub struct PlayerPage {
    pub dossier: Dossier,
    pub stats: Vec<GameStats>,
    pub games: GamesPage,
}

pub fn player(page: &PlayerPage, location: &Location) -> Document {
    let PlayerPage {
        dossier,
        stats,
        games,
    } = page;
    let root = &location.root;
    let main = html! {
        h1 { (dossier.handle) }
        p.soft {
            @match &dossier.presence {
                Some(presence) => {
                    "Here now, " (phrases::occupation(presence)) ". "
                    a href={ (root) "watch/" (dossier.handle.name) } { "Watch" } ". "
                }
                None => { "Last seen " (phrases::days_ago(dossier.seen_at, games.today)) ". " }
            }
            @if dossier.streak > 0 { (phrases::streak(dossier.streak)) ". " }
            @for (league, rating) in &dossier.ratings { (phrases::rating(*league, rating)) ". " }
        }
        @if games.page == 1 {
            @for variant in stats { (totals(variant)) }
        }
        h2 { "Games" }
        @if games.games.is_empty() { p { "None has ended yet." } } @else { (list(games, root)) }
    };
    Document::titled(dossier.handle.to_string(), summary(stats), location, main)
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

fn totals(stats: &GameStats) -> Markup {
    html! {
        section.stack {
            h2 { (stats.variant) }
            dl.figures.many {
                (figure("Best", Digits::grouped(stats.best)))
                (figure("Mean", Digits::grouped(stats.mean())))
                (figure("Played", Digits::grouped(stats.played)))
                (figure("Won", Digits::grouped(stats.won)))
            }
            @if let Some(trend) = stats.trend() {
                (scores_chart(&stats.recent))
                p.soft { (phrases::trend(trend)) }
            }
        }
    }
}

fn scores_chart(scores: &[u64]) -> Markup {
    const LEAST_BARS: usize = 30;
    let highest = scores.iter().copied().max().unwrap_or(0).max(1);
    html! {
        svg.chart.scores role="img" aria-label="The latest scores, oldest first" preserveAspectRatio="none"
            viewBox={ "0 0 " (scores.len().max(LEAST_BARS)) " 105" } {
            @for (index, &score) in scores.iter().enumerate() {
                @let height = 100 * u128::from(score) / u128::from(highest);
                rect x={ (index) ".1" } y=(105 - height) width="0.8" height=(height) {}
            }
        }
    }
}

fn list(games: &GamesPage, root: &str) -> Markup {
    let turn_to = |label: &str, page: usize| {
        html! {
            a.button.small href={ (root) "player/" (games.player.name) "?page=" (page) } data-sheet { (label) }
        }
    };
    html! {
        table.listed {
            thead { tr {
                th { "Game" } th { "When" } th { "Score" } th { "Tile" }
                th.wide-only { "Moves" } th.wide-only { "Time" }
            } }
            tbody {
                @for game in games.games.iter() {
                    tr {
                        td { a href={ (root) "game/" (game.id.0) } { (phrases::game_kind(game.variant, game.mode)) } }
                        td.soft { (phrases::days_ago(game.started_at, games.today)) }
                        td { (Digits::grouped(game.score)) }
                        td { (game.tile) }
                        td.wide-only { (Digits::grouped(game.moves.into())) }
                        td.wide-only { (phrases::clock(game.played_ms)) }
                    }
                }
            }
        }
        .buttons {
            @if games.page > 1 { (turn_to("Newer", games.page - 1)) }
            @if games.page < games.pages { (turn_to("Older", games.page + 1)) }
        }
    }
}
