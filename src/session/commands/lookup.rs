//! Looking things up: tables, players and statistics.

use std::num::NonZeroU16;

use futures::FutureExt;

use super::command::{Args, Commands, Offer};
use super::host;
use crate::game::Variant;

use crate::model::{Cause, Listing, Merit, Refusal, Table};
use crate::session::answer::Outcome;
use crate::session::answer::{Answer, later};
use crate::session::context::Context;
use crate::session::live_page::Subject;

use crate::session::turn::Turn;
use crate::ui::screen::Frame;
use crate::ui::{GameLink, Reply, Section, TopPage, WhoPage};

const TOP_ROWS: usize = 10;

/// A page of `/who` fits an 80x24 screen; a bot has no such edge.
const WHO_ROWS: usize = 15;
const WHO_ROWS_FOR_BOTS: usize = 100;

pub fn top(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let words: Vec<&str> = args.text.split_whitespace().collect();
    let table = Table::parse(&words, context.state()?.position.variant)?;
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
        Subject::Standings => host::race_in_front(context).map_or(Ok(Answer::Nothing), |race| {
            show(context, Reply::Standings(race))
        }),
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
    let replayable = context.seat.past_games(turn.now).replayable(ids).map(Ok);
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
    let (players, online) = context.seat.hub().who((page - 1) * rows, rows, turn.now);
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
            "The daily Threes!",
            "top daily threes",
            "Today's board, one try each",
        ),
        (
            "Yesterday's daily",
            "top daily yesterday",
            "How it ended, with its replays",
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
        .chain([
            "today",
            "week",
            "all",
            "daily",
            "yesterday",
            "ratings",
            "bots",
        ])
        .collect()
}

pub fn whois(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    later(
        context.seat.archive().dossier(args.name()?, turn.now.day()),
        |_, (dossier, _), _| Reply::Whois(Box::new(dossier)).into(),
    )
}

pub fn stats(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let name = args
        .optional_name()?
        .map_or_else(|| context.seat.own_name(), Ok)?;
    later(
        context.seat.archive().dossier(name, turn.now.day()),
        |_, (dossier, games), _| Reply::Stats(Box::new(dossier), games).into(),
    )
}
