//! What a key or a line means while the board has the focus.

use super::answer::{Answer, Outcome};
use super::commands::{COMMANDS, KeyGuard};
use super::context::Context;
use super::turn::Turn;
use super::typing::Meaning;
use super::{activities, answer, ask, moves, row_picker};
use crate::clock::Now;
use crate::game::Direction;
use crate::model::KeySet;
use crate::term::{self, Key};
use crate::ui::QuestionKind;
use crate::ui::screen::Scroll;

/// Each in the order up, left, down, right.
const VI_KEYS: [char; 4] = ['k', 'h', 'j', 'l'];
const ARROWS: [char; 4] = ['↑', '←', '↓', '→'];

const WORDS_NOTE: &str = "That looks like words, so keys do not move. To talk, pause and press c.";
const NOT_UTF8_NOTE: &str = "That key is not UTF-8. The arrows move in any encoding.";
const PAUSE_NOTE: &str = "Pause for a moment, then press m for the menu or c to talk.";

/// A single key: a move, a command's shortcut, or one that scrolls a document. The player's own move keys
/// win over the shortcuts.
pub fn key(context: &mut Context, key: Key, turn: &mut Turn) -> Outcome {
    if context.output.screen().is_some_and(row_picker::is_open) {
        return pick_row(context, key, turn);
    }
    let was_writing = context.typing.is_writing();

    let letter = key.as_text().filter(|_| key != Key::Tab);
    let direction = letter.and_then(|letter| record_key(context, letter, turn.now));
    let is_arrow = letter.is_some_and(|letter| ARROWS.contains(&letter));
    if context.typing.is_writing() && !is_arrow {
        return Ok(if was_writing {
            Answer::Nothing
        } else {
            Answer::Aside(WORDS_NOTE.into())
        });
    }
    match key {
        Key::Enter | Key::Char(' ') => return enter(context, turn),
        Key::Escape => return escape(context, turn),
        Key::Garbled => return Ok(Answer::Aside(NOT_UTF8_NOTE.into())),
        Key::Up if scroll(context, Scroll::RowUp) => return Ok(Answer::Nothing),
        Key::Down if scroll(context, Scroll::RowDown) => return Ok(Answer::Nothing),
        Key::PageDown if scroll(context, Scroll::PageDown) => return Ok(Answer::Nothing),
        Key::PageUp if scroll(context, Scroll::PageUp) => return Ok(Answer::Nothing),
        Key::PageUp => return COMMANDS.run(context, "messages", turn),
        _ => {}
    }

    match direction {
        Some(direction) => moves::play(context, &[direction], turn),
        None => shortcut(context, key, turn).unwrap_or(Ok(Answer::Nothing)),
    }
}

fn pick_row(context: &mut Context, key: Key, turn: &mut Turn) -> Outcome {
    let direction = key.as_text().and_then(|letter| direction(context, letter));
    let key = latin_key(context, key);
    let screen = context.output.screen();
    match screen.and_then(|screen| row_picker::key(screen, key, direction)) {
        Some(command) => COMMANDS.run(context, &command, turn),
        None => Ok(Answer::Nothing),
    }
}

/// The key in the same place on a US keyboard, in lower case.
fn latin_key(context: &Context, key: Key) -> Key {
    match key {
        // On most keyboards this is the plus key without Shift.
        Key::Char('=') => Key::Char('+'),
        Key::Char(letter) => Key::Char(context.typing.latin(letter).to_ascii_lowercase()),
        other => other,
    }
}

/// Passes a letter to the typing detector, which may find that the player is
/// typing words. Returns the letter's move, if it has one.
pub fn record_key(context: &mut Context, letter: char, now: Now) -> Option<Direction> {
    let direction = direction(context, letter);
    let meaning = if direction.is_some() {
        if ARROWS.contains(&letter) {
            Meaning::Arrow
        } else if among(VI_KEYS, letter).is_some() {
            Meaning::ViMove
        } else {
            Meaning::Move
        }
    } else if letter == ' ' || command_of(context, Key::Char(letter), now).is_some() {
        Meaning::Shortcut
    } else {
        Meaning::Nothing
    };
    context.typing.record_key(letter, meaning);
    direction
}

/// The move of a single key.
pub fn direction(context: &Context, letter: char) -> Option<Direction> {
    let latin = context.typing.latin(letter);
    // On a keyboard that is not Latin, the keys in the place of WASD move,
    // whatever the `keys` setting is.
    if latin != letter {
        return KeySet::Wasd.direction(latin);
    }
    among(ARROWS, letter)
        .or_else(|| key_set(context).direction(letter))
        .or_else(|| among(VI_KEYS, letter))
}

/// Whether all of a line is moves.
pub fn is_moves(context: &Context, line: &str) -> bool {
    moves_of(line, key_set(context)).is_some()
}

/// A whole line: a command, moves, a shortcut, or a command's name without its slash.
pub fn line(context: &mut Context, typed: &str, turn: &mut Turn) -> Outcome {
    let line = typed.trim();
    if let Some(command) = line.strip_prefix('/') {
        return COMMANDS.run(context, command, turn);
    }

    if line.is_empty() {
        // A program counts on one reply for each line that has anything in it, and on none for others.
        return match (context.output.is_json(), typed) {
            (true, "") => Ok(Answer::Nothing),
            (true, _) => answer::board(),
            (false, _) => enter(context, turn),
        };
    }
    if let Some(directions) = moves_of(line, key_set(context)) {
        context.seat.take_over_if_free(turn.now);
        return moves::play(context, &directions, turn);
    }
    if let Ok(letter) = line.parse()
        && let Some(outcome) = shortcut(context, Key::Char(letter), turn)
    {
        return outcome;
    }
    COMMANDS.run_bare(context, line, turn)
}

