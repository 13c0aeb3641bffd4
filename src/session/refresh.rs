//! Keeping the open document up to date, by running its command again.

use futures::FutureExt;

use super::Turn;
use super::answer::{Answer, Outcome, later};
use super::commands::COMMANDS;
use super::context::Context;
use crate::ui::Reply;

/// Puts the command's document in place of the open one, if it is time for that.
pub fn if_due(context: &mut Context, turn: &mut Turn) -> Outcome {
    let screen_view = context.output.screen_view();
    let Some(command) =
        screen_view.and_then(|screen_view| screen_view.take_due_refresh(turn.now.instant))
    else {
        return Ok(Answer::Nothing);
    };
    // The player has not typed this command, so it must not lower the guard.
    let guard = std::mem::take(&mut context.move_guard);
    let outcome = COMMANDS.run(context, &command, turn);
    context.move_guard = guard;
    replace_document(context, outcome)
}

/// Replaces the open document. If the command is refused now, as when a race
/// has ended, the document stays as it was.
fn replace_document(context: &mut Context, outcome: Outcome) -> Outcome {
    match (outcome, context.output.screen()) {
        (Ok(Answer::Later(job)), _) => {
            return later(job.map(Ok), |context, rest, turn| {
                let outcome = rest(context, turn);
                replace_document(context, outcome)
            });
        }
        (Ok(Answer::Now(Reply::Report(report))), Some(screen)) => {
            screen.refresh_document(report.document());
        }
        _ => {}
    }
    Ok(Answer::Nothing)
}
