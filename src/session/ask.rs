//! Asking a person before going on. Where nobody is there to ask, a command goes on without.

use super::answer::{Answer, Field, Outcome};
use super::context::Context;
use super::turn::Turn;
use crate::model::{Mode, Refusal};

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
pub struct Wanted {
    pub field: Field,
    pub given: Option<String>,
    /// The answer if it was left out and nobody can be asked.
    pub missing: Refusal,
}

impl Wanted {
    /// Goes on with what was given, or else with what the person types.
    pub fn obtain(
        self,
        context: &mut Context,
        turn: &mut Turn,
        then: impl FnOnce(&mut Context, &str, &mut Turn) -> Outcome + Send + 'static,
    ) -> Outcome {
        match self.given {
            Some(given) => then(context, &given, turn),
            None if context.can_ask() => Ok(Answer::Prompt {
                field: self.field,
                then: Box::new(then),
            }),
            None => Err(self.missing),
        }
    }
}
