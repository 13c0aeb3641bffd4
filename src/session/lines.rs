//! What a single key or a whole line means.

use super::output::Display;
use super::{Answer, Outcome, Session, Turn, commands};
use crate::game::Direction;
use crate::model::{KeySet, Mode};
use crate::term::{self, Key};

/// The player's own move keys win over these.
const SHORTCUTS: [(char, &str); 5] = [
    ('?', "help"),
    ('t', "top"),
    ('n', "new"),
    ('q', "quit"),
    ('u', "undo"),
];
/// Up, left, down, right.
const VI_KEYS: &str = "khjl";

fn arrow(letter: char) -> Option<Direction> {
    Key::ARROWS
        .iter()
        .position(|&arrow| arrow == letter)
        .map(|index| Direction::ALL[index])
}

fn vi_key(letter: char) -> Option<Direction> {
    VI_KEYS
        .find(letter.to_ascii_lowercase())
        .map(|index| Direction::ALL[index])
}

/// The moves of a line whose letters all come from one key set, so that a stray word moves nothing.
fn moves_of(line: &str, keys: KeySet) -> Option<Vec<Direction>> {
    if let Some(direction) = Direction::ALL
        .into_iter()
        .find(|direction| line.eq_ignore_ascii_case(direction.word()))
    {
        return Some(vec![direction]);
    }
    let letters = || line.chars().filter(|&letter| letter != ' ');
    let read = |set: &dyn Fn(char) -> Option<Direction>| {
        letters()
            .map(|letter| arrow(letter).or(set(letter)))
            .collect::<Option<_>>()
    };
    read(&|letter| keys.direction(letter)).or_else(|| read(&vi_key))
}

impl Session {
    fn key_set(&self) -> KeySet {
        let settings = self.seat.settings().unwrap_or_default();
        if self.is_bot() {
            KeySet::Wasd
        } else {
            settings.keys
        }
    }

    pub(super) fn single_key(&mut self, key: Key, turn: &mut Turn) {
        if let Display::Screen(framer) = &mut self.display {
            framer.animate(None, turn.now.instant);
        }
        let opens_command = key == Key::Char('/');
        let outcome = if self
            .question
            .as_ref()
            .is_some_and(|question| question.is_yes_or_no())
        {
            self.answer_key(key, turn)
        } else if self.stop_auto() && !opens_command {
            Ok(Answer::Nothing)
        } else if opens_command || self.question.is_some() || !self.keyboard.editor.is_empty() {
            return self.type_key(key, turn);
        } else {
            match key {
                Key::Enter | Key::Char(' ') => self.enter(turn),
                Key::Char(letter) => {
                    match arrow(letter)
                        .or_else(|| self.key_set().direction(letter))
                        .or(vi_key(letter))
                    {
                        Some(direction) => self.play(&[direction], turn),
                        None => self.shortcut(letter, turn).unwrap_or(Ok(Answer::Nothing)),
                    }
                }
                _ => Ok(Answer::Nothing),
            }
        };
        self.answer(outcome, turn);
    }

    /// A key of the command line, which the server must echo. The screen does that in its next frame.
    fn type_key(&mut self, key: Key, turn: &mut Turn) {
        if matches!(key, Key::Char(letter) if arrow(letter).is_some()) {
            return;
        }
        if self.display.screen().is_some() {
            return self.edit_line(key, turn);
        }
        if key == Key::Enter {
            self.lines(turn).line("");
            return self.edit_line(key, turn);
        }
        let before = self.typed();
        self.edit_line(key, turn);
        let after = self.typed();
        match after.strip_prefix(&before) {
            Some(added) => turn.out.extend(added.bytes()),
            None => turn.out.extend(
                b"\x08 \x08".repeat(term::width(&before).saturating_sub(term::width(&after))),
            ),
        }
    }

    /// The line being typed, with any password masked.
    pub(super) fn typed(&self) -> String {
        let text = self.keyboard.editor.text();
        let secret_from = match &self.question {
            Some(question) if question.is_secret() => 0,
            _ => commands::secret_start(text).unwrap_or(text.len()),
        };
        let mask = |(index, letter)| {
            if index >= secret_from && letter != ' ' {
                '*'
            } else {
                letter
            }
        };
        text.char_indices().map(mask).collect()
    }

    /// What stands after the screen's `>`.
    pub(super) fn prompt(&self) -> String {
        let label = self
            .question
            .as_ref()
            .map_or("", |question| question.label());
        if self.has_single_keys() {
            label.to_owned() + &self.typed()
        } else {
            label.into()
        }
    }

    fn shortcut(&mut self, letter: char, turn: &mut Turn) -> Option<Outcome> {
        let in_race = || {
            self.seat
                .state()
                .is_ok_and(|state| state.mode == Mode::Race)
        };
        let name = match letter.to_ascii_lowercase() {
            'r' if in_race() => "rematch",
            letter => SHORTCUTS.iter().find(|shortcut| shortcut.0 == letter)?.1,
        };
        if name == "quit" && self.has_single_keys() {
            return Some(self.confirm("Quit? y confirms.", turn, |session, turn| {
                commands::run(session, "quit", turn)
            }));
        }
        Some(commands::run(self, name, turn))
    }

    /// Enter by itself turns a page, runs a replay, or plays on after a win.
    fn enter(&mut self, turn: &mut Turn) -> Outcome {
        let window = self.window(None);
        match self.display.screen() {
            Some(screen) if screen.has_page() => screen.turn_page(window),
            _ if self.pastime.is_some() || self.paused.is_some() => {
                return commands::run(self, "continue", turn);
            }
            Some(screen) => screen.dismiss(),
            None => {}
        }
        Ok(Answer::Nothing)
    }

    pub(super) fn run_line(&mut self, line: &str, turn: &mut Turn) -> Outcome {
        if let Some(question) = self.question.take() {
            return self.answer_line(*question, line.trim(), turn);
        }
        let (stopped_auto, line) = (self.stop_auto(), line.trim());
        if let Some(command) = line.strip_prefix('/') {
            return commands::run(self, command, turn);
        }
        if stopped_auto {
            return Ok(Answer::Nothing);
        }
        if line.is_empty() {
            // A bot counts on one reply for each line that is not empty.
            return if self.is_bot() && self.keyboard.line_begun {
                self.state()
            } else {
                self.enter(turn)
            };
        }
        if let Some(moves) = moves_of(line, self.key_set()) {
            return self.play(&moves, turn);
        }
        let shortcut = line
            .parse()
            .ok()
            .and_then(|letter| self.shortcut(letter, turn));
        shortcut.unwrap_or_else(|| commands::run_bare(self, line, turn))
    }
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
