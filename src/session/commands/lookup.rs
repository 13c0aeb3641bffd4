//! Looking things up: tables, players, statistics and replays.

use super::command::Args;
use crate::model::{Cause, GameId, Table};
use crate::session::answer::Outcome;
use crate::session::answer::later;
use crate::session::context::Context;
use crate::session::replay::ReplayViewer;
use crate::session::turn::Turn;
use crate::ui::{ReplayInfo, Reply};

const TOP_ROWS: usize = 10;
/// A page of `/who` fits an 80x24 screen; a bot has no such edge.
const WHO_ROWS: usize = 15;
const WHO_ROWS_FOR_BOTS: usize = 100;

pub fn top(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let table = Table::parse(
        &args.text.split_whitespace().collect::<Vec<_>>(),
        context.seat.state()?.position.variant,
    )?;
    Reply::Top(Box::new(context.seat.top(table, TOP_ROWS, turn.now)?)).into()
}

pub fn who(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let page = args
        .optional_number::<std::num::NonZeroU16>("a page number")?
        .map_or(1, |page| usize::from(page.get()));
    let rows = if context.output.is_protocol() {
        WHO_ROWS_FOR_BOTS
    } else {
        WHO_ROWS
    };
    let (players, online) = context.seat.who((page - 1) * rows, rows, turn.now);
    let pages = online.div_ceil(rows);
    if page > pages {
        return Cause::BadArgument.refuse(format!("There is no page {page}: the last is {pages}."));
    }
    Reply::Who {
        players,
        page,
        pages,
        online,
    }
    .into()
}

pub fn whois(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    later(
        context.seat.archive().dossier(args.name()?),
        |_, (dossier, _), _| Reply::Whois(Box::new(dossier)).into(),
    )
}

pub fn stats(context: &mut Context, args: Args, _: &mut Turn) -> Outcome {
    let name = args.optional_name()?.unwrap_or(context.seat.handle()?.name);
    later(
        context.seat.archive().dossier(name),
        |_, (dossier, games), _| Reply::Stats(Box::new(dossier), games).into(),
    )
}

pub fn replay(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let given = args
        .optional_number("a game's id: those are in /top")?
        .map(GameId);
    let last = || context.seat.last_game().ok()?;
    let id = given.or_else(last).ok_or_else(|| {
        Cause::NotFound.because("You have finished no game yet. /top has others' ids.")
    })?;
    later(
        context.seat.archive().replay(id, turn.now.day()),
        move |context, replay, turn| {
            let recording = &replay.recording;
            let game = recording.game();
            let info = ReplayInfo {
                id,
                player: replay.player,
                seed: game.seed(),
                letters: recording.letters(),
                opening: recording.at(0),
                end: *game.position(),
            };
            // A bot has the whole game in the reply.
            if !context.output.is_protocol() {
                context.seat.return_unless_racing(turn.now)?;
                context.scene.open_replay(ReplayViewer::new(replay));
            }
            Reply::Replay(Box::new(info)).into()
        },
    )
}
