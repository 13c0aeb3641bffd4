//! What a key, a line or a command gives back.

use std::borrow::Cow;
use std::time::Instant;

use futures::FutureExt;
use futures::future::BoxFuture;

use super::context::Context;
use super::turn::Turn;
use crate::model::Refusal;
use crate::ui::{Menu, Reply};

/// An answer, or why nothing was done.
pub type Outcome = Result<Answer, Refusal>;

/// The rest of a command, to be run when what it waits for has come.
pub type Continuation = Box<dyn FnOnce(&mut Context, &mut Turn) -> Outcome + Send>;

/// The rest of a command, to be run with the line that it has asked for.
pub type TakesLine = Box<dyn FnOnce(&mut Context, &str, &mut Turn) -> Outcome + Send>;

/// Slow work. It yields the rest of its command.
pub type Job = BoxFuture<'static, Continuation>;

/// What the session is to do next.
pub enum Answer {
    /// Shows the reply.
    Now(Reply),
    /// Waits for the job, and takes no input until then. So replies stay in order.
    Later(Job),
    /// Takes no input until that moment, and then goes on.
    At {
        moment: Instant,
        then: Continuation,
    },
    /// Shows the question, and goes on only after a yes.
    Confirm {
        question: &'static str,
        then: Continuation,
    },
    /// Gives the keys to a menu, and shows the reply if there is one.
    Menu {
        menu: Menu,
        reply: Option<Reply>,
    },

    /// Shows a sentence, and leaves any page or line as it is.
    Aside(Cow<'static, str>),
    /// Asks for a line, and goes on with it. `complaint` says what was wrong with the last try.
    Prompt {
        field: Field,
        complaint: Option<Refusal>,
        then: TakesLine,
    },
    /// Says goodbye, and ends the session.
    Quit,
    Nothing,
}

/// Something that a person is asked to type.
#[derive(Clone, Copy)]
pub struct Field {
    /// The question, as a sentence.
    pub request: &'static str,
    /// What stands before the typing.
    pub label: &'static str,
    pub kind: FieldKind,
}

/// How a field's line is treated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldKind {
    /// If it is refused, it is asked for again. Otherwise the second try would be played as keys.
    Word,
    /// As a word, and masked.
    Password,
    /// A message, which is asked for once.
    Talk,
}

impl From<Reply> for Outcome {
    fn from(reply: Reply) -> Self {
        Ok(Answer::Now(reply))
    }
}

/// Answers with `then`, once `work` has succeeded.
pub fn later<T: Send + 'static>(
    work: impl Future<Output = Result<T, Refusal>> + Send + 'static,
    then: impl FnOnce(&mut Context, T, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let rest = |result: Result<T, Refusal>| -> Continuation {
        Box::new(|context, turn| then(context, result?, turn))
    };
    Ok(Answer::Later(work.map(rest).boxed()))
}

/// Lets the other connections have their turn, and then goes on with `then`.
pub fn next_turn(
    then: impl FnOnce(&mut Context, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let rest: Continuation = Box::new(then);
    Ok(Answer::Later(std::future::ready(rest).boxed()))
}

/// Answers with `then` once the player is saved, or has been told that saving fails.
pub fn once_saved(
    context: &Context,
    then: impl FnOnce(&mut Context, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    later(context.seat.saved().map(Ok), |context, is_saved, turn| {
        if !is_saved {
            context.output.notice(
                "Saving fails on the server, so a restart before it works again would undo this.",
                turn,
            );
        }
        then(context, turn)
    })
}
