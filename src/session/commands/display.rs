//! Choosing a display.

use super::command::Args;
use super::play;
use crate::hub::hall::arrivals;
use crate::hub::hall::contests;
use crate::model::League;
use crate::session::activities;
use crate::session::answer::Outcome;
use crate::session::context::Context;
use crate::session::output::Format;
use crate::session::turn::Turn;
use crate::ui::Reply;

pub fn screen(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    for_people(Format::Screen, context, args, turn)
}

pub fn plain(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    for_people(Format::Plain, context, args, turn)
}

/// Declares the client a bot. The format becomes JSON, its games count in the
/// bots' league, and it is asked no questions.
pub fn json(context: &mut Context, _: Args, turn: &mut Turn) -> Outcome {
    context.output.check_format(Format::Json)?;
    context
        .seat
        .look(|hall, me| contests::check_bot_may_take_over(hall, me, turn.now))?;
    context
        .seat
        .visit(|hall, me| arrivals::set_league(hall, me, League::Bots))?;
    // A script with a key is read-only at first if its player's place is held.
    context.seat.take_over_if_free(turn.now);
    context.has_changed_nothing = false;
    if !activities::read(&context.seat, |activity, _, _| {
        Ok(activity.is_available_in_json())
    })? {
        activities::end(&context.seat, turn.now)?;
    }
    context.output.set_format(Format::Json, turn);
    let mut hello = context.hello()?;
    if let Err(refusal) = context.seat.check_may_change() {
        hello.advice.push(refusal.message.into());
    }
    Reply::report(hello).into()
}

/// Undoes all that `/json` does.
fn for_people(format: Format, context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    context.output.check_format(format)?;
    context
        .seat
        .visit(|hall, me| arrivals::set_league(hall, me, League::People))?;
    context.output.set_format(format, turn);
    if context.output.is_speech() {
        context.output.notice("/menu lists what there is to do. /set speech brief leaves out the board after each move.", turn);
    }
    play::board(context, args, turn)
}
