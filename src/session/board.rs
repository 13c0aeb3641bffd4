//! What a key or a line means while the board has the keys.

use super::answer::{Answer, Outcome};
use super::commands::COMMANDS;
use super::context::Context;
use super::scene::Scene;
use super::turn::Turn;
use super::{ask, moves};
use crate::game::Direction;
use crate::model::{KeySet, Mode};
use crate::term::Key;

/// Up, left, down, right.
const VI_KEYS: &str = "khjl";

/// A single key: a move, Enter, or a command's shortcut. The player's own move keys win over the
/// shortcuts.
pub fn key(context: &mut Context, key: Key, turn: &mut Turn) -> Outcome {
    if context.stop_autoplay() {
        return Ok(Answer::Nothing);
    }
    let letter = match key {
        Key::Enter | Key::Char(' ') => return enter(context, turn),
        Key::Char(letter) => letter,
        _ => return Ok(Answer::Nothing),
    };
    let direction = arrow(letter)
        .or_else(|| key_set(context).direction(letter))
        .or_else(|| vi_key(letter));
    match direction {
        Some(direction) => moves::play(context, &[direction], turn),
        None => shortcut(context, letter, turn).unwrap_or(Ok(Answer::Nothing)),
    }
}

/// A whole line: a command, moves, a shortcut, or a command's name without its slash.
pub fn line(context: &mut Context, typed: &str, turn: &mut Turn) -> Outcome {
    let stopped_autoplay = context.stop_autoplay();
    let line = typed.trim();
    if let Some(command) = line.strip_prefix('/') {
        return COMMANDS.run(context, command, turn);
    }
    if stopped_autoplay {
        return Ok(Answer::Nothing);
    }
    if line.is_empty() {
        // A program counts on one reply for each line that has anything in it.
        if context.output.is_protocol() && !typed.is_empty() {
            return context.board()?.into();
        }
        return enter(context, turn);
    }
    if let Some(directions) = moves_of(line, key_set(context)) {
        return moves::play(context, &directions, turn);
    }
    if let Ok(letter) = line.parse()
        && let Some(outcome) = shortcut(context, letter, turn)
    {
        return outcome;
    }
    COMMANDS.run_bare(context, line, turn)
}

/// Enter by itself turns a page, runs a replay, or plays on after a win.
fn enter(context: &mut Context, turn: &mut Turn) -> Outcome {
    let terminal = context.output.terminal();
    match context.output.screen() {
        Some(screen) if screen.has_page() => screen.turn_page(terminal),
        _ if !matches!(context.scene, Scene::Hall) => {
            return COMMANDS.run(context, "continue", turn);
        }
        Some(screen) => screen.clear_reply(),
        None => {}
    }
    Ok(Answer::Nothing)
}

/// Runs the command that has this letter as its key, if there is one.
fn shortcut(context: &mut Context, letter: char, turn: &mut Turn) -> Option<Outcome> {
    let name = COMMANDS.with_key(letter)?.name();
    let is_racing = || context.seat.state().is_ok_and(|it| it.mode == Mode::Race);
    if name == "rematch" && !is_racing() {
        return None;
    }
    let run = move |context: &mut Context, turn: &mut Turn| COMMANDS.run(context, name, turn);
    // One key is easily pressed by accident, and a line is not.
    if name == "quit" && context.output.has_single_keys() {
        return Some(ask::confirm(context, "Quit? y confirms.", turn, run));
    }
    Some(run(context, turn))
}

/// A protocol's letters are the same for everyone.
fn key_set(context: &Context) -> KeySet {
    if context.output.is_protocol() {
        return KeySet::Wasd;
    }
    context.seat.settings().unwrap_or_default().keys
}

fn arrow(letter: char) -> Option<Direction> {
    let index = Key::ARROWS.iter().position(|&arrow| arrow == letter)?;
    Some(Direction::ALL[index])
}

fn vi_key(letter: char) -> Option<Direction> {
    let index = VI_KEYS.find(letter.to_ascii_lowercase())?;
    Some(Direction::ALL[index])
}

/// The moves of a line whose letters all come from one key set, so that a stray word moves nothing.
fn moves_of(line: &str, keys: KeySet) -> Option<Vec<Direction>> {
    for direction in Direction::ALL {
        if line.eq_ignore_ascii_case(direction.word()) {
            return Some(vec![direction]);
        }
    }
    let read_with = |set: &dyn Fn(char) -> Option<Direction>| {
        let letters = line.chars().filter(|&letter| letter != ' ');
        letters
            .map(|letter| arrow(letter).or(set(letter)))
            .collect::<Option<_>>()
    };
    read_with(&|letter| keys.direction(letter)).or_else(|| read_with(&vi_key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_their_moves() {
        let table = [
            ("wasd", KeySet::Wasd, Some("wasd")),
            ("W a  S d", KeySet::Wasd, Some("wasd")),
            ("hjkl", KeySet::Dvorak, Some("aswd")),
            ("←w→", KeySet::Wasd, Some("awd")),
            ("Down", KeySet::Azerty, Some("s")),
            ("zqsd", KeySet::Azerty, Some("wasd")),
            (",aoe", KeySet::Dvorak, Some("wasd")),
            ("wasd", KeySet::Azerty, None),
            ("was hard", KeySet::Wasd, None),
            ("hall", KeySet::Wasd, None),
        ];
        for (line, keys, expected) in table {
            let letters = moves_of(line, keys)
                .map(|moves| moves.iter().map(|it| it.letter()).collect::<String>());
            assert_eq!(letters.as_deref(), expected, "{line}");
        }
    }
}
