//! The input focus: where the next key or line goes.

use std::time::{Duration, Instant};

use super::answer::{Answer, Delayed, Job, OnAnswer, Outcome, board_with};
use super::commands::COMMANDS;
use super::context::Context;
use super::turn::Turn;
use super::typed_line::{Progress, Purpose, TypedLine};
use super::{board, menus};
use crate::model::{Cause, Refusal};
use crate::term::{Key, LineFault, MAX_LINE_BYTES, Typed};
use crate::ui::screen::{Input, InputKind};
use crate::ui::{Menu, Question, QuestionKind, Reply};

/// A `y` sooner than this was typed before the question could be read, as in the word `anyone`.
const READING_TIME: Duration = Duration::from_millis(500);
const MOST_CHOICES_SHOWN: usize = 12;
const POSSIBLE_PASSWORD_NOTE: &str =
    "That looks like it may be a password. Enter sends it; Esc drops it.";

/// The one thing that the next key or line goes to.
#[derive(Default)]
pub enum Focus {
    /// Moves and shortcuts.
    #[default]
    Board,
    /// Pasted keys are collected and handled like a line, so they move only if
    /// all of them are moves.
    Pasted(String),
    /// A command is being typed, a key at a time.
    CommandLine(Box<TypedLine>),
    /// A question waits for its answer.
    Question(Box<OpenQuestion>),
    /// The solver is playing. Any key or line stops it.
    Autoplay(Box<Delayed>),
    Menu(Box<Menu>),

    /// A job is running, and input waits in the door.
    Waiting(Box<Waiting>),
    /// A rate limit has delayed a command, and input waits until it has run.
    Delayed(Box<Delayed>),
    /// The session has ended.
    Ended,
}

/// A command that goes on with what the player answers.
pub struct OpenQuestion {
    pub question: Question,
    asked_at: Instant,
    then: OnAnswer,
    line: TypedLine,
}

/// A job, and the focus to restore when it is done.
pub struct Waiting {
    pub job: Job,
    pub behind: Focus,
}

impl OpenQuestion {
    pub fn new(question: Question, then: OnAnswer, now: Instant) -> Self {
        let purpose = match question.kind {
            QuestionKind::Password => Purpose::Secret,
            _ => Purpose::Answer,
        };
        Self {
            question,
            asked_at: now,
            then,
            line: TypedLine::new(purpose),
        }
    }

    fn takes_a_yes(&self) -> bool {
        self.question.kind == QuestionKind::Confirm
    }

    /// Whether the player has typed a command instead of an answer.
    ///
    /// A password may start with a slash. So at a password prompt, a line is a command only if it
    /// names one, and is too short to be a password or has a space in it.
    fn is_command(&self, answer: &str) -> bool {
        let Some(line) = answer.strip_prefix('/') else {
            return false;
        };
        let name = line.split(' ').next().unwrap_or_default();
        let could_be_password = answer.len() > "/quit".len() && !answer.contains(' ');
        self.question.kind != QuestionKind::Password
            || (COMMANDS.named(name).is_some() && !could_be_password)
    }
}

impl Focus {
    /// Whether a key or a line would be taken now.
    pub fn takes_input(&self) -> bool {
        !matches!(self, Self::Waiting(_) | Self::Delayed(_) | Self::Ended)
    }

    /// Whether a line has been begun and not finished.
    pub fn is_mid_line(&self) -> bool {
        self.typed_line().is_some_and(|line| !line.is_empty())
    }

    /// The line being typed, with any password masked.
    pub fn typed(&self) -> Typed {
        self.typed_line().map(TypedLine::shown).unwrap_or_default()
    }

    /// Whether a yes or a no is waited for.
    pub fn is_confirming(&self) -> bool {
        matches!(self, Self::Question(open) if open.takes_a_yes())
    }

    /// The input line as the screen shows it.
    pub fn input(&self) -> Option<Box<Input>> {
        let (kind, label) = match self {
            Self::CommandLine(_) => (InputKind::Command, ""),
            Self::Question(open) if open.takes_a_yes() => (InputKind::YesOrNo, ""),
            Self::Question(open) => (InputKind::Line, open.question.label),
            _ => return None,
        };
        Some(Box::new(Input {
            kind,
            label,
            typed: self.typed(),
        }))
    }

