//! Lists and tables as pages.

use super::Page;
use super::words::count;
use crate::clock;
use crate::model::{Doing, Dossier, GameStats, Listing, Merit, Mode, Period, Presence, Row, Top};

const CHART_COLUMNS: u64 = 40;

pub fn top(top: &Top) -> Page {
    let title = match top.table.listing {
        Listing::Scores(variant, Period::Today) => format!("Top of {variant}, today"),
        Listing::Scores(variant, Period::Week) => format!("Top of {variant}, this week"),
        Listing::Scores(variant, Period::All) => format!("Top of {variant}, all time"),
        Listing::Daily => "Top of the daily board".into(),
        Listing::Ratings => "Top race ratings".into(),
    };
    let mut page = Page::titled(
        title
            + if top.table.league.is_bots() {
                ", bots"
            } else {
                ""
            },
    );
    let ratings = top.table.listing == Listing::Ratings;
    let rows = || top.first.iter().chain(&top.near);
    // As narrow as its rows allow, so that a small window still shows the score.
    let widest = |width: fn(&Row) -> usize, least| rows().map(width).fold(least, usize::max);
    let ranks = widest(|row| row.rank.to_string().len(), 2);
    let names = widest(|row| row.handle.to_string().len(), 4);
    let scores = widest(|row| row.merit.points().to_string().len(), 6);
    match (top.first.is_empty(), ratings) {
        (true, true) => {
            page.text("No ratings yet. They come from /race, between registered players.")
        }
        (true, false) => page.text("No scores yet. Be the first!"),
        (false, true) => page.row(
            format!(
                "{:>ranks$} {:names$} {:>scores$}  RACES",
                "#", "NAME", "RATING"
            ),
            false,
        ),
        (false, false) => {
            page.row(
                format!(
                    "{:>ranks$} {:names$} {:>scores$}    TILE   MOVES  REPLAY",
                    "#", "NAME", "SCORE"
                ),
                false,
            );
        }
    }
    let mut expected = 1;
    for row @ Row {
        rank,
        handle,
        merit,
    } in rows()
    {
        let score = merit.points();
        if *rank != expected {
            page.row(format!("{:>ranks$}", ".."), false);
        }
        expected = rank + 1;
        let rest = match merit {
            Merit::Rating { races, .. } => format!("{races:>6}"),
            Merit::Game {
                id, tile, moves, ..
            } => format!("{tile:>7} {moves:>7} {:>7}", id.0),
        };
        let yours = top.you.as_ref() == Some(row);
        page.row(
            format!(
                "{rank:>ranks$} {handle:names$} {score:>scores$} {rest}  {}",
                if yours { "< you" } else { "" }
            ),
            yours,
        );
    }
    page
}

pub fn settings(settings: &[(&str, &str, &[&str])]) -> Page {
    let mut page = Page::titled("Settings: /set KEY VALUE");
    for (key, value, choices) in settings {
        page.text(format!("{key:10} {value:9} ({})", choices.join(", ")));
    }
    page
}

fn occupation(presence: &Presence) -> String {
    match (presence.doing, presence.mode) {
        (Doing::Watching | Doing::Racing, _) => presence.doing.word().into(),
        (_, Mode::Daily(_)) => format!("{} the daily", presence.doing.word()),
        (_, Mode::Practice) => format!("practising {}", presence.variant),
        _ => format!("{} {}", presence.doing.word(), presence.variant),
    }
}

pub fn who(players: &[Presence], number: usize, pages: usize, online: usize) -> Page {
    let mut page = Page::titled(format!("{online} online, best games first"));
    page.row(
        format!("{:17} {:>8} {:>7}  DOING", "NAME", "SCORE", "TILE"),
        false,
    );
    for player @ Presence {
        handle,
        score,
        tile,
        ..
    } in players
    {
        let watched = if player.watchers > 0 {
            format!(", {} watching", player.watchers)
        } else {
            String::new()
        };
        let bot = if player.bot { " (bot)" } else { "" };
        page.row(
            format!(
                "{handle:17} {score:>8} {tile:>7}  {}{bot}{watched}",
                occupation(player)
            ),
            false,
        );
    }
    if pages > 1 {
        page.text(format!(
            "Page {number} of {pages}. /who {} turns it.",
            number % pages + 1
        ));
    }
    page
}

fn add_ratings(page: &mut Page, dossier: &Dossier) {
    for (league, rating) in &dossier.ratings {
        let among = if league.is_bots() { " among bots" } else { "" };
        page.text(format!(
            "Rating {}{among}, after {}",
            rating.points(),
            count(rating.races.into(), "race")
        ));
    }
}

pub fn whois(dossier: &Dossier) -> Page {
    let kind = if dossier.handle.guest {
        "a guest"
    } else {
        "registered"
    };
    let mut page = Page::titled(format!("{}, {kind}", dossier.handle));
    page.text(match &dossier.presence {
        Some(
            it @ Presence {
                score,
                tile,
                moves,
                watchers,
                bot,
                ..
            },
        ) => format!(
            "Online{}, {}: score {score}, top tile {tile}, {}, {watchers} watching",
            if *bot { " as a bot" } else { "" },
            occupation(it),
            count((*moves).into(), "move"),
        ),
        None => format!("Away, last seen {}", clock::utc(dossier.seen_at)),
    });
    add_ratings(&mut page, dossier);
    page
}

pub fn stats(dossier: &Dossier, games: &[GameStats]) -> Page {
    let mut page = Page::titled(format!("Statistics of {}", dossier.handle));
    add_ratings(&mut page, dossier);
    if games.is_empty() {
        page.text("No ranked game has ended yet.");
    }
    for stats @ GameStats {
        variant,
        played,
        won,
        best,
        moves,
        top_tiles,
        ..
    } in games
    {
        let seconds = stats.played_ms / 1000;
        let time = format!(
            "{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        );
        page.gap();
        page.heading(variant.to_string());
        page.text(format!(
            "played {played}  won {won}  best {best}  mean {}  moves {moves}  time {time}",
            stats.mean()
        ));
        page.row(format!("{:>7} {:>5}", "TILE", "GAMES"), false);
        let most = top_tiles.iter().map(|&(_, games)| games).fold(1, u64::max);
        for (tile, games) in top_tiles.iter().rev() {
            let bar = "#".repeat((games * CHART_COLUMNS).div_ceil(most) as usize);
            page.row(format!("{tile:>7} {games:>5} {bar}"), false);
        }
    }
    page
}
