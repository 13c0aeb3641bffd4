//! Looking things up: tables, players, statistics and replays.

use super::command::Args;
use crate::hub::Replay;
use crate::model::{Cause, GameId, Table};
use crate::session::answer::Outcome;
use crate::session::answer::{Answer, later, next_turn};
use crate::session::context::Context;
use crate::session::pace::Cost;
use crate::session::replay::ReplayViewer;
use crate::session::turn::Turn;
use crate::ui::{Envelope, ReplayInfo, Reply};

const TOP_ROWS: usize = 10;
const MOVES_PER_PIECE: usize = 8 << 10;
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

                opening: recording.at(0),
                end: *game.position(),
            };
            if let Some(Envelope { before, after }) = context.output.envelope(&info) {
                context.output.write_part(&before, turn);
                return send_moves(context, replay, 0, after, turn);
            }
            context.seat.return_unless_racing(turn.now)?;
            context.scene.open_replay(ReplayViewer::new(replay));
            Reply::Replay(Box::new(info)).into()
        },
    )
}

/// Writes a game's moves after the first `sent`, and then `ending`. The longest game has two
/// million, so they go a piece at a time, as fast as the client reads them.
fn send_moves(
    context: &mut Context,
    replay: Replay,
    sent: usize,
    ending: String,
    turn: &mut Turn,
) -> Outcome {
    let piece: String = replay
        .recording
        .letters(sent)
        .take(MOVES_PER_PIECE)
        .collect();
    context.output.write_part(&piece, turn);
    if piece.len() < MOVES_PER_PIECE {
        context.output.write_part(&ending, turn);
        return Ok(Answer::Nothing);
    }
    context.throttle.charge_work(Cost::INPUT, turn.now.instant);
    next_turn(move |context, turn| {
        send_moves(context, replay, sent + MOVES_PER_PIECE, ending, turn)
    })
}
