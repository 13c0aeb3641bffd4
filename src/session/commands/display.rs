//! Choosing a display.

use super::command::Args;
use super::play;
use crate::model::League;
use crate::session::answer::Outcome;
use crate::session::context::Context;
use crate::session::output::Format;
use crate::session::scene::Scene;
use crate::session::turn::Turn;
use crate::ui::{self, Reply};

pub fn screen(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    for_people(Format::Screen, context, args, turn)
}

pub fn plain(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    for_people(Format::Lines(ui::PLAIN), context, args, turn)
}

/// Whoever sends this says that they are a bot. That is three things: the format is JSON, their
/// games count among the bots', and they are asked nothing.
pub fn json(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    context.seat.set_league(League::Bots)?;
    context.output.set_format(Format::Lines(ui::JSON), turn);
    context.allow_questions(false);
    context.scene = Scene::Hall;
    Reply::from(context.hello()?).into()
}

/// Undoes all that `/json` does.
fn for_people(format: Format, context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    context.seat.set_league(League::People)?;
    context.output.set_format(format, turn);
    context.allow_questions(true);
    play::board(context, args, turn)
}
