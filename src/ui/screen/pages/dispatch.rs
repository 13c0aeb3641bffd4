//! Which function lays out which content.

use super::{Sheet, games, menu, players, standings, text, top};
use crate::model::Handle;
use crate::ui::screen::content::Content;
use crate::ui::screen::rich::Card;

/// Lays out a page for `card`, as `me` sees it.
pub fn sheet(content: &Content, card: Card, me: Handle, has_blocks: bool) -> Sheet {
    let width = card.text_width();
    match content {
        Content::Text(page) => text::document(page, width),
        Content::Settings(settings) => text::settings(settings, width),
        Content::Messages(messages) => text::messages(messages, width),
        Content::Games(list) => games::games(list, width),
        Content::Share(lines) => text::share(lines),
        Content::Standings(race) => standings::standings(race, me, width),
        Content::Top(page) => top::top(page, width),
        Content::Who(who) => players::who(who, me, width),
        Content::Whois(dossier) => players::whois(dossier, width),
        Content::Stats(dossier, games) => players::stats(dossier, games, width, has_blocks),
        Content::Menu(menu) => menu::menu(menu, width, Sheet::body(card).len()),
    }
}
