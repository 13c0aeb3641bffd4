//! A table of the leaderboard. Its address has the words of `/top`, as in `top?threes&week`.

use maud::{Markup, html};

use super::page::{Location, Page};
use crate::game::Variant;
use crate::model::{DailyDay, League, Listing, Period, Table};
use crate::ui::document::html::body;
use crate::ui::reports::Leaders;
use crate::ui::{Digits, Report};

pub fn top(leaders: &Leaders, location: &Location) -> Page {
    let document = leaders.document();
    let description = match leaders.top.first.first() {
        Some(first) => format!(
            "{} leads with {}.",
            first.handle,
            Digits::grouped(first.merit.points())
        ),
        None => "Nobody is on this table yet.".into(),
    };
    let main = html! {
        h1 { (document.title) }
        (choices(leaders.top.table, &location.root))
        .wall data-live { (body(&document, &location.root)) }
    };
    Page {
        script: Some("live.js"),
        ..Page::titled(document.title, description, location, main)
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
            a.button.small href={ (root) "top?" (table.words().join("&")) } data-sheet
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
                details open[!variant.has_default_size()] {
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
