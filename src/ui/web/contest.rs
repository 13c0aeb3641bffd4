//! A contest's page, which suits a display on a wall, and the page of one entrant's games.

use maud::html;

use super::page::{Location, Page};
use crate::model::{Contest, ContestStatus};
use crate::ui::document::html::body;
use crate::ui::reports::{ContestStandings, EntrantGames};
use crate::ui::{Digits, Report};

pub fn contest(report: &ContestStandings, location: &Location) -> Page {
    let root = &location.root;
    let document = report.public_document();
    let Contest {
        name, league, code, ..
    } = &report.contest;
    let description = match report.standings.first().filter(|first| first.played > 0) {
        Some(first) => format!(
            "{} is first, with a mean of {}.",
            first.handle,
            Digits::grouped(first.mean.round() as u64)
        ),
        None => "Play whenever you like before the deadline. The best mean wins.".into(),
    };
    let main = html! {
        h1 { (document.title) }
        .wall.stack data-live {
            (body(&document, root))
            .buttons {
                @if let Some(action) = report.play_action() {
                    // The script adds a private contest's code, which is after the `#` of this page's address.
                    a #enter.button.main href={ (root) "#contest=" (if report.status == ContestStatus::Open { "play" } else { "join" }) "," (name) } { (action.label) }
                }
                a.button href={ (root) (report.contest.path()) ".csv" } download { "Download the CSV" }
            }
            @if league.is_bots() && report.status != ContestStatus::Ended {
                p.soft { "A bot enters with " code { "/contest play " (name) @if code.is_some() { " CODE" } } "." }
            }
        }
    };
    Page {
        script: Some("contest.js"),
        ..Page::titled(document.title, description, location, main)
    }
}

pub fn entrant(report: &EntrantGames, location: &Location) -> Page {
    let root = &location.root;
    let document = report.document();
    let main = html! {
        h1 { (document.title) }
        (body(&document, root))
        .buttons { a.button href={ (root) "contest/" (report.contest) } { "The standings" } }
    };
    Page::titled(
        document.title,
        "Each game leads to its replay and its review.".into(),
        location,
        main,
    )
}
