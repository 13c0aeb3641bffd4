//! Starting, changing and leaving games.

use super::command::Args;
use crate::game::Variant;
use crate::model::Cause;
use crate::session::answer::Outcome;
use crate::session::ask;
use crate::session::context::Context;
use crate::session::scene::Scene;
use crate::session::turn::Turn;
use crate::ui::Reply;

pub fn board(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    context.output.redraw_all();
    if let Some(viewer) = context.scene.viewer() {
        return viewer.reply().into();
    }
    // A program is told of a game that it watches by events, and here gets its own.
    if context.output.is_protocol() {
        return context.board()?.into();
    }
    Reply::board(context.seat.view()?.state).into()
}

pub fn new(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let seed =
        args.optional_number("a seed: that is a whole number from 0 to 18446744073709551615")?;
    context.seat.check_replaceable()?;
    ask::confirm_giving_up(
        context,
        "Give up this game and start again? y confirms.",
        turn,
        move |context, turn| {
            context.seat.start_again(seed, turn.now)?;
            match seed {
                Some(seed) => context
                    .board_with(format!("A practice game from seed {seed}."))?
                    .into(),
                None => context.board()?.into(),
            }
        },
    )
}

pub fn switch(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [Some(name), size] = args.words()? else {
        let games: Vec<_> = Variant::games()
            .map(|game| format!("/play {} ({})", game.name(), game.about().summary))
            .collect();
        return Cause::BadArgument.refuse(format!("Use /play GAME [SIZE]: {}.", games.join(", ")));
    };
    let variant = Variant::parse(name, size).map_err(|why| Cause::BadArgument.because(why))?;
    context.seat.switch_game(variant, turn.now)?;
    context.board()?.into()
}

pub fn daily(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    context.seat.open_daily(turn.now)?;
    context
        .board_with("Today's board: the same for all, and one try. /leave puts it aside.")?
        .into()
}

pub fn go_on(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    args.none()?;
    if let Some(viewer) = context.scene.viewer() {
        viewer.toggle(turn.now.instant);
        return viewer.reply().into();
    }
    context.scene = Scene::Hall;
    context.board()?.into()
}

pub fn quit(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    args.none()?;
    Reply::Bye {
        code: context.useful_code(),
    }
    .into()
}
