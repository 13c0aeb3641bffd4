//! Getting into races, and out of whatever is in front of the player.

use super::command::Args;
use crate::model::{Event, Mode};
use crate::session::answer::{Field, FieldKind, Outcome};
use crate::session::ask;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::Reply;

const RIVAL: Field = Field {
    request: "Whom do you invite?",
    label: "Name: ",
    kind: FieldKind::Word,
};

/// On the screen it stands among the race's other notices, and goes with them.
fn posted(text: String) -> Outcome {
    Reply::Posted(Event::notice(text).into()).into()
}

pub fn join_lobby(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    let text = match context.seat.join_lobby(turn.now)? {
        1 => "You are in the lobby. If nobody comes, the solver races you.".into(),
        count => format!("You are in the lobby, one of {count}."),
    };
    posted(text)
}

pub fn invite(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    args.wanted(RIVAL, name)
        .obtain(context, turn, |context, name, turn| {
            let guest = context.seat.invite(name.parse()?, turn.now)?;
            posted(format!(
                "You have invited {guest}, who has a minute to /join you."
            ))
        })
}

pub fn join(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.name()?;
    context.seat.accept(name, turn.now)?;
    posted("You have joined the race.".into())
}

pub fn rematch(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    context.seat.rematch(turn.now)?;
    posted("You are in for a rematch.".into())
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
