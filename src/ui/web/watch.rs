//! Watching a game or a race, and who else there is to watch.

use maud::html;

use super::board::stage;
use super::page::{Location, Page};
use crate::name::Name;
use crate::ui::Report;
use crate::ui::document::html::body;
use crate::ui::reports::{HostedRaces, Who};

/// With no `name`, the page follows the best game in play.
pub fn watch(name: Option<Name>, who: &Who, races: &HostedRaces, location: &Location) -> Page {
    let title = name.map_or("Watch".into(), |name| format!("Watch {name}"));
    let description = format!("Games as they are played, with {} online.", who.online);
    let races = (!races.0.is_empty()).then(|| races.document());
    let main = html! {
        #play data-watch=[name] {
            (stage(html! { noscript { "Watching needs JavaScript." } }))
        }
        .stack data-live data-title="Who is here" {
            @for document in races.into_iter().chain([who.document()]) {
                h2 { (document.title) }
                (body(&document, &location.root))
            }
        }
    };
    Page {
        script: Some("watch.js"),
        class: "watching vacant",
        ..Page::titled(title, description, location, main)
    }
}
