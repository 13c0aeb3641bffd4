//! Picking a game from the list of `/games`.

use super::answer::{Answer, Outcome};
use super::board;
use super::commands::COMMANDS;
use super::context::Context;
use super::turn::Turn;
use crate::game::Direction;
use crate::model::Mode;
use crate::term::Key;
use crate::ui::GamesPage;

/// A key moves the choice, turns the page, opens the chosen game or closes the list.
pub fn key(mut list: GamesPage, key: Key, context: &mut Context, turn: &mut Turn) -> Outcome {
    let chosen = list.picked.unwrap_or(0);
    let Some(game) = list.games.get(chosen) else {
        return Ok(Answer::Nothing);
    };
    let id = game.id.0;
    let name = list.player.name;
    let last = list.games.len() - 1;
    let letter = key.as_text().map(|letter| context.typist.latin(letter));
    let direction = letter.and_then(|letter| board::direction(context, letter));
    let mut run = |line: String| COMMANDS.run(context, &line, turn);

    list.picked = Some(match (key, letter, direction) {
        // Today's daily has no replay yet, but its player may review it.
        (Key::Enter, ..) if game.mode == Mode::Daily(list.today) => {
            return run(format!("review {id}"));
        }
        (Key::Enter, ..) => return run(format!("replay {id}")),
        (_, Some('v'), _) => return run(format!("review {id}")),
        (_, Some('x'), _) => return run(format!("race {id}")),
        (_, Some('p'), _) => return run(format!("share {id}")),
        (Key::PageUp, ..) | (.., Some(Direction::Left)) if list.page > 1 => {
            return run(format!("games {name} {}", list.page - 1));
        }
        (Key::PageDown, ..) | (.., Some(Direction::Right)) if list.page < list.pages => {
            return run(format!("games {name} {}", list.page + 1));
        }
        (Key::Escape, ..) | (_, Some('q'), _) => {
            if let Some(screen) = context.output.screen() {
                screen.clear_reply();
            }
            return Ok(Answer::Nothing);
        }
        (.., Some(Direction::Up)) => chosen.saturating_sub(1),
        (Key::Tab, ..) | (.., Some(Direction::Down)) => last.min(chosen + 1),
        (Key::Home, ..) => 0,
        (Key::End, ..) => last,
        _ => chosen,
    });
    Ok(Answer::Games(list))
}
