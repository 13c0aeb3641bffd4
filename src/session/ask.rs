//! Asks a person for a confirmation or an argument. Only this module checks
//! whether there is a person to ask: for a script, a command continues without
//! the question.

use std::sync::Arc;

use futures::FutureExt;

use super::Turn;
use super::answer::{Answer, Outcome, later};
use super::context::Context;
use crate::model::{Cause, Refusal};
use crate::ui::{Question, QuestionKind};

/// Runs `then` after a yes. `label` is the text of the confirming button.
pub fn confirm(
    context: &mut Context,
    text: impl Into<String>,
    label: &'static str,
    turn: &mut Turn,
    then: impl FnOnce(&mut Context, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    confirm_if(true, context, text, label, turn, then)
}

/// Like [`confirm`], but it runs `then` at once unless `is_needed`.
pub fn confirm_if(
    is_needed: bool,
    context: &mut Context,
    text: impl Into<String>,
    label: &'static str,
    turn: &mut Turn,
    then: impl FnOnce(&mut Context, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    if !is_needed || !context.output.can_ask() {
        return then(context, turn);
    }
    Ok(Answer::Ask {
        question: Question::new(QuestionKind::Confirm, text, label),
        then: Box::new(|context, _, turn| then(context, turn)),
    })
}

/// Something that a person may be asked to type.
#[derive(Clone, Copy)]
pub struct Field {
    /// The question, as a sentence.
    pub request: &'static str,
    /// The label in front of the input.
    pub label: &'static str,
    pub kind: QuestionKind,
}

/// An argument that a person may leave out, and is then asked for.
#[derive(Clone)]
pub struct Argument {
    pub field: Field,
    pub given: Option<String>,
    /// The error if the argument was left out and nobody can be asked.
    pub missing: Refusal,
}

/// The rest of a command, which may be tried with one line after another.
type Attempt = Arc<dyn Fn(&mut Context, &str, &mut Turn) -> Outcome + Send + Sync>;

impl Argument {
    /// Runs `then` with the given argument, or else with what the person types.
    pub fn obtain(
        &self,
        context: &mut Context,
        turn: &mut Turn,
        then: impl Fn(&mut Context, &str, &mut Turn) -> Outcome + Send + Sync + 'static,
    ) -> Outcome {
        match &self.given {
            Some(given) => then(context, given, turn),
            None if context.output.can_ask() => Ok(prompt(self.field, None, Arc::new(then))),
            None => Err(self.missing.clone()),
        }
    }
}

fn prompt(field: Field, complaint: Option<Refusal>, attempt: Attempt) -> Answer {
    let then = move |context: &mut Context, line: &str, turn: &mut Turn| {
        let outcome = attempt(context, line, turn);
        ask_again_if_refused(outcome, field, attempt)
    };
    Answer::Ask {
        question: Question {
            complaint: complaint.map(|refusal| refusal.message.into()),
            ..Question::new(field.kind, field.request, field.label)
        },
        then: Box::new(then),
    }
}

/// Asks the question again if the command is refused, even after its jobs and
/// further questions.
fn ask_again_if_refused(outcome: Outcome, field: Field, attempt: Attempt) -> Outcome {
    match outcome {
        Err(refusal) if field.kind == QuestionKind::Talk => Err(refusal),
        // No other password would help: it is the name that is wrong.
        Err(refusal)
            if field.kind == QuestionKind::Password
                && [Cause::NotFound, Cause::NameTaken].contains(&refusal.cause) =>
        {
            Err(refusal)
        }
        Err(refusal) => Ok(prompt(field, Some(refusal), attempt)),
        Ok(Answer::Later(job)) => later(job.map(Ok), move |context, rest, turn| {
            ask_again_if_refused(rest(context, turn), field, attempt)
        }),
        Ok(Answer::Ask { question, then }) => {
            let then = move |context: &mut Context, line: &str, turn: &mut Turn| {
                ask_again_if_refused(then(context, line, turn), field, attempt)
            };
            Ok(Answer::Ask {
                question,
                then: Box::new(then),
            })
        }
        Ok(answer) => Ok(answer),
    }
}
