//! What a page can show.

use crate::model::{Dated, Dossier, GameStats, RaceState};
use crate::ui::{GamesPage, Menu, Page, Reply, SettingRow, TopPage, WhoPage, review_words, tables};

/// The facts of a reply that takes more than a sentence. They are laid out anew for each window.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(Page),
    Top(TopPage),
    Who(WhoPage),
    Whois(Dossier),
    Stats(Dossier, Vec<GameStats>),
    Settings(Vec<SettingRow>),
    Messages(Vec<Dated>),
    Menu(Menu),
    Games(GamesPage),
    Share(Vec<String>),
    Standings(RaceState),
}

impl Content {
    /// `None` for a reply that is no page.
    pub fn of(reply: &Reply) -> Option<Self> {
        Some(match reply {
            Reply::Page(page) => Self::Text(page.clone()),
            Reply::Keys(list) => Self::Text(tables::keys(list)),
            Reply::Top(page) => Self::Top((**page).clone()),
            Reply::Who(who) => Self::Who((**who).clone()),
            Reply::Whois(dossier) => Self::Whois((**dossier).clone()),
            Reply::Stats(dossier, games) => Self::Stats((**dossier).clone(), games.clone()),
            Reply::Settings(settings) => Self::Settings(settings.clone()),
            Reply::Messages(messages) => Self::Messages(messages.clone()),
            Reply::Menu(menu) => Self::Menu(menu.clone()),
            Reply::Games(list) => Self::Games((**list).clone()),
            Reply::Review(info) => Self::Text(review_words::page(info)),
            Reply::Share(share) => Self::Share(share.lines_with_url()),
            Reply::Standings(race) => Self::Standings((**race).clone()),
            _ => return None,
        })
    }
}
