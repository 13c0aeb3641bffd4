//! Looking things up: tables, players and statistics.

use std::num::NonZeroU16;

use futures::FutureExt;

use super::blocking;
use super::command::Args;
use crate::clock::Now;
use crate::game::Variant;
use crate::hub::hall::Player;
use crate::hub::{Lookup, Viewer};
use crate::ui::document::Document;

use crate::model::{Cause, Refusal, Table, Top};
use crate::session::activities;
use crate::session::answer::{Outcome, later};
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::Reply;
use crate::ui::reports::{Leaders, Relation, Stats, Who, Whois};
use crate::ui::screen::Canvas;

const TOP_ROWS: usize = 10;

/// A page of `/who` fits an 80x24 screen. A bot has no such limit.
const WHO_ROWS: usize = 15;
const WHO_ROWS_FOR_BOTS: usize = 100;

pub fn top(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let words: Vec<&str> = args.text.split_whitespace().collect();
    let table = Table::parse(&words, activities::variant(&context.seat, turn.now)?)?;
    let rows = TOP_ROWS.max(screen_rows(context));
    let top = table_with_own_row(context, table, rows, turn.now)?;
    if !context.output.can_ask() {
        return Reply::report(Leaders {
            top,
            links: Vec::new(),
        })
        .into();
    }
    // A person is also shown how each game can be viewed, which needs a store
    // query.
    let links = context.seat.past_games(turn.now).links(&top);
    later(links.map(Ok), |_, links, _| {
        Reply::report(Leaders { top, links }).into()
    })
}

/// The `first` rows of a table, and the player's own with their latest score.
pub fn table_with_own_row(
    context: &Context,
    table: Table,
    first: usize,
    now: Now,
) -> Result<Top, Refusal> {
    let viewer = context.seat.visit(|hall, me| {
        let player = hall.roster.subject_of(me)?;
        let viewer = Viewer {
            player: player.id(),
            handle: player.handle(),
            live: None,
        };
        hall.post_scores(viewer.player, now);
        Ok(viewer)
    })?;
    Ok(context
        .seat
        .hub()
        .top(table, now.day(), first, Some(viewer)))
}

pub fn who(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let page: Option<NonZeroU16> = args.optional_number("a page number")?;
    let page: usize = page.map_or(1, |page| page.get().into());
    let rows = if context.output.is_json() {
        WHO_ROWS_FOR_BOTS
    } else {
        WHO_ROWS.max(screen_rows(context))
    };
    let (players, online) = context.seat.hub().who((page - 1) * rows, rows, turn.now);
    let pages = online.div_ceil(rows).max(1);
    if page > pages {
        return Cause::BadArgument.refuse(format!("There is no page {page}: the last is {pages}."));
    }
    let reader = context.handle().ok();
    Reply::report(Who {
        players,
        page,
        pages,
        online,
        reader,
    })
    .into()
}

/// How many rows of a table the screen has room for, or 0 for any other
/// display.
fn screen_rows(context: &mut Context) -> usize {
    match context.output.screen() {
        Some(_) => Canvas::of(context.window()).table_rows(),
        None => 0,
    }
}

pub fn top_words(_: &[&str]) -> Vec<&'static str> {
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
    let who = args.player()?;
    let found = context.seat.archive().player_info(who, turn.now);
    later(found.map(Ok), move |context, found, _| {
        let player = match (found, who) {
            // A guest who never moved is gone when they leave, but their lines are still on the page.
            (Err(refusal), Lookup::Name(name))
                if refusal.cause == Cause::NotFound && context.output.is_page() =>
            {
                let mut document = Document::titled(name.to_string());
                document
                    .paragraph("Nobody has this name now. You can still report what they said.");
                document.buttons = vec![Whois::report_action(name)];
                return Reply::report(document).into();
            }
            (found, _) => found?.0,
        };
        let relation = if context.seat.player(Player::id) == Ok(player.id) {
            Relation::Own
        } else if blocking::gagged(context)?.contains(&player.id) {
            Relation::Blocked
        } else {
            Relation::Other
        };
        Reply::report(Whois { player, relation }).into()
    })
}

pub fn stats(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let name = args
        .optional_name()?
        .map_or_else(|| context.own_name(), Ok)?;
    later(
        context.seat.archive().player_info(name, turn.now),
        |_, (player, variants), _| Reply::report(Stats { player, variants }).into(),
    )
}
