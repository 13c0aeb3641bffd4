//! Tables and races as sentences, for a person who hears them read out.

use super::digits::Digits;
use super::phrases::{self, count, time_span};
use super::{GameLink, GamesPage, Menu, Picking, SettingRow, TopPage, WhoPage, tables};
use crate::model::{Dossier, GameStats, Handle, Merit, RaceState, RaceStatus, Standing};

pub fn top(page: &TopPage) -> Vec<String> {
    let top = &page.top;
    let mut sentences = vec![format!("{}.", phrases::table_title(top.table))];
    if top.first.is_empty() {
        sentences.push(phrases::empty_table(top.table).into());
    }
    for row in top.first.iter().chain(&top.near) {
        let you = if top.you.as_ref() == Some(row) {
            ", you"
        } else {
            ""
        };
        let points = Digits::grouped(row.merit.points());
        let merit = match row.merit {
            Merit::Rating {
                races, provisional, ..
            } => {
                format!(
                    "rated {points} after {}{}.",
                    count(races.into(), "race"),
                    phrases::provisional(provisional)
                )
            }
            Merit::Game { id, tile, .. } => {
                let link = match page.link(id) {
                    Some(GameLink::Replay) => format!(" /replay {} shows it.", id.0),
                    Some(GameLink::Watch) => format!(" /watch {} follows it.", row.handle.name),
                    Some(GameLink::Closed) | None => String::new(),
                };
                format!("{points} points, top tile {tile}.{link}")
            }
        };
        sentences.push(format!("{}: {}{you}, {merit}", row.rank, row.handle));
    }
    sentences
}

pub fn games(list: &GamesPage) -> Vec<String> {
    if list.games.is_empty() {
        return vec![format!("{} has finished no game yet.", list.player)];
    }
    let mut sentences = vec![format!("Games of {}, newest first.", list.player)];
    for game in list.games.iter() {
        sentences.push(format!(
            "Game {}, {}: {}, {} points, top tile {}, in {}.",
            game.id.0,
            phrases::days_ago(game.started_at, list.today),
            phrases::game_kind(game.variant, game.mode),
            Digits::grouped(game.score),
            game.tile,
            count(game.moves.into(), "move")
        ));
    }
    sentences.push(tables::games_footer(list));
    sentences
}

pub fn standings(race: &RaceState) -> Vec<String> {
    let mut sentences = vec![format!("{}.", tables::race_title(race))];
    sentences.extend(race.standings.iter().map(standing));
    for handle in race.series.iter().flat_map(|series| &series.waiting) {
        sentences.push(format!("{handle} is in the next round."));
    }
    sentences
}

pub fn who(who: &WhoPage) -> Vec<String> {
    let mut sentences = vec![format!("{} online, best games first.", who.online)];
    for player in &who.players {
        sentences.push(format!(
            "{}{} is {}, with {} points.",
            player.handle,
            if player.bot { ", a bot," } else { "" },
            phrases::occupation(player),
            Digits::grouped(player.score)
        ));
    }
    if who.pages > 1 {
        let next = who.page % who.pages + 1;
        sentences.push(format!(
            "Page {} of {}. /who {next} turns it.",
            who.page, who.pages
        ));
    }
    sentences
}

pub fn stats(dossier: &Dossier, games: &[GameStats]) -> Vec<String> {
    let mut sentences = vec![format!("Statistics of {}.", dossier.handle)];
    for (league, rating) in &dossier.ratings {
        sentences.push(format!(
            "{}{}.",
            phrases::rating(*league, rating),
            phrases::provisional(rating.is_provisional())
        ));
    }
    if dossier.streak > 0 {
        sentences.push(format!("{}.", phrases::streak(dossier.streak)));
    }
    if games.is_empty() {
        sentences.push("No ranked game has ended yet.".into());
    }
    for stats in games {
        sentences.push(format!(
            "{}: {} played and {} won. The best score is {}, and the mean {}. That took {} and {}.",
            stats.variant,
            count(stats.played, "game"),
            stats.won,
            Digits::grouped(stats.best),
            Digits::grouped(stats.mean()),
            count(stats.moves, "move"),
            time_span(stats.played_ms / 1000),
        ));
        let tiles = stats.top_tiles.iter().rev();
        let tiles: Vec<String> = tiles
            .map(|&(tile, games)| format!("{tile} in {}", count(games, "game")))
            .collect();
        sentences.push(format!("The top tile was {}.", tiles.join(", ")));
        sentences.extend(stats.trend().map(phrases::trend));
    }
    sentences
}

pub fn settings(settings: &[SettingRow]) -> Vec<String> {
    let mut sentences = vec!["Settings. /set, a name and a value changes one.".to_owned()];
    for SettingRow {
        key,
        value,
        choices,
        ..
    } in settings
    {
        sentences.push(format!(
            "{key} is {value}. It can be {}.",
            choices.join(" or ")
        ));
    }
    sentences
}

/// A sentence for each section.
pub fn menu(menu: &Menu) -> Vec<String> {
    let how = match menu.picking {
        Picking::Keys(_) => "Press a key, or use the arrows and Enter. Escape closes it.",
        Picking::Numbers | Picking::Commands => "Type a number and Enter. Enter alone closes it.",
    };
    let mut sentences = vec![format!("{}. {how}", menu.title)];
    for (index, item) in menu.items.iter().enumerate() {
        if menu.starts_section(index) {
            sentences.push(format!("{}:", item.section.title()));
        }
        if let Some(sentence) = sentences.last_mut() {
            *sentence += &format!(" {} for {}.", menu.choice(index), item.words());
        }
    }
    sentences
}

/// The clock, the racer's place, and the rival just ahead or else just behind.
pub fn race(race: &RaceState, racer: Handle, seconds_left: u64) -> Option<String> {
    let standings = &race.standings;
    let index = standings.iter().position(|it| it.is_of(racer))?;
    let own = &standings[index];
    let rival = standings.get(if index == 0 { 1 } else { index - 1 })?;
    let gap = Digits::grouped(own.score.abs_diff(rival.score));
    let comparison = match own.score.cmp(&rival.score) {
        std::cmp::Ordering::Less => format!("{gap} behind"),
        std::cmp::Ordering::Equal => "level with".into(),
        std::cmp::Ordering::Greater => format!("{gap} ahead of"),
    };
    (race.status == RaceStatus::Running).then(|| {
        format!(
            "Place {} of {}, {comparison} {}. {} left.",
            own.place,
            standings.len(),
            rival.name(),
            time_span(seconds_left)
        )
    })
}

pub fn standing(standing: &Standing) -> String {
    let mut sentence = format!(
        "Place {}: {}, {} points",
        standing.place,
        standing.handle,
        Digits::grouped(standing.score)
    );
    let remarks = phrases::remarks(standing);
    if !remarks.is_empty() {
        sentence += &format!(", {remarks}");
    }
    sentence + phrases::provisional(standing.rating.is_some_and(|it| it.provisional)) + "."
}
