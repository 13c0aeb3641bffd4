//! A table of the leaderboard. Its address has the words of `/top`, as in `top?threes&week`.

use maud::{Markup, html};

use super::page::{Location, Page};
use crate::game::Variant;
use crate::model::{DailyDay, League, Period, Table, TableKind};
use crate::ui::document::html::body;
use crate::ui::reports::Leaders;
use crate::ui::{Digits, Report};

pub fn top(leaders: &Leaders, location: &Location) -> Page {
    let document = leaders.document();
    let description = match leaders.top.first.first() {
        Some(first) => format!(
            "{} leads with {}.",
            first.handle,
            Digits::grouped(first.result.points())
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
    let variant = shown.kind.variant();
    let period = match shown.kind {
        TableKind::Scores(_, period) => period,
        _ => Period::All,
    };
    let link = |label: &str, table: Table, is_current: bool| {
        html! {
            a.button.small href={ (root) (table.path()) } data-sheet
                aria-current=[is_current.then_some("true")] { (label) }
        }
    };
    let kind_link =
        |label: &str, kind: TableKind| link(label, Table { kind, ..shown }, kind == shown.kind);
    let is_rated = shown.kind == TableKind::Ratings;
    let other_league = if shown.league.is_bots() {
        League::People
    } else {
        League::Bots
    };
    html! {
        nav.stack aria-label="Other tables" {
            .choices {
                @for game in Variant::games() {
                    @let table = Table { kind: TableKind::Scores(game, period), ..shown };
                    (link(&game.to_string(), table, game.name() == variant.name() && !is_rated))
                }
                (kind_link("Ratings", TableKind::Ratings))
                (link("Bots", Table { league: other_league, ..shown }, shown.league.is_bots()))
            }
            @if !is_rated {
                .choices {
                    (kind_link("All time", TableKind::Scores(variant, Period::All)))
                    (kind_link("Week", TableKind::Scores(variant, Period::Week)))
                    (kind_link("Today", TableKind::Scores(variant, Period::Today)))
                    @if variant.check_has_daily().is_ok() {
                        (kind_link("Daily", TableKind::Daily(variant, DailyDay::Today)))
                        (kind_link("Yesterday", TableKind::Daily(variant, DailyDay::Yesterday)))
                    }
                }
            }
            @if matches!(shown.kind, TableKind::Scores(..)) && variant.about().sizes.len() > 1 {
                details.sizes open[!variant.has_default_size()] {
                    summary { "Other sizes" }
                    .buttons {
                        @for sized in variant.sizes() {
                            (kind_link(&format!("{0}×{0}", sized.size()), TableKind::Scores(sized, period)))
                        }
                    }
                }
            }
        }
    }
}
