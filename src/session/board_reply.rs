//! Answering with the board of the player's activity.

use std::borrow::Cow;

use super::activities;
use super::context::Context;
use crate::clock::Now;
use crate::model::Mode;
use crate::model::Refusal;
use crate::session::Turn;
use crate::ui::scene::MoveKeys;
use crate::ui::{Moves, Reply, Scene};

/// Makes the reply with the current board. Without a `note`, a display that does not show
/// the scene gets its caption.
pub fn make(
    context: &Context,
    note: Option<Cow<'static, str>>,
    now: Now,
) -> Result<Reply, Refusal> {
    let scene = activities::scene(&context.seat, now)?;

    Ok(Reply::State {
        state: scene.state,
        // Brief speech leaves out the board after a step, as it does after a move.
        moves: (scene.move_keys == MoveKeys::Step && note.is_none()).then(Moves::default),
        note: note.or(scene.caption.filter(|_| !context.output.shows_scene())),
        verdict: scene.verdict,
    })
}

/// Sends a board reply. A screen reader is also told what a screen would show
/// around the board and on its card.
pub fn send(context: &mut Context, reply: &Reply, turn: &mut Turn) {
    let Context { seat, output, .. } = context;
    if !output.is_speech() {
        return output.reply(reply, turn);
    }
    let now = turn.now;
    let commentary = activities::read(seat, |activity, hall, me| {
        Ok(activity.commentary(hall, me, now))
    });
    output.lines(turn).lines(commentary.unwrap_or_default());
    output.reply(reply, turn);
    let is_first_sight = matches!(reply, Reply::State { moves: None, .. });
    if let Ok(scene) = activities::scene(seat, now)
        && scene.verdict.is_none()
        && (scene.card.is_some()
            || scene.state.mode == Mode::Puzzle
            || (is_first_sight && scene.kind != Scene::OWN_GAME))
    {
        let hints = scene
            .actions
            .iter()
            .map(|action| action.sentence(output.has_single_keys()));
        let hints: Vec<String> = hints.collect();
        output.lines(turn).hanging_line(&hints.join(" "));
    }
}
