//! Looking things up: tables, players, statistics and replays.

use std::num::NonZeroU16;

use futures::FutureExt;

use super::command::{Args, Commands, Offer};
use crate::game::Variant;
use crate::hub::Replay;
use crate::model::{Cause, GameId, Listing, Merit, Refusal, Table};
use crate::session::answer::Outcome;
use crate::session::answer::{Answer, later, next_turn};
use crate::session::context::Context;
use crate::session::live_page::Subject;
use crate::session::pace::Cost;
use crate::session::replay::ReplayViewer;
use crate::session::turn::Turn;
use crate::ui::screen::Frame;
use crate::ui::{Envelope, GameLink, ReplayInfo, Reply, Section, TopPage, WhoPage};

const TOP_ROWS: usize = 10;
const MOVES_PER_PIECE: usize = 8 << 10;
/// A page of `/who` fits an 80x24 screen; a bot has no such edge.
const WHO_ROWS: usize = 15;
const WHO_ROWS_FOR_BOTS: usize = 100;

pub fn top(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let words: Vec<&str> = args.text.split_whitespace().collect();
    let table = Table::parse(&words, context.seat.state()?.position.variant)?;
    with_top(context, table, turn, |_, reply| reply.into())
}

pub fn who(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let page: Option<NonZeroU16> = args.optional_number("a page number")?;
    who_page(context, page.map_or(1, |page| page.get().into()), turn)?.into()
}

/// Looks up again what the open page shows.
pub fn refresh_page(context: &mut Context, subject: Subject, turn: &mut Turn) -> Outcome {
    let show = |context: &mut Context, reply: Reply| {
        if let Some(screen) = context.output.screen() {
            screen.refresh_page(&reply);
        }
        Ok(Answer::Nothing)
    };
    match subject {
        Subject::Top(table) => with_top(context, table, turn, show),
        // A page that is no longer there stays as it was.
        Subject::Who(page) => {
            who_page(context, page, turn).map_or(Ok(Answer::Nothing), |reply| show(context, reply))
        }
    }
}

/// A person is also told how each game can be seen, which the store may have to be asked.
fn with_top(
    context: &mut Context,
    table: Table,
    turn: &Turn,
    then: fn(&mut Context, Reply) -> Outcome,
) -> Outcome {
    let rows = TOP_ROWS.max(screen_rows(context));
    let top = context.seat.top(table, rows, turn.now)?;
    if !context.output.is_for_a_person() || table.listing == Listing::Ratings {
        return then(context, top.into());
    }
    let mut games = Vec::new();
    for row in top.first.iter().chain(&top.near) {
        if let Merit::Game { id, .. } = row.merit {
            games.push((row.handle.name, id));
        }
    }
    let ids = games.iter().map(|&(_, id)| id).collect();
    // The table itself needs no store, so it is shown even if that cannot be read.
    let replayable = context
        .seat
        .archive()
        .replayable(ids, turn.now.day())
        .map(Ok);
    later(replayable, move |context, replayable, _| {
        let mut links = Vec::new();
        for (player, id) in games {
            match &replayable {
                Ok(open) if open.contains(&id) => links.push((id, GameLink::Replay)),
                _ if context.seat.can_watch(player, id) => links.push((id, GameLink::Watch)),
                Ok(_) => links.push((id, GameLink::Closed)),
                Err(_) => {}
            }
        }
        then(context, Reply::Top(Box::new(TopPage { top, links })))
    })
}

fn who_page(context: &mut Context, page: usize, turn: &Turn) -> Result<Reply, Refusal> {
    let rows = if context.output.is_protocol() {
        WHO_ROWS_FOR_BOTS
    } else {
        WHO_ROWS.max(screen_rows(context))
    };
    let (players, online) = context.seat.who((page - 1) * rows, rows, turn.now);
    let pages = online.div_ceil(rows);
    if page > pages {
        return Cause::BadArgument.refuse(format!("There is no page {page}: the last is {pages}."));
    }
    Ok(Reply::Who(Box::new(WhoPage {
        players,
        page,
        pages,
        online,
    })))
}

/// How many rows of a table the screen has room for. No other display has any to fill.
fn screen_rows(context: &mut Context) -> usize {
    match context.output.screen() {
        Some(_) => Frame::of(context.window()).table_rows(),
        None => 0,
    }
}

/// For the menu: the table of the game in front, and the way to the others.
pub fn offers(_: &Context) -> Vec<Offer> {
    vec![
        Offer::new(
            Section::Tables,
            "Top scores",
            "top",
            "The best of all time at this game",
        )
        .key('t'),
        Offer::new(
            Section::Tables,
            "More tables",
            "menu tables",
            "Today, the week, the daily, ratings",
        )
        .key('f'),
    ]
}

pub fn all_tables() -> Vec<Offer> {
    let tables = [
        ("Today", "top today", "This game's best since midnight UTC"),
        ("This week", "top week", "This game's best since Monday"),
        ("All time", "top", "This game's best ever"),
        (
            "The daily board",
            "top daily",
            "Today's board, one try each",
        ),
        (
            "Race ratings",
            "top ratings",
            "From open races between registered players",
        ),
        ("Bots", "top bots", "This game's best by programs"),
    ];
    let offer = |(label, command, summary)| Offer::new(Section::Tables, label, command, summary);
    tables.into_iter().map(offer).collect()
}

pub fn top_words(_: &Commands, _: &[&str]) -> Vec<&'static str> {
    let games = Variant::games().map(Variant::name);
    games
        .chain(["today", "week", "all", "daily", "ratings", "bots"])
        .collect()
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
