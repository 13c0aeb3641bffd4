//! `/menu`, made from the table of commands.

use super::command::{Args, Commands, InMenu};
use super::{lookup, play, race};
use crate::session::answer::{Answer, Outcome};
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::{Menu, MenuItem, Picking, Reply};

/// The keys that items can get. The player's move keys are left out, since they
/// move the selection.
const KEYS: &str = "bcefghijklnopqrtuvxyz1234567890wasd?!@#$%&*+=";

pub fn menu(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let menu = match args.words()? {
        [None] => main_menu(args.commands, context),
        [Some(word)] if word.eq_ignore_ascii_case("games") => {
            build("Games and sizes", play::all_games(), context)
        }
        [Some(word)] if word.eq_ignore_ascii_case("tables") => {
            build("Tables", lookup::all_tables(), context)
        }
        [Some(word)] if word.eq_ignore_ascii_case("races") => {
            build("More races", race::other_races(), context)
        }
        _ => return Err(args.misuse()),
    };
    if !context.output.can_ask() {
        return Reply::report(menu).into();
    }
    let reply = Some(Reply::report(menu.clone()));
    Ok(Answer::Menu { menu, reply })
}

pub fn words(_: &Commands, _: &[&str]) -> Vec<&'static str> {
    vec!["games", "tables", "races"]
}

/// The main menu, with every item that the commands offer.
pub fn main_menu(commands: &Commands, context: &Context) -> Menu {
    let mut offers = Vec::new();
    for command in commands.all() {
        match command.menu {
            InMenu::Nothing => {}
            InMenu::Itself {
                section,
                key,
                label,
            } => {
                offers
                    .push(MenuItem::new(section, label, command.name(), command.summary).key(key));
            }
            InMenu::Offers(offer) => offers.extend(offer(context)),
        }
    }
    build("Menu", offers, context)
}

fn build(title: &'static str, mut offers: Vec<MenuItem>, context: &Context) -> Menu {
    offers.sort_by_key(|offer| offer.section);
    let moves = context.settings.keys.letters();
    let mut free: Vec<char> = KEYS.chars().filter(|&key| !moves.contains(key)).collect();
    // Preferred keys are assigned first, in the order of the menu.
    for offer in &mut offers {
        offer.key = take_first(&mut free, offer.key.into_iter());
    }
    // With no key left at all, the arrows still reach an item.
    for offer in offers.iter_mut().filter(|offer| offer.key.is_none()) {
        offer.key = take_first(
            &mut free,
            offer.label.to_lowercase().chars().chain(KEYS.chars()),
        );
    }
    let picking = if !context.output.can_ask() {
        Picking::Commands
    } else if context.output.has_single_keys() {
        Picking::Keys(0)
    } else {
        Picking::Numbers
    };
    Menu {
        title,
        items: offers.into(),
        picking,
    }
}

/// Takes the first of the `wanted` keys that is still `free`.
fn take_first(free: &mut Vec<char>, mut wanted: impl Iterator<Item = char>) -> Option<char> {
    let index = wanted.find_map(|key| free.iter().position(|&other| other == key))?;
    Some(free.remove(index))
}
