//! A table of the leaderboard. Its address has the words of `/top`, as in `top?threes&week`.

use maud::{Markup, html};

use super::document::{Document, Location};
use crate::game::Variant;
use crate::model::{DailyDay, League, Listing, Merit, Period, Row, Table, Top, daily_number};
use crate::ui::{Digits, phrases};

pub fn top(top: &Top, location: &Location) -> Document {
    let mut title = phrases::table_title(top.table);
    let description = match top.first.first() {
        Some(leader) => format!(
            "{} leads with {}.",
            leader.handle,
            Digits::grouped(leader.merit.points())
        ),
        None => phrases::empty_table(top.table).into(),
    };
    if let Some(day) = top.daily_day() {
        title += &format!(", #{}", daily_number(day));
    }
    let main = html! {
        h1 { (title) }
        (choices(top.table, &location.root))
        .wall data-live {
            @if top.first.is_empty() { p { (description) } } @else { (rows(top, &location.root)) }
        }
    };
    Document {
        script: Some("live.js"),
        ..Document::titled(title, description, location, main)
    }
}

fn rows(top: &Top, root: &str) -> Markup {
    html! {
        table.ranked {
            thead { tr {
                th { "#" }
                th { "Player" }
                @if top.table.listing == Listing::Ratings {
                    th { "Rating" } th { "Races" }
                } @else {
                    th { "Score" } th { "Tile" } th.wide-only { "Moves" }
                }
            } }
            tbody { @for entry in &top.first { (row(entry, root)) } }
        }
    }
}

fn row(row: &Row, root: &str) -> Markup {
    html! {
        tr data-name=(row.handle.name) {
            td { (row.rank) }
            td { a href={ (root) "player/" (row.handle.name) } data-sheet { (row.handle) } }
            @match row.merit {
                Merit::Game { id, score, tile, moves } => {
                    td { a href={ (root) "game/" (id.0) } { (Digits::grouped(score)) } }
                    td { (tile) }
                    td.wide-only { (Digits::grouped(moves.into())) }
                }
                Merit::Rating { points, races, provisional } => {
                    td { (points) (phrases::provisional(provisional)) }
                    td { (races) }
                }
            }
        }
    }
}

/// Links to the tables that differ from `shown` in one thing.
fn choices(shown: Table, root: &str) -> Markup {
    let variant = shown.listing.variant();
    let period = match shown.listing {
        Listing::Scores(_, period) => period,
        _ => Period::All,
    };
    let link = |label: &str, table: Table, is_current: bool| {
        html! {
            a.button.small href={ (root) "top?" (query(table)) } data-sheet
                aria-current=[is_current.then_some("true")] { (label) }
        }
    };
    let listing = |label: &str, listing: Listing| {
        link(label, Table { listing, ..shown }, listing == shown.listing)
    };
    let is_rated = shown.listing == Listing::Ratings;
    let other_league = if shown.league.is_bots() {
        League::People
    } else {
        League::Bots
    };
    html! {
        nav.stack aria-label="Other tables" {
            .buttons {
                @for game in Variant::games() {
                    @let table = Table { listing: Listing::Scores(game, period), ..shown };
                    (link(&game.to_string(), table, game.name() == variant.name() && !is_rated))
                }
                (listing("Ratings", Listing::Ratings))
                (link("Bots", Table { league: other_league, ..shown }, shown.league.is_bots()))
            }
            @if !is_rated {
                .buttons {
                    (listing("All time", Listing::Scores(variant, Period::All)))
                    (listing("Week", Listing::Scores(variant, Period::Week)))
                    (listing("Today", Listing::Scores(variant, Period::Today)))
                    @if variant.check_has_daily().is_ok() {
                        (listing("Daily", Listing::Daily(variant, DailyDay::Today)))
                        (listing("Yesterday's", Listing::Daily(variant, DailyDay::Yesterday)))
                    }
                }
            }
            @if matches!(shown.listing, Listing::Scores(..)) && variant.about().sizes.len() > 1 {
                details open[!variant.has_usual_size()] {
                    summary { "Other sizes" }
                    .buttons {
                        @for sized in variant.about().sizes.clone().filter_map(|size| variant.sized(size)) {
                            (listing(&format!("{0}×{0}", sized.size()), Listing::Scores(sized, period)))
                        }
                    }
                }
            }
        }
    }
}

fn query(table: Table) -> String {
    let variant = table.listing.variant();
    let game = format!("{}&{}", variant.name(), variant.size());
    let listing = match table.listing {
        Listing::Scores(_, Period::All) => game,
        Listing::Scores(_, Period::Week) => game + "&week",
        Listing::Scores(_, Period::Today) => game + "&today",
        Listing::Daily(_, DailyDay::Today) => game + "&daily",
        Listing::Daily(_, DailyDay::Yesterday) => game + "&yesterday",
        Listing::Ratings => "ratings".into(),
    };
    if table.league.is_bots() {
        listing + "&bots"
    } else {
        listing
    }
}
