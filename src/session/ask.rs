//! Asking a person before going on. Where nobody is there to ask, a command goes on without.

use std::sync::Arc;

use futures::FutureExt;

use super::answer::{Answer, Field, FieldKind, Outcome, later};
use super::context::Context;
use super::turn::Turn;
use crate::model::{Cause, Mode, Refusal};

/// Goes on after a yes, or at once if nobody can be asked.
pub fn confirm(
    context: &mut Context,
    question: &'static str,
    turn: &mut Turn,
    then: impl FnOnce(&mut Context, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    if !context.can_ask() {
        return then(context, turn);
    }
    Ok(Answer::Confirm {
        question,
        then: Box::new(then),
    })
}

/// Asks only if the player would give up a ranked game in which they have moved.
pub fn confirm_giving_up(
    context: &mut Context,
    question: &'static str,
    turn: &mut Turn,
    then: impl FnOnce(&mut Context, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let state = context.seat.state()?;
    let is_in_play = state.position.moves > 0 && !state.position.over;
    if is_in_play && state.mode != Mode::Practice {
        confirm(context, question, turn, then)
    } else {
        then(context, turn)
    }
}

/// An argument that a person may leave out, and is then asked for.
#[derive(Clone)]
pub struct Wanted {
    pub field: Field,
    pub given: Option<String>,
    /// The answer if it was left out and nobody can be asked.
    pub missing: Refusal,
}

/// The rest of a command, which may be tried with one line after another.
type Attempt = Arc<dyn Fn(&mut Context, &str, &mut Turn) -> Outcome + Send + Sync>;

impl Wanted {
    /// Goes on with what was given, or else with what the person types.
    pub fn obtain(
        &self,
        context: &mut Context,
        turn: &mut Turn,
        then: impl Fn(&mut Context, &str, &mut Turn) -> Outcome + Send + Sync + 'static,
    ) -> Outcome {
        match &self.given {
            Some(given) => then(context, given, turn),
            None if context.can_ask() => Ok(prompt(self.field, None, Arc::new(then))),
            None => Err(self.missing.clone()),
        }
    }
}

fn prompt(field: Field, complaint: Option<Refusal>, attempt: Attempt) -> Answer {
    let then = move |context: &mut Context, line: &str, turn: &mut Turn| {
        let outcome = attempt(context, line, turn);
        ask_again_if_refused(outcome, field, attempt)
    };
    Answer::Prompt {
        field,
        complaint,
        then: Box::new(then),
    }
}

/// Follows a command through its jobs and further questions, to where it is answered or refused.
fn ask_again_if_refused(outcome: Outcome, field: Field, attempt: Attempt) -> Outcome {
    match outcome {
        Err(refusal) if field.kind == FieldKind::Talk => Err(refusal),
        // No other password would help: it is the name that is wrong.
        Err(refusal)
            if field.kind == FieldKind::Password
                && [Cause::NotFound, Cause::NameTaken].contains(&refusal.cause) =>
        {
            Err(refusal)
        }
        Err(refusal) => Ok(prompt(field, Some(refusal), attempt)),
        Ok(Answer::Later(job)) => later(job.map(Ok), move |context, rest, turn| {
            ask_again_if_refused(rest(context, turn), field, attempt)
        }),
        Ok(Answer::Prompt {
            field: inner,
            complaint,
            then,
        }) => {
            let then = move |context: &mut Context, line: &str, turn: &mut Turn| {
                ask_again_if_refused(then(context, line, turn), field, attempt)
            };
            Ok(Answer::Prompt {
                field: inner,
                complaint,
                then: Box::new(then),
            })
        }
        Ok(answer) => Ok(answer),
    }
}
