//! Looking things up: tables, players, statistics and replays.

use super::{Args, Outcome, Session, Turn, account};
use crate::model::{Cause, GameId, Table};
use crate::session::later;
use crate::session::pastime::{Pastime, Viewing};
use crate::ui::{ReplayInfo, Reply};

const TOP_ROWS: usize = 10;
/// A page of `/who` fits an 80x24 screen; a bot has no such edge.
const WHO_ROWS: usize = 15;
const WHO_ROWS_FOR_BOTS: usize = 100;

pub fn top(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let table = Table::parse(
        &args.text.split_whitespace().collect::<Vec<_>>(),
        session.own_state()?.position.variant,
    )?;
    Reply::Top(Box::new(session.seat.top(table, TOP_ROWS, turn.now)?)).into()
}

pub fn who(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let page = args
        .optional_number::<std::num::NonZeroU16>("a page number")?
        .map_or(1, |page| usize::from(page.get()));
    let rows = if session.is_bot() {
        WHO_ROWS_FOR_BOTS
    } else {
        WHO_ROWS
    };
    let (players, online) = session.seat.who((page - 1) * rows, rows, turn.now);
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

pub fn whois(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    later(
        session.seat.archive().dossier(args.name()?),
        |_, (dossier, _), _| Reply::Whois(Box::new(dossier)).into(),
    )
}

pub fn stats(session: &mut Session, args: Args, _: &mut Turn) -> Outcome {
    let name = args
        .optional_name()?
        .unwrap_or(account::handle(session)?.name);
    later(
        session.seat.archive().dossier(name),
        |_, (dossier, games), _| Reply::Stats(Box::new(dossier), games).into(),
    )
}

pub fn replay(session: &mut Session, args: Args, turn: &mut Turn) -> Outcome {
    let given = args
        .optional_number("a game's id: those are in /top")?
        .map(GameId);
    let last = || session.seat.last_game().ok()?;
    let id = given.or_else(last).ok_or_else(|| {
        Cause::NotFound.because("You have finished no game yet. /top has others' ids.")
    })?;
    later(
        session.seat.archive().replay(id, turn.now.day()),
        move |session, replay, turn| {
            let (recording, player) = (&replay.recording, replay.player);
            let (game, letters) = (recording.game(), recording.letters());
            let info = ReplayInfo {
                id,
                player,
                seed: game.seed(),
                letters,
                opening: recording.at(0),
                end: *game.position(),
            };
            // A bot has the whole game in the reply.
            if !session.is_bot() {
                session.seat.return_unless_racing(turn.now)?;
                session.pastime = Some(Box::new(Pastime::Replay(Viewing::new(replay))));
            }
            Reply::Replay(Box::new(info)).into()
        },
    )
}
