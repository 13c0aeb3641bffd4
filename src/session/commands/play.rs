//! Starting, changing and leaving games.

use super::{Args, Outcome, Session, Turn};
use crate::game::Variant;
use crate::model::{Cause, Mode};
use crate::ui::Reply;

pub fn board(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    session.repaint();
    if let Some(viewing) = session.viewing() {
        return viewing.reply().into();
    }
    if session.is_bot() {
        return session.state();
    }
    Reply::State {
        state: session.seat.view()?.state,
        moves: None,
        note: None,
    }
    .into()
}

/// Goes on at once unless a person would give up a ranked game in play.
pub fn giving_up(
    session: &mut Session,
    question: &'static str,
    turn: &mut Turn,
    then: impl FnOnce(&mut Session, &mut Turn) -> Outcome + Send + 'static,
) -> Outcome {
    let state = session.own_state()?;
    let at_stake = state.mode != Mode::Practice && state.position.moves > 0 && !state.position.over;
    if at_stake {
        session.confirm(question, turn, then)
    } else {
        then(session, turn)
    }
}

pub fn new(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let seed =
        args.optional_number("a seed: that is a whole number from 0 to 18446744073709551615")?;
    session.seat.check_replaceable()?;
    giving_up(
        session,
        "Give up this game and start again? y confirms.",
        turn,
        move |session, turn| {
            session.seat.start_again(seed, turn.now)?;
            match seed {
                Some(seed) => session.state_with(format!("A practice game from seed {seed}.")),
                None => session.state(),
            }
        },
    )
}

pub fn switch(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let [Some(name), size] = args.words()? else {
        let games: Vec<_> = Variant::games()
            .map(|game| format!("/play {} ({})", game.name(), game.about().summary))
            .collect();
        return Cause::BadArgument.refuse(format!("Use /play GAME [SIZE]: {}.", games.join(", ")));
    };
    let variant = Variant::parse(name, size).map_err(|why| Cause::BadArgument.because(why))?;
    session.seat.switch_game(variant, turn.now)?;
    session.state()
}

pub fn daily(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    session.seat.open_daily(turn.now)?;
    session.state_with("Today's board: the same for all, and one try. /leave puts it aside.")
}

pub fn go_on(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    if let Some(viewing) = session.viewing() {
        return viewing.toggle(turn.now.instant).into();
    }
    session.paused = None;
    session.state()
}

pub fn quit(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    Reply::Bye {
        code: session.useful_code(),
    }
    .into()
}
