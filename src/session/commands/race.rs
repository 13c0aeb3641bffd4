//! Getting into races, and out of whatever is in front of the player.

use super::command::Args;
use crate::model::Mode;
use crate::session::answer::Outcome;
use crate::session::ask;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::Reply;

pub fn join_lobby(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    let text = match context.seat.join_lobby(turn.now)? {
        1 => "You are in the lobby. If nobody comes, the solver races you.".into(),
        count => format!("You are in the lobby, one of {count}."),
    };
    Reply::Said(text).into()
}

pub fn invite(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.name()?;
    let guest = context.seat.invite(name, turn.now)?;
    Reply::Said(format!(
        "You have invited {guest}, who has a minute to /join you."
    ))
    .into()
}

pub fn join(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.name()?;
    context.seat.accept(name, turn.now)?;
    Reply::Said("You have joined the race.".into()).into()
}

pub fn rematch(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    context.seat.rematch(turn.now)?;
    Reply::Said("You are in for a rematch.".into()).into()
}

pub fn leave(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    let back = || Reply::Done("Back at your own game.".into()).into();
    if context.scene.close() {
        return back();
    }
    let leave = move |context: &mut Context, turn: &mut Turn| {
        context.seat.leave(turn.now)?;
        back()
    };
    let racing =
        context.seat.state()?.mode == Mode::Race && context.seat.check_not_racing().is_err();
    if racing {
        ask::confirm_giving_up(context, "Give up the race? y confirms.", turn, leave)
    } else {
        leave(context, turn)
    }
}
