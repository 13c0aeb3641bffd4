//! Getting into races, and out of whatever is in front of the player.

use super::{Args, Outcome, Session, Turn, play};
use crate::model::Mode;
use crate::ui::Reply;

pub fn join_lobby(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    let text = match session.seat.join_lobby(turn.now)? {
        1 => "You are in the lobby. If nobody comes, the solver races you.".into(),
        count => format!("You are in the lobby, one of {count}."),
    };
    Reply::Said(text).into()
}

pub fn invite(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.name()?;
    let guest = session.seat.invite(name, turn.now)?;
    Reply::Said(format!(
        "You have invited {guest}, who has a minute to /join you."
    ))
    .into()
}

pub fn join(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let name = args.name()?;
    session.seat.accept(name, turn.now)?;
    Reply::Said("You have joined the race.".into()).into()
}

pub fn rematch(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    session.seat.rematch(turn.now)?;
    Reply::Said("You are in for a rematch.".into()).into()
}

pub fn leave(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    let back = || Reply::Done("Back at your own game.".into()).into();
    if session.pastime.take().is_some() {
        return back();
    }
    let leave = move |session: &mut Session, turn: &mut Turn| {
        session.seat.leave(turn.now)?;
        back()
    };
    let racing =
        session.own_state()?.mode == Mode::Race && session.seat.check_not_racing().is_err();
    if racing {
        play::giving_up(session, "Give up the race? y confirms.", turn, leave)
    } else {
        leave(session, turn)
    }
}