    pub fn key(&mut self, key: Key, context: &mut Context, turn: &mut Turn) -> Outcome {
        // A paste whose closing bracket never came is dropped.
        if matches!(self, Self::Pasted(_)) && !context.typing.is_pasting() {
            *self = Self::Board;
        }
        match self {
            Self::Question(open) if !open.takes_a_yes() => self.type_key(key, context, turn),
            Self::CommandLine(_) => self.type_key(key, context, turn),
            Self::Pasted(_) => self.paste_key(key, context, turn),
            Self::Board | Self::Question(_) | Self::Menu(_) | Self::Autoplay(_)
                if key == Key::Char('/') =>
            {
                self.open_command_line(context, turn)
            }
            Self::Board if context.typing.is_pasting() && key.as_text().is_some() => {
                *self = Self::Pasted(String::new());
                self.paste_key(key, context, turn)
            }
            Self::Board => board::key(context, key, turn),
            Self::Autoplay(_) => self.take_line("", context, turn),
            Self::Question(confirmation) => {
                let letter = key.as_text().map(|letter| context.typing.latin(letter));
                let is_yes = matches!(letter, Some('y' | 'Y'));
                if is_yes && turn.now.instant < confirmation.asked_at + READING_TIME {
                    return Ok(Answer::Nothing);
                }
                // The key that cancels may be the next letter of a word.
                if let Some(letter) = letter.filter(|_| !is_yes) {
                    board::record_key(context, letter, turn.now);
                }
                self.take_line(if is_yes { "y" } else { "" }, context, turn)
            }
            Self::Menu(open) => {
                let open = (**open).clone();
                *self = Self::Board;
                menus::key(open, key, context, turn)
            }

            Self::Waiting(_) | Self::Delayed(_) | Self::Ended => Ok(Answer::Nothing),
        }
    }

    /// A whole line, from a terminal that has echoed it.
    pub fn line(
        &mut self,
        line: Result<&str, LineFault>,
        context: &mut Context,
        turn: &mut Turn,
    ) -> Outcome {
        match (line, self.typed_line()) {
            // The terminal has switched from keys to lines in the middle of
            // this line.
            (Ok(rest), Some(begun)) if !begun.is_empty() => {
                let whole = begun.text().to_owned() + rest;
                self.take_line(&whole, context, turn)
            }
            (Ok(line), _) => self.take_line(line, context, turn),
            (Err(fault), _) => self.refuse_line(fault),
        }
    }

    /// The paste has ended, if there was one.
    pub fn end_paste(&mut self, context: &mut Context, turn: &mut Turn) -> Outcome {
        let Self::Pasted(pasted) = self else {
            return Ok(Answer::Nothing);
        };
        let text = std::mem::take(pasted);
        *self = Self::Board;
        // If these are words, so is the rest of them, which may come in a later read.
        for letter in text.chars() {
            board::record_key(context, letter, turn.now);
        }
        board::line(context, &text, turn)
    }

    fn typed_line(&self) -> Option<&TypedLine> {
        match self {
            Self::CommandLine(line) => Some(line),
            Self::Question(open) => Some(&open.line),
            _ => None,
        }
    }

    /// Opens the command line, which cancels a question and closes the menu.
    fn open_command_line(&mut self, context: &mut Context, turn: &mut Turn) -> Outcome {
        if let Self::Question(_) = self {
            context.output.reply(&Reply::done("Cancelled."), turn);
        } else if let Self::Menu(_) = self {
            context.output.clear_reply();
        }
        *self = Self::CommandLine(Box::new(TypedLine::new(Purpose::Command)));
        self.type_key(Key::Char('/'), context, turn)
    }

