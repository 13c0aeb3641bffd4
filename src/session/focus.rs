//! What has the keys.

use std::time::{Duration, Instant};

use super::answer::{Answer, Continuation, Field, Job, Outcome, TakesLine};
use super::board;
use super::commands::COMMANDS;
use super::context::Context;
use super::turn::Turn;
use crate::model::{Cause, Refusal};
use crate::term::{self, Key, LineEditor, LineFault, MAX_LINE_BYTES};
use crate::ui::Reply;

/// A `y` sooner than this was typed before the question could be read, as in the word `anyone`.
const READING_TIME: Duration = Duration::from_millis(500);

/// The one thing that the next key or line goes to.
#[derive(Default)]
pub enum Focus {
    /// Moves and shortcuts.
    #[default]
    Board,
    /// A command is being typed, a key at a time.
    CommandLine(Box<LineEditor>),
    /// A question that takes a yes.
    Confirm(Box<Confirmation>),
    /// A question that takes a line.
    Prompt(Box<Prompt>),
    /// Nothing has them while a job is out. Input waits at the door.
    Waiting(Box<Waiting>),
    /// Nothing has them until a command that a limit has put off is run.
    Delayed(Box<Delayed>),
    /// Nothing will have them again.
    Ended,
}

/// A command that goes on if the player says yes.
pub struct Confirmation {
    pub asked_at: Instant,
    pub then: Continuation,
}

/// A command that goes on with what the player types.
pub struct Prompt {
    pub field: Field,
    pub then: TakesLine,
    pub editor: LineEditor,
}

/// A command that is put off.
pub struct Delayed {
    pub until: Instant,
    pub then: Continuation,
}

/// A job, and what gets the keys back when it is done.
pub struct Waiting {
    pub job: Job,
    pub behind: Focus,
}

impl Focus {
    /// Whether a key or a line would be taken now.
    pub fn takes_input(&self) -> bool {
        !matches!(self, Self::Waiting(_) | Self::Delayed(_) | Self::Ended)
    }

    /// Whether a line has been begun and not finished.
    pub fn is_mid_line(&self) -> bool {
        self.editor().is_some_and(|editor| !editor.is_empty())
    }

    pub fn key(&mut self, key: Key, context: &mut Context, turn: &mut Turn) -> Outcome {
        match self {
            Self::Board if key == Key::Char('/') => {
                context.stop_autoplay();
                *self = Self::CommandLine(Box::default());
                self.type_key(key, context, turn)
            }
            Self::Board => board::key(context, key, turn),
            Self::CommandLine(_) | Self::Prompt(_) => self.type_key(key, context, turn),
            Self::Confirm(confirmation) => {
                let is_yes = matches!(key, Key::Char('y' | 'Y'));
                if is_yes && turn.now.instant < confirmation.asked_at + READING_TIME {
                    return Ok(Answer::Nothing);
                }
                self.take_line(if is_yes { "y" } else { "" }, context, turn)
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
        match (line, self.editor()) {
            // The terminal has gone over from keys to lines in the middle of this one.
            (Ok(rest), Some(begun)) if !begun.is_empty() => {
                let whole = begun.text().to_owned() + rest;
                self.take_line(&whole, context, turn)
            }
            (Ok(line), _) => self.take_line(line, context, turn),
            (Err(fault), _) => {
                *self = Self::Board;
                Err(refuse_line(fault))
            }
        }
    }

    /// The line being typed, with any password masked.
    pub fn typed(&self) -> String {
        let (text, secret_from) = match self {
            Self::Prompt(prompt) if prompt.field.is_secret => (prompt.editor.text(), Some(0)),
            Self::Prompt(prompt) => (
                prompt.editor.text(),
                COMMANDS.secret_start(prompt.editor.text()),
            ),
            Self::CommandLine(editor) => (editor.text(), COMMANDS.secret_start(editor.text())),
            _ => return String::new(),
        };
        let (open, secret) = text.split_at(secret_from.unwrap_or(text.len()));
        let masked = secret
            .chars()
            .map(|letter| if letter == ' ' { ' ' } else { '*' });
        open.chars().chain(masked).collect()
    }

    /// What stands after the screen's `>`.
    pub fn prompt(&self) -> String {
        match self {
            Self::Prompt(prompt) => prompt.field.label.to_owned() + &self.typed(),
            _ => self.typed(),
        }
    }

    fn editor(&self) -> Option<&LineEditor> {
        match self {
            Self::CommandLine(editor) => Some(editor),
            Self::Prompt(prompt) => Some(&prompt.editor),
            _ => None,
        }
    }

    /// A key of a line that the server must echo. The screen does that in its next frame.
    fn type_key(&mut self, key: Key, context: &mut Context, turn: &mut Turn) -> Outcome {
        let echoes_here = context.output.screen().is_none();
        let shown = if echoes_here {
            self.typed()
        } else {
            String::new()
        };
        let editor = match self {
            _ if key.is_arrow() => return Ok(Answer::Nothing),
            Self::CommandLine(editor) => &mut **editor,
            Self::Prompt(prompt) => &mut prompt.editor,
            _ => return Ok(Answer::Nothing),
        };
        let finished = editor.push(key);
        if let Some(Err(_)) = finished {
            // The rest of a line that is too long must not be played as keys.
            *self = Self::CommandLine(Box::new(std::mem::take(editor)));
        }
        if echoes_here && key == Key::Enter {
            context.output.lines(turn).line("");
        } else if echoes_here {
            term::retype(&shown, &self.typed(), turn.out);
        }
        if matches!(self, Self::CommandLine(editor) if editor.is_empty()) {
            *self = Self::Board;
        }
        match finished {
            Some(Ok(line)) => self.take_line(&line, context, turn),
            Some(Err(fault)) => Err(refuse_line(fault)),
            None => Ok(Answer::Nothing),
        }
    }

    /// Gives a finished line to whatever waits for it, and the keys back to the board.
    fn take_line(&mut self, line: &str, context: &mut Context, turn: &mut Turn) -> Outcome {
        let answer = line.trim();
        match std::mem::take(self) {
            Self::Board | Self::CommandLine(_) => board::line(context, line, turn),
            Self::Confirm(asked) if answer.eq_ignore_ascii_case("y") => (asked.then)(context, turn),
            Self::Prompt(mut prompt) if !answer.is_empty() => match (prompt.field.check)(answer) {
                Ok(()) => (prompt.then)(context, answer, turn),
                Err(why) => {
                    prompt.editor = LineEditor::default();
                    *self = Self::Prompt(prompt);
                    Reply::Question(format!("{why} Try again.").into()).into()
                }
            },
            Self::Confirm(_) | Self::Prompt(_) => Reply::done("Cancelled.").into(),
            busy @ (Self::Waiting(_) | Self::Delayed(_) | Self::Ended) => {
                *self = busy;
                Ok(Answer::Nothing)
            }
        }
    }
}

fn refuse_line(fault: LineFault) -> Refusal {
    match fault {
        LineFault::TooLong => Cause::TooLong.because(format!(
            "That line is too long: the limit is {MAX_LINE_BYTES} bytes."
        )),
        LineFault::NotUtf8 => Cause::BadArgument.because("That line is not valid UTF-8."),
    }
}
