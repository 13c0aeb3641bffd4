//! Picking from a menu at a terminal.

use crate::game::Direction;
use crate::session::answer::{Answer, Outcome};
use crate::session::board;
use crate::session::commands::settings;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::session::typing::Meaning;
use crate::term::Key;
use crate::ui::{Menu, Picking, Reply};

/// Handles a key: it picks an item, moves the selection or closes the menu.
pub fn key(mut menu: Menu, key: Key, context: &mut Context, turn: &mut Turn) -> Outcome {
    let chosen = match menu.picking {
        Picking::Keys(index) => index,
        Picking::Numbers | Picking::Commands => 0,
    };
    let letter = key
        .as_text()
        .map(|letter| context.typing.latin(letter).to_ascii_lowercase());
    if let Some(letter) = letter
        && let Some(index) = menu.items.iter().position(|item| item.key == Some(letter))
    {
        // `m` and this letter may be the start of a word, whose other letters
        // must not move.
        if !context.typing.has_paused() {
            context.typing.record_key(letter, Meaning::Shortcut);
        }
        return pick(menu, index, context, turn);
    }
    let count = menu.items.len();
    let mut sections = (0..count).filter(|&index| menu.starts_section(index));
    let next = match (
        key,
        letter.and_then(|letter| board::direction(context, letter)),
    ) {
        (Key::Enter | Key::Char(' '), _) => return pick(menu, chosen, context, turn),
        _ if key == Key::Escape || letter == Some('m') => return close(context),
        (_, Some(Direction::Up)) => (chosen + count - 1) % count,
        (Key::Tab, _) | (_, Some(Direction::Down)) => (chosen + 1) % count,
        (Key::PageUp, _) | (_, Some(Direction::Left)) => {
            sections.rfind(|&start| start < chosen).unwrap_or(0)
        }
        (Key::PageDown, _) | (_, Some(Direction::Right)) => {
            sections.find(|&start| start > chosen).unwrap_or(chosen)
        }
        (Key::Home, _) => 0,
        (Key::End, _) => count - 1,
        _ => chosen,
    };
    menu.picking = Picking::Keys(next);
    let reply = match context.output.screen() {
        Some(_) => Reply::report(menu.clone()),
        None => Reply::done(menu.items[next].words()),
    };
    Ok(Answer::Menu {
        menu,
        reply: Some(reply),
    })
}

/// Handles a line: a number picks an item, and anything else goes to the board.
pub fn line(menu: Menu, line: &str, context: &mut Context, turn: &mut Turn) -> Outcome {
    let count = menu.items.len();
    match line.trim().parse::<usize>() {
        Ok(number) if (1..=count).contains(&number) => pick(menu, number - 1, context, turn),
        Ok(_) => {
            context
                .output
                .aside(format!("The numbers go from 1 to {count}."), turn);
            Ok(Answer::Menu { menu, reply: None })
        }
        Err(_) => {
            let outcome = board::line(context, line, turn);
            // An empty line may only have scrolled the menu.
            let is_open = line.trim().is_empty() && context.output.has_document();
            if is_open {
                Ok(Answer::Menu { menu, reply: None })
            } else {
                outcome
            }
        }
    }
}

fn close(context: &mut Context) -> Outcome {
    match context.output.screen() {
        Some(screen) => {
            screen.clear_reply();
            Ok(Answer::Nothing)
        }
        None => Reply::done("The menu is closed.").into(),
    }
}

/// Runs an item. Changing a setting leaves the menu open, showing the new
/// value.
fn pick(menu: Menu, index: usize, context: &mut Context, turn: &mut Turn) -> Outcome {
    let item = &menu.items[index];
    context.output.clear_reply();
    let answer = board::run_by_key(context, item.action.command.to_string(), turn)?;
    let stays = item.value.is_some();
    let reply = match answer {
        Answer::Now(reply) if stays => reply,
        other => return Ok(other),
    };
    let mut renewed = settings::menu(context);
    if let Picking::Keys(_) = menu.picking {
        renewed.picking = Picking::Keys(index);
    }
    let reply = if context.output.screen().is_some() {
        Reply::report(renewed.clone())
    } else {
        reply
    };
    Ok(Answer::Menu {
        menu: renewed,
        reply: Some(reply),
    })
}
