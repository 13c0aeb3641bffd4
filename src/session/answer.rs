//! What a key, a line or a command gives back.

use std::borrow::Cow;
use std::time::Instant;

use futures::FutureExt;
use futures::future::BoxFuture;

use super::context::Context;
use super::turn::Turn;
use crate::model::Refusal;
use crate::ui::{Menu, Question, Reply};

/// An answer, or why nothing was done.
pub type Outcome = Result<Answer, Refusal>;

/// The rest of a command, to be run when what it waits for has come.
pub type Continuation = Box<dyn FnOnce(&mut Context, &mut Turn) -> Outcome + Send>;

/// The rest of a command, to be run with the line that it has asked for.
pub type OnAnswer = Box<dyn FnOnce(&mut Context, &str, &mut Turn) -> Outcome + Send>;

/// Slow work. It yields the rest of its command.
pub type Job = BoxFuture<'static, Continuation>;

/// The rest of a command, and when to run it.
pub struct Delayed {
    pub until: Instant,
    pub then: Continuation,
}

/// What the session is to do next.
pub enum Answer {
    /// Shows the reply.
    Now(Reply),
    /// Shows the board of the player's activity, with a sentence if there is one.
    Board(Option<Cow<'static, str>>),
    /// Waits for the job, and takes no input until then. So replies stay in order.
    Later(Job),
    /// Takes no input until that moment, and then goes on.
    Delayed(Delayed),
    /// Like `Delayed`, but any input stops it.
    Autoplay(Delayed),
    /// Asks a person something, and goes on with the answer. Use the functions in `ask`.
    Ask {
        question: Question,
        then: OnAnswer,
    },
    /// Opens a menu, and shows the reply if there is one.
    Menu {
        menu: Menu,
        reply: Option<Reply>,
    },

    /// Shows a sentence, and leaves any document or line as it is.
    Aside(Cow<'static, str>),

    /// Says goodbye, and ends the session.
    Quit,
    Nothing,
}

impl From<Reply> for Outcome {
    fn from(reply: Reply) -> Self {
        Ok(Answer::Now(reply))
    }
}

/// Answers with the board.
pub fn board() -> Outcome {
    Ok(Answer::Board(None))
}

/// Answers with the board and a sentence.
pub fn board_with(note: impl Into<Cow<'static, str>>) -> Outcome {
    Ok(Answer::Board(Some(note.into())))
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

/// Lets the other connections have their turn, and then continues with `then`.
pub fn next_turn(
    then: impl FnOnce(&mut Context, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let rest: Continuation = Box::new(then);
    Ok(Answer::Later(std::future::ready(rest).boxed()))
}

/// Answers with `then` once the player is `saved`, or has been told that saving fails.
pub fn once_saved(
    saved: impl Future<Output = bool> + Send + 'static,
    then: impl FnOnce(&mut Context, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    later(saved.map(Ok), |context, is_saved, turn| {
        if !is_saved {
            context.output.notice(
                "The server cannot save right now. If it restarts first, this will be undone.",
                turn,
            );
        }
        then(context, turn)
    })
}
