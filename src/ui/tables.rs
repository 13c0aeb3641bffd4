//! Lists and tables in plain text, as scripts read them.

use super::phrases::{self, count, duration, empty_table, occupation, table_title};
use super::{GamesPage, KeyList, Menu, Page, SettingRow, WhoPage};
use crate::clock;
use crate::model::{
    Dossier, GameStats, GameSummary, Listing, Merit, Presence, RaceState, Row, Standing, Top,
};

/// The length of the longest bar in the chart of top tiles.
const CHART_COLUMNS: u64 = 40;

/// The page of `/top`: the first rows of a table, and those around the viewer's.
pub fn top(top: &Top) -> Page {
    let mut page = Page::titled(table_title(top.table));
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
        _ if top.first.is_empty() => page.text(empty_table(top.table)),
        Listing::Ratings => page.row(&headings("RATING", " RACES")),
        _ => page.row(&headings("SCORE", "   TILE   MOVES  REPLAY")),
    }

    let mut next_rank = 1;
    for row in rows() {
        let Row {
            rank,
            handle,
            merit,
        } = *row;
        if rank != next_rank {
            page.row(&format!("{:>rank_width$}", ".."));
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
        page.row(&text);
    }
    page
}

/// One page of `/games`.
pub fn games(list: &GamesPage) -> Page {
    let mut page = Page::titled(format!("Games of {}", list.player));
    if list.games.is_empty() {
        page.text("No game has ended yet.");
        return page;
    }
    page.row(&format!(
        "{:>7} {:19} {:>8} {:>6} {:>7} {:>8}  STARTED",
        "ID", "GAME", "SCORE", "TILE", "MOVES", "TIME"
    ));
    for game in list.games.iter() {
        let GameSummary {
            id,
            score,
            tile,
            moves,
            ..
        } = game;
        page.row(&format!(
            "{:>7} {:19} {score:>8} {tile:>6} {moves:>7} {:>8}  {}",
            id.0,
            phrases::game_kind(game.variant, game.mode),
            phrases::clock(game.played_ms),
            clock::utc(game.started_at)
        ));
    }
    page.text(games_footer(list));
    page
}

/// How to open a game, and how to turn the page.
pub fn games_footer(list: &GamesPage) -> String {
    let GamesPage {
        player,
        page,
        pages,
        ..
    } = list;
    if *pages == 1 {
        return "/replay, /review and /race take a game's id.".into();
    }
    format!(
        "Page {page} of {pages}; /games {} {} turns it. /replay takes an id.",
        player.name,
        page % pages + 1
    )
}

/// The page of `/standings`.
pub fn standings(race: &RaceState) -> Page {
    let mut page = Page::titled(race_title(race));
    for standing in &race.standings {
        page.row(&standing_row(standing));
    }
    for handle in race.series.iter().flat_map(|series| &series.waiting) {
        page.row(&format!("- {handle:17} in the next round"));
    }
    page
}

/// Such as `ada's race, round 2: 2048 to 512, for 3 minutes`.
pub fn race_title(race: &RaceState) -> String {
    let course = phrases::course_words(race.course);
    match &race.series {
        None => format!("A race: {course}"),
        Some(series) if series.rounds == 0 => format!("{}'s race: {course}", series.host),
        Some(series) => format!("{}'s race, round {}: {course}", series.host, series.rounds),
    }
}

pub fn standing_row(standing: &Standing) -> String {
    let Standing {
        place,
        handle,
        score,
        ..
    } = standing;
    let row = format!(
        "{place} {handle:17} {score:>7}  {}",
        phrases::remarks(standing)
    );
    row.trim_end().into()
}

/// The page of `/set`.
pub fn settings(settings: &[SettingRow]) -> Page {
    let mut page = Page::titled("Settings: /set KEY VALUE");
    for SettingRow {
        key,
        value,
        choices,
        ..
    } in settings
    {
        page.text(format!("{key:10} {value:9} ({})", choices.join(", ")));
    }
    page
}

/// The page of `/sshkeys`.
pub fn keys(list: &KeyList) -> Page {
    let mut page = Page::titled("Your SSH keys");
    if let Some(note) = &list.note {
        page.text(note);
    }
    if let Some(code) = &list.left_behind {
        page.text(format!(
            "That guest's games now come back with /resume {code}"
        ));
    }
    if list.note.is_some() {
        page.gap();
    }
    for (index, &key) in list.keys.iter().enumerate() {
        let mark = if list.in_use == Some(key) {
            "(in use)"
        } else {
            ""
        };
        page.row(&format!("{} {key} {mark}", index + 1));
    }
    if list.keys.is_empty() {
        page.text("You have none.");
    }
    page.gap();
    match list.in_use {
        Some(key) if !list.keys.contains(&key) => {
            page.text(format!("/sshkeys add makes this connection's key yours: {key}"));
        }
        _ => page.text("To add a key, come by ssh with it, /login or /resume a /link code, and type /sshkeys add."),
    }
    if !list.keys.is_empty() {
        page.text("/sshkeys remove N takes one away.");
    }
    page
}

/// One page of `/who`.
pub fn who(who: &WhoPage) -> Page {
    let WhoPage {
        players,
        page: number,
        pages,
        online,
    } = who;
    let mut page = Page::titled(format!("{online} online, best games first"));
    let headings = format!("{:17} {:>8} {:>7}  DOING", "NAME", "SCORE", "TILE");
    page.row(&headings);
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
        page.row(&text);
    }
    if *pages > 1 {
        let next = number % pages + 1;
        page.text(format!("Page {number} of {pages}. /who {next} turns it."));
    }
    page
}

fn add_ratings(page: &mut Page, dossier: &Dossier) {
    for (league, rating) in &dossier.ratings {
        page.text(phrases::rating(*league, rating));
        // On a line of its own, so that the one above stays as scripts know it.
        if rating.is_provisional() {
            page.text("That rating is provisional.");
        }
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

/// What someone who is online is doing, and how it goes.
pub fn online_summary(presence: &Presence) -> String {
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
    if dossier.streak > 0 {
        page.text(phrases::streak(dossier.streak));
    }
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
        if let Some(trend) = stats.trend() {
            page.text(phrases::trend(trend));
        }
    }
    page
}

/// How many games ended with each top tile, from the largest tile down.
fn add_top_tile_chart(page: &mut Page, stats: &GameStats) {
    page.row(&format!("{:>7} {:>5}", "TILE", "GAMES"));
    let counts = stats.top_tiles.iter().map(|&(_, games)| games);
    let most = counts.fold(1, u64::max);
    for (tile, games) in stats.top_tiles.iter().rev() {
        let bar = "#".repeat((games * CHART_COLUMNS).div_ceil(most) as usize);
        page.row(&format!("{tile:>7} {games:>5} {bar}"));
    }
}

/// A menu as a list of commands.
pub fn menu(menu: &Menu) -> Page {
    let mut page = Page::titled(menu.title);
    for (index, item) in menu.items.iter().enumerate() {
        if menu.starts_section(index) {
            page.gap();
            page.heading(item.section.title());
        }
        page.entry(menu.choice(index), 22, item.words());
    }
    page
}
