//! `/menu`, made from the table of commands.

use super::command::{Args, Commands, InMenu, Offer};
use super::{lookup, play};
use crate::session::answer::{Answer, Outcome};
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::{Menu, MenuItem, Picking, Reply};

/// Keys that an item may be given. `w a s d` move the choice, and `m` closes the menu.
const FREE_KEYS: &str = "bcefghijklnopqrtuvxyz1234567890";

pub fn menu(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let menu = match args.words()? {
        [None] => main_menu(args.commands, context),
        [Some(word)] if word.eq_ignore_ascii_case("games") => {
            build("Games and sizes", play::all_games(), context)
        }
        [Some(word)] if word.eq_ignore_ascii_case("tables") => {
            build("Tables", lookup::all_tables(), context)
        }
        _ => return Err(args.misuse()),
    };
    if !context.can_ask() {
        return Reply::Menu(menu).into();
    }
    let reply = Some(Reply::Menu(menu.clone()));
    Ok(Answer::Menu { menu, reply })
}

pub fn words(_: &Commands, _: &[&str]) -> Vec<&'static str> {
    vec!["games", "tables"]
}

/// All that the commands offer.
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
                offers.push(Offer::new(section, label, command.name(), command.summary).key(key));
            }
            InMenu::Offers(offer) => offers.extend(offer(context)),
        }
    }
    build("Menu", offers, context)
}

fn build(title: &'static str, mut offers: Vec<Offer>, context: &Context) -> Menu {
    offers.sort_by_key(|offer| offer.section);
    let mut taken: Vec<char> = offers.iter().filter_map(|offer| offer.key).collect();
    let mut items = Vec::new();
    for Offer {
        section,
        key,
        label,
        value,
        command,
        summary,
    } in offers
    {
        let key = key.unwrap_or_else(|| free_key(&label, &taken));
        taken.push(key);
        items.push(MenuItem {
            section,
            key,
            label,
            value,
            command,
            summary,
        });
    }
    let picking = if !context.can_ask() {
        Picking::Commands
    } else if context.output.has_single_keys() {
        Picking::Keys(0)
    } else {
        Picking::Numbers
    };
    Menu {
        title,
        items: items.into(),
        picking,
    }
}

/// A letter of the label if one is free. With no key left at all, the arrows still reach the item.
fn free_key(label: &str, taken: &[char]) -> char {
    let own = label.chars().map(|letter| letter.to_ascii_lowercase());
    let mut keys = own.chain(FREE_KEYS.chars());
    keys.find(|key| FREE_KEYS.contains(*key) && !taken.contains(key))
        .unwrap_or('-')
}
