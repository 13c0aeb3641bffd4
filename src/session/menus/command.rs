//! `/menu`: finding a menu by its word.

use super::fit::fit;
use super::{account, main, play, races, tables};
use crate::session::answer::{Answer, Outcome};
use crate::session::commands::{Args, Commands, settings};
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::{MenuItem, Picking, Reply};

type Items = fn(&Context) -> Vec<MenuItem>;

/// The menus that the main one leads to: the word after `/menu`, the title and the items.
const SUBMENUS: [(&str, &str, Items); 5] = [
    ("games", "Games and sizes", play::all_games),
    ("races", "Race", races::items),
    ("tables", "Tables", tables::items),
    ("account", "Account", account::items),
    ("settings", "Settings", settings::menu_items),
];

pub fn command(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (title, mut items) = match args.words()? {
        [None, _, _] => ("Menu".into(), main::items(context, turn.now)?),
        // A web page sends this for a tap on the board.
        [Some("cell"), Some(row), Some(column)] => (
            format!("Row {row}, column {column}"),
            play::edits_of_cell(context, row, column)?,
        ),
        [Some(word), None, _] => {
            let mut submenus = SUBMENUS.iter();
            let found = submenus.find(|(own, ..)| own.eq_ignore_ascii_case(word));
            let &(_, title, items) = found.ok_or_else(|| args.misuse())?;
            (title.into(), items(context))
        }
        _ => return Err(args.misuse()),
    };
    if context.output.is_for_a_terminal() {
        for item in &mut items {
            use_command_summary(item, args.commands);
        }
    }
    let menu = fit(title, items, context);
    if menu.picking == Picking::Commands {
        return Reply::report(menu).into();
    }
    let reply = Some(Reply::report(menu.clone()));
    Ok(Answer::Menu { menu, reply })
}

/// A terminal explains only the item that is picked, so it has room for its command's summary.
fn use_command_summary(item: &mut MenuItem, commands: &Commands) {
    let name = item.action.command.split(' ').next().unwrap_or_default();
    if let Some(command) = commands
        .named(name)
        .filter(|_| item.summary.is_empty() && name != "menu")
    {
        item.summary = command.summary.into();
    }
}
