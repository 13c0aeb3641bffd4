//! Lists and tables as pages.

use super::phrases::count;
use super::{Page, SettingRow};
use crate::clock;
use crate::model::{
    Doing, Dossier, GameStats, Listing, Merit, Mode, Period, Presence, Row, Table, Top,
};

/// The length of the longest bar in the chart of top tiles.
const CHART_COLUMNS: u64 = 40;

/// The page of `/top`: the first rows of a table, and those around the viewer's.
pub fn top(top: &Top) -> Page {
    let mut page = Page::titled(top_title(top.table));
    let rows = || top.first.iter().chain(&top.near);
    // As narrow as its rows allow, so that a small window still shows the score.
    let widest = |width: fn(&Row) -> usize, least| rows().map(width).fold(least, usize::max);
    let rank_width = widest(|row| row.rank.to_string().len(), 2);
    let name_width = widest(|row| row.handle.to_string().len(), 4);
    let points_width = widest(|row| row.merit.points().to_string().len(), 6);

    let headings = |points: &str, details: &str| {
        format!(
            "{:>rank_width$} {:name_width$} {points:>points_width$} {details}",
            "#", "NAME"
        )
    };
    match top.table.listing {
        Listing::Ratings if top.first.is_empty() => {
            page.text("No ratings yet. They come from /race, between registered players.");
        }
        Listing::Ratings => page.row(headings("RATING", " RACES"), false),
        _ if top.first.is_empty() => page.text("No scores yet. Be the first!"),
        _ => page.row(headings("SCORE", "   TILE   MOVES  REPLAY"), false),
    }

    let mut next_rank = 1;
    for row in rows() {
        let Row {
            rank,
            handle,
            merit,
        } = *row;
        if rank != next_rank {
            page.row(format!("{:>rank_width$}", ".."), false);
        }
        next_rank = rank + 1;
        let points = merit.points();
        let details = match merit {
            Merit::Rating { races, .. } => format!("{races:>6}"),
            Merit::Game {
                id, tile, moves, ..
            } => format!("{tile:>7} {moves:>7} {:>7}", id.0),
        };
        let is_yours = top.you.as_ref() == Some(row);
        let mark = if is_yours { "< you" } else { "" };
        let text = format!(
            "{rank:>rank_width$} {handle:name_width$} {points:>points_width$} {details}  {mark}"
        );
        page.row(text, is_yours);
    }
    page
}

fn top_title(table: Table) -> String {
    let mut title = match table.listing {
        Listing::Scores(variant, Period::Today) => format!("Top of {variant}, today"),
        Listing::Scores(variant, Period::Week) => format!("Top of {variant}, this week"),
        Listing::Scores(variant, Period::All) => format!("Top of {variant}, all time"),
        Listing::Daily => "Top of the daily board".into(),
        Listing::Ratings => "Top race ratings".into(),
    };
    if table.league.is_bots() {
        title += ", bots";
    }
    title
}

/// The page of `/set`.
pub fn settings(settings: &[SettingRow]) -> Page {
    let mut page = Page::titled("Settings: /set KEY VALUE");
    for SettingRow {
        key,
        value,
        choices,
    } in settings
    {
        page.text(format!("{key:10} {value:9} ({})", choices.join(", ")));
    }
    page
}

/// What someone is doing, such as `playing the daily`.
fn occupation(presence: &Presence) -> String {
    match (presence.doing, presence.mode) {
        (Doing::Watching | Doing::Racing, _) => presence.doing.word().into(),
        (_, Mode::Daily(_)) => format!("{} the daily", presence.doing.word()),
        (_, Mode::Practice) => format!("practising {}", presence.variant),
        _ => format!("{} {}", presence.doing.word(), presence.variant),
    }
}

/// Page `number` of the `pages` of `/who`, counted from 1.
pub fn who(players: &[Presence], number: usize, pages: usize, online: usize) -> Page {
    let mut page = Page::titled(format!("{online} online, best games first"));
    let headings = format!("{:17} {:>8} {:>7}  DOING", "NAME", "SCORE", "TILE");
    page.row(headings, false);
    for player in players {
        let Presence {
            handle,
            score,
            tile,
            ..
        } = player;
        let mut text = format!("{handle:17} {score:>8} {tile:>7}  {}", occupation(player));
        if player.bot {
            text += " (bot)";
        }
        if player.watchers > 0 {
            text += &format!(", {} watching", player.watchers);
        }
        page.row(text, false);
    }
    if pages > 1 {
        let next = number % pages + 1;
        page.text(format!("Page {number} of {pages}. /who {next} turns it."));
    }
    page
}

fn add_ratings(page: &mut Page, dossier: &Dossier) {
    for (league, rating) in &dossier.ratings {
        let among = if league.is_bots() { " among bots" } else { "" };
        let races = count(rating.races.into(), "race");
        page.text(format!("Rating {}{among}, after {races}", rating.points()));
    }
}

/// The page of `/whois`.
pub fn whois(dossier: &Dossier) -> Page {
    let kind = if dossier.handle.guest {
        "a guest"
    } else {
        "registered"
    };
    let mut page = Page::titled(format!("{}, {kind}", dossier.handle));
    match &dossier.presence {
        Some(presence) => page.text(online_summary(presence)),
        None => page.text(format!("Away, last seen {}", clock::utc(dossier.seen_at))),
    }
    add_ratings(&mut page, dossier);
    page
}

fn online_summary(presence: &Presence) -> String {
    format!(
        "Online{}, {}: score {}, top tile {}, {}, {} watching",
        if presence.bot { " as a bot" } else { "" },
        occupation(presence),
        presence.score,
        presence.tile,
        count(presence.moves.into(), "move"),
        presence.watchers,
    )
}

/// The page of `/stats`, with a section for each variant that the player has finished a game of.
pub fn stats(dossier: &Dossier, games: &[GameStats]) -> Page {
    let mut page = Page::titled(format!("Statistics of {}", dossier.handle));
    add_ratings(&mut page, dossier);
    if games.is_empty() {
        page.text("No ranked game has ended yet.");
    }
    for stats in games {
        page.gap();
        page.heading(stats.variant.to_string());
        page.text(format!(
            "played {}  won {}  best {}  mean {}  moves {}  time {}",
            stats.played,
            stats.won,
            stats.best,
            stats.mean(),
            stats.moves,
            duration(stats.played_ms),
        ));
        add_top_tile_chart(&mut page, stats);
    }
    page
}

/// As `1:02:03`.
fn duration(milliseconds: u64) -> String {
    let seconds = milliseconds / 1000;
    format!(
        "{}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

/// How many games ended with each top tile, from the largest tile down.
fn add_top_tile_chart(page: &mut Page, stats: &GameStats) {
    page.row(format!("{:>7} {:>5}", "TILE", "GAMES"), false);
    let counts = stats.top_tiles.iter().map(|&(_, games)| games);
    let most = counts.fold(1, u64::max);
    for (tile, games) in stats.top_tiles.iter().rev() {
        let bar = "#".repeat((games * CHART_COLUMNS).div_ceil(most) as usize);
        page.row(format!("{tile:>7} {games:>5} {bar}"), false);
    }
}
