//! Choosing a display.

use super::command::Args;
use super::play;
use crate::model::{Cause, League};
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

/// Whoever sends this says that they are a bot. That is three things: the format is JSON, their
/// games count among the bots', and they are asked nothing.
pub fn json(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    context.seat.set_league(League::Bots)?;
    if !context.output.is_for_a_page() {
        context.output.set_format(Format::Json, turn);
    }
    context.allow_questions(false);
    context.clear_front();
    Reply::report(context.hello()?).into()
}

/// Undoes all that `/json` does.
fn for_people(format: Format, context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    if context.output.is_for_a_page() {
        return Cause::NotAllowed
            .refuse("A page has its own display. That one is for telnet and SSH.");
    }
    context.seat.set_league(League::People)?;
    context.output.set_format(format, turn);
    context.follow_settings();
    context.allow_questions(true);
    if context.can_ask() && context.output.screen().is_none() {
        context.output.notice("/menu lists what there is to do. /set speech brief leaves out the board after each move.", turn);
    }
    play::board(context, args, turn)
}