    fn paste_key(&mut self, key: Key, context: &mut Context, turn: &mut Turn) -> Outcome {
        let Self::Pasted(pasted) = self else {
            return Ok(Answer::Nothing);
        };
        let is_full = pasted.len() >= MAX_LINE_BYTES;
        match key {
            Key::Enter => return self.end_paste(context, turn),
            Key::Escape => *self = Self::Board,
            Key::Char('/') if board::is_moves(context, pasted) => {
                let outcome = self.end_paste(context, turn);
                self.open_command_line(context, turn)?;
                return outcome;
            }
            // Pasted moves are played one full line at a time. Text beyond a
            // full line is dropped.
            _ if is_full && board::is_moves(context, pasted) => {
                let moves = std::mem::replace(pasted, key.as_text().into_iter().collect());
                return board::line(context, &moves, turn);
            }
            _ if is_full => {}
            _ => pasted.extend(key.as_text()),
        }
        Ok(Answer::Nothing)
    }

    fn type_key(&mut self, key: Key, context: &mut Context, turn: &mut Turn) -> Outcome {
        let line = match self {
            Self::CommandLine(line) => &mut **line,
            Self::Question(prompt) => {
                let sends_talk = key == Key::Enter && prompt.question.kind == QuestionKind::Talk;
                if sends_talk && context.typing.may_be_password(prompt.line.text()) {
                    return Ok(Answer::Aside(POSSIBLE_PASSWORD_NOTE.into()));
                }
                &mut prompt.line
            }
            _ => return Ok(Answer::Nothing),
        };
        match line.key(key, context, turn) {
            Progress::Editing => Ok(Answer::Nothing),
            Progress::Choices(mut choices) => {
                if choices.len() > MOST_CHOICES_SHOWN {
                    choices.truncate(MOST_CHOICES_SHOWN);
                    choices.push("...".into());
                }
                Ok(Answer::Aside(choices.join("  ").into()))
            }
            Progress::Finished(line) => self.take_line(&line, context, turn),
            // The line stays open, or the rest of it would be played as keys.
            Progress::Refused(fault @ LineFault::TooLong) => Err(refusal(fault)),
            Progress::Refused(fault) => self.refuse_line(fault),
            Progress::Closed if matches!(self, Self::Question(_)) => {
                self.take_line("", context, turn)
            }
            Progress::Closed => {
                *self = Self::Board;
                Ok(Answer::Nothing)
            }
        }
    }

    /// Refuses a line. A prompt keeps the focus, for a second try.
    fn refuse_line(&mut self, fault: LineFault) -> Outcome {
        if self.is_confirming() || !matches!(self, Self::Question(_)) {
            *self = Self::Board;
        }
        Err(refusal(fault))
    }

    /// Gives a finished line to whatever waits for it, and returns the focus to
    /// the board.
    fn take_line(&mut self, line: &str, context: &mut Context, turn: &mut Turn) -> Outcome {
        let answer = line.trim();
        match std::mem::take(self) {
            Self::Board | Self::Pasted(_) | Self::CommandLine(_) => {
                board::line(context, line, turn)
            }
            Self::Menu(open) => menus::line(*open, line, context, turn),
            Self::Autoplay(_) if answer.starts_with('/') => board::line(context, line, turn),
            Self::Autoplay(_) => board_with("Autoplay has stopped."),
            Self::Question(open) if open.is_command(answer) => board::line(context, line, turn),
            Self::Question(open)
                if answer.is_empty()
                    || (open.takes_a_yes() && !answer.eq_ignore_ascii_case("y")) =>
            {
                Reply::done("Cancelled.").into()
            }
            Self::Question(open) => (open.then)(context, answer, turn),
            busy @ (Self::Waiting(_) | Self::Delayed(_) | Self::Ended) => {
                *self = busy;
                Ok(Answer::Nothing)
            }
        }
    }
}

fn refusal(fault: LineFault) -> Refusal {
    match fault {
        LineFault::TooLong => Cause::TooLong.because(format!(
            "That line is too long: the limit is {MAX_LINE_BYTES} bytes."
        )),
        LineFault::NotUtf8 => Cause::BadArgument.because("That line is not valid UTF-8."),
    }
}