/// Enter by itself shows more of the open document. After the last of it, or without one, it runs
/// the action that has Enter as its key.
fn enter(context: &mut Context, turn: &mut Turn) -> Outcome {
    let open = context
        .output
        .screen()
        .and_then(|screen| screen.open_document());
    if let Some(open) = open {
        let action = open
            .document
            .actions
            .iter()
            .find(|it| it.key == Some(Key::Enter))
            .cloned();
        scroll(context, Scroll::NextPageOrClose);

        if let Some(action) = action.filter(|_| !context.output.has_document()) {
            return COMMANDS.run(context, &action.command, turn);
        }
    } else if let Some(outcome) = shortcut(context, Key::Enter, turn) {
        return outcome;
    } else {
        context.output.clear_reply();
    }
    Ok(Answer::Nothing)
}

/// Escape closes the open document, or else runs the action that has it as its key, or else takes the
/// card off the board.
fn escape(context: &mut Context, turn: &mut Turn) -> Outcome {
    if !context.output.has_document() {
        if let Some(outcome) = shortcut(context, Key::Escape, turn) {
            return outcome;
        }
        context.output.hide_card();
    }
    context.output.clear_reply();
    Ok(Answer::Nothing)
}

/// The command that a key runs: that of an action in the scene, or else one whose key always works.
fn command_of(context: &Context, key: Key, now: Now) -> Option<String> {
    let key = latin_key(context, key);
    let scene = activities::scene(&context.seat, now).ok()?;
    match (
        scene.actions.iter().find(|action| action.key == Some(key)),
        key,
    ) {
        (Some(action), _) => Some(action.command.to_string()),
        (None, Key::Char(letter)) => Some(COMMANDS.with_key(letter)?.name().into()),
        (None, _) => None,
    }
}

/// Runs the command that a key stands for, if it stands for one.
fn shortcut(context: &mut Context, key: Key, turn: &mut Turn) -> Option<Outcome> {
    let line = command_of(context, key, turn.now)?;
    if let Some(KeyGuard::Pause) = COMMANDS.named(&line).map(|command| command.key_guard) {
        if !context.output.is_for_a_terminal() {
            return None;
        }
        if context.output.has_single_keys() && !context.typing.has_paused() {
            return Some(Ok(Answer::Aside(PAUSE_NOTE.into())));
        }
    }
    let outcome = run_by_key(context, line, turn);
    if matches!(&outcome, Ok(Answer::Ask { question, .. }) if question.kind == QuestionKind::Talk) {
        context.typing.note_talk_key();
    }
    Some(outcome)
}

/// Scrolls the open document, and returns whether there is one to scroll. An
/// arrow is then not a move.
fn scroll(context: &mut Context, scroll: Scroll) -> bool {
    let window = context.window();
    let screen = context.output.screen();
    screen.is_some_and(|screen| screen.scroll(scroll, window))
}

/// Runs a command that was picked with a key, on the board or in the menu. It
/// asks first if the command has a guard, because a single key is easily
/// pressed by accident.
pub fn run_by_key(context: &mut Context, line: String, turn: &mut Turn) -> Outcome {
    let guard = COMMANDS.named(&line).map(|command| command.key_guard);
    let run = move |context: &mut Context, turn: &mut Turn| COMMANDS.run(context, &line, turn);
    match guard {
        Some(KeyGuard::Question(question)) if context.output.has_single_keys() => {
            ask::confirm(context, question, "Yes", turn, run)
        }
        _ => run(context, turn),
    }
}

/// The player's move keys. The JSON protocol always uses WASD.
fn key_set(context: &Context) -> KeySet {
    if context.output.is_json() {
        return KeySet::Wasd;
    }
    context.settings.keys
}

fn among(keys: [char; 4], letter: char) -> Option<Direction> {
    let index = keys
        .iter()
        .position(|&key| key == letter.to_ascii_lowercase())?;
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
            .map(|letter| among(ARROWS, letter).or(set(letter)))
            .collect::<Option<_>>()
    };
    let not_latin = |letter: char| match letter {
        '\'' if line.contains(term::is_hebrew) => Some(Direction::Up),
        _ => KeySet::Wasd.direction(term::qwerty_letter(letter)?),
    };
    read_with(&|letter| keys.direction(letter))
        .or_else(|| read_with(&|letter| among(VI_KEYS, letter)))
        .or_else(|| read_with(&not_latin))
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
            ("цФыв", KeySet::Azerty, Some("wasd")),
            ("'שדג", KeySet::Wasd, Some("wasd")),
            ("ςασδ", KeySet::Wasd, Some("wasd")),
            ("привет", KeySet::Wasd, None),
            ("'", KeySet::Wasd, None),
        ];
        for (line, keys, expected) in table {
            let letters = moves_of(line, keys)
                .map(|moves| moves.iter().map(|it| it.letter()).collect::<String>());
            assert_eq!(letters.as_deref(), expected, "{line}");
        }
    }
}
