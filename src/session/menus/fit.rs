//! Fitting a list of items to the client: which of them it is offered, and how it picks one.

use crate::session::context::Context;
use crate::ui::{Audience, Menu, MenuItem, Picking};

/// The keys that items can get. The player's move keys are left out, since they
/// move the selection.
const KEYS: &str = "bcefghijklnopqrtuvxyz1234567890wasd?!@#$%&*+=";

pub fn fit(title: String, mut items: Vec<MenuItem>, context: &Context) -> Menu {
    let output = &context.output;
    let audience = if output.is_page() {
        Audience::Pages
    } else {
        Audience::Terminals
    };
    items.retain(|item| [Audience::Everyone, audience].contains(&item.audience));

    give_keys(&mut items, context.settings.keys.letters());
    let picking = if !output.is_for_a_terminal() {
        Picking::Commands
    } else if output.has_single_keys() {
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

fn give_keys(items: &mut [MenuItem], move_keys: &str) {
    let mut free: Vec<char> = KEYS.chars().filter(|&it| !move_keys.contains(it)).collect();
    // Preferred keys are assigned first, in the order of the menu.
    for item in items.iter_mut() {
        item.key = take_first(&mut free, item.key.into_iter());
    }
    // With no key left at all, the arrows still reach an item.
    for item in items.iter_mut().filter(|item| item.key.is_none()) {
        let label = item.action.label.to_lowercase();
        item.key = take_first(&mut free, label.chars().chain(KEYS.chars()));
    }
}

/// Takes the first of the `wanted` keys that is still `free`.
fn take_first(free: &mut Vec<char>, mut wanted: impl Iterator<Item = char>) -> Option<char> {
    let index = wanted.find_map(|key| free.iter().position(|&other| other == key))?;
    Some(free.remove(index))
}
