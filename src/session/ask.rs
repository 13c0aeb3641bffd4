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
            None => {
                let Field {
                    request,
                    label,
                    kind,
                } = self.field;
                line(
                    context,
                    Question::new(kind, request, label),
                    self.missing.clone(),
                    then,
                )
            }
        }
    }
}

/// Runs `then` with the line that a person types. A script gets the error `missing`.
pub fn line(
    context: &Context,
    question: Question,
    missing: Refusal,
    then: impl Fn(&mut Context, &str, &mut Turn) -> Outcome + Send + Sync + 'static,
) -> Outcome {
    if !context.output.can_ask() {
        return Err(missing);
    }
    Ok(prompt(question, Arc::new(then)))
}

fn prompt(question: Question, attempt: Attempt) -> Answer {
    Answer::Ask {
        question: question.clone(),
        then: Box::new(move |context, line, turn| {
            let outcome = attempt(context, line, turn);
            ask_again_if_refused(outcome, question, attempt)
        }),
    }
}

/// Asks the question again if the command is refused, even after its jobs and
/// further questions.
fn ask_again_if_refused(outcome: Outcome, asked: Question, attempt: Attempt) -> Outcome {
    match outcome {
        Err(refusal) if asked.kind == QuestionKind::Talk => Err(refusal),
        // No other password would help: it is the name that is wrong.
        Err(refusal)
            if asked.kind == QuestionKind::Password
                && [Cause::NotFound, Cause::NameTaken].contains(&refusal.cause) =>
        {
            Err(refusal)
        }
        Err(refusal) => {
            let complaint = Some(refusal.message.into());
            Ok(prompt(Question { complaint, ..asked }, attempt))
        }
        Ok(Answer::Later(job)) => later(job.map(Ok), move |context, rest, turn| {
            ask_again_if_refused(rest(context, turn), asked, attempt)
        }),
        Ok(Answer::Ask { question, then }) => {
            let then = move |context: &mut Context, line: &str, turn: &mut Turn| {
                ask_again_if_refused(then(context, line, turn), asked, attempt)
            };
            Ok(Answer::Ask {
                question,
                then: Box::new(then),
            })
        }
        Ok(answer) => Ok(answer),
    }
}
