//! Asking a person before going on. Scripts and bots are never asked.

use std::time::{Duration, Instant};

use super::{Answer, Continuation, Outcome, Session, Turn};
use crate::model::Refusal;
use crate::term::Key;
use crate::ui::Reply;

/// A `y` sooner than this was typed before the question could be read, as in the word `anyone`.
const READING_TIME: Duration = Duration::from_millis(500);

type TakesLine = Box<dyn FnOnce(&mut Session, &str, &mut Turn) -> Outcome + Send>;

pub enum Question {
    YesOrNo {
        asked_at: Instant,
        then: Continuation,
    },
    Line {
        field: Field,
        then: TakesLine,
    },
}

#[derive(Clone, Copy)]
pub struct Field {
    pub request: &'static str,
    pub label: &'static str,
    pub secret: bool,
    /// An answer that fails is asked for again. Otherwise the second try would be played as keys.
    pub check: fn(&str) -> Result<(), &'static str>,
}

impl Question {
    pub fn is_yes_or_no(&self) -> bool {
        matches!(self, Self::YesOrNo { .. })
    }

    pub fn is_secret(&self) -> bool {
        matches!(self, Self::Line { field, .. } if field.secret)
    }

    pub fn label(&self) -> &'static str {
        if let Self::Line { field, .. } = self {
            field.label
        } else {
            ""
        }
    }
}

fn cancelled() -> Outcome {
    Reply::Done("Cancelled.".into()).into()
}

impl Session {
    pub(super) fn is_asking_for_line(&self) -> bool {
        self.question
            .as_ref()
            .is_some_and(|question| !question.is_yes_or_no())
    }

    pub(super) fn confirm(
        &mut self,
        question: &'static str,
        turn: &mut Turn,
        then: impl FnOnce(&mut Self, &mut Turn) -> Outcome + Send + 'static,
    ) -> Outcome {
        if !self.can_ask() {
            return then(self, turn);
        }
        self.question = Some(Box::new(Question::YesOrNo {
            asked_at: turn.now.instant,
            then: Box::new(then),
        }));
        Reply::Question(question.into()).into()
    }

    /// Goes on with what was `given`, or asks a person for it. Anyone else is refused with `missing`.
    pub(super) fn obtain(
        &mut self,
        (given, missing): (Option<&str>, Refusal),
        field: Field,
        turn: &mut Turn,
        then: impl FnOnce(&mut Self, &str, &mut Turn) -> Outcome + Send + 'static,
    ) -> Outcome {
        match given {
            Some(given) => return then(self, given, turn),
            None if !self.can_ask() => return Err(missing),
            None => {
                self.question = Some(Box::new(Question::Line {
                    field,
                    then: Box::new(then),
                }))
            }
        }
        let visible = if field.secret && !self.has_single_keys() {
            " Your terminal will show it."
        } else {
            ""
        };
        Reply::Question(format!("{}{visible} Enter alone cancels.", field.request).into()).into()
    }

    pub(super) fn answer_key(&mut self, key: Key, turn: &mut Turn) -> Outcome {
        let yes = matches!(key, Key::Char('y' | 'Y'));
        let is_early = |question: &Question| matches!(*question, Question::YesOrNo { asked_at, .. } if turn.now.instant < asked_at + READING_TIME);
        match self
            .question
            .take_if(|question| !(yes && is_early(question)))
        {
            Some(question) => self.answer_line(*question, if yes { "y" } else { "" }, turn),
            None => Ok(Answer::Nothing),
        }
    }

    pub(super) fn answer_line(
        &mut self,
        question: Question,
        line: &str,
        turn: &mut Turn,
    ) -> Outcome {
        match question {
            Question::YesOrNo { then, .. } if line.eq_ignore_ascii_case("y") => then(self, turn),
            Question::Line { field, then } if !line.is_empty() => match (field.check)(line) {
                Ok(()) => then(self, line, turn),
                Err(why) => {
                    self.question = Some(Box::new(Question::Line { field, then }));
                    Reply::Question(format!("{why} Try again.").into()).into()
                }
            },
            _ => cancelled(),
        }
    }
}
