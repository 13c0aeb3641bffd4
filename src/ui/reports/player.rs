//! `/whois` and `/stats`: what anyone may know about a player.

use std::cmp::Ordering;

use serde::Serialize;
use serde_json::{Value, json};

use super::who::doing;
use crate::clock;
use crate::model::PuzzleScore;
use crate::model::{ContestStatus, Placing};
use crate::model::{GameStats, Handle, League, PlayerInfo, Presence, Rating, Trend};
use crate::name::Name;
use crate::ui::document::Span;
use crate::ui::document::{Bar, Block, Document, Emphasis, Text};
use crate::ui::{Action, Digits, Report, phrases};
use crate::ui::{FieldKind, FormField};

/// Who a player is, and what they are doing.
pub struct Whois {
    pub player: PlayerInfo,
    pub relation: Relation,
}

/// What a player is to the reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Own,
    Blocked,
    Other,
}

impl Whois {
    /// The form that reports a player to the operator.
    pub fn report_action(name: Name) -> Action {
        let comment = FormField::new("What happened", FieldKind::Message).optional("");
        Action::with_command("Report", format!("report {name}")).fields([comment])
    }

    fn buttons(&self) -> Vec<Action> {
        let PlayerInfo {
            id,
            handle,
            presence,
            ..
        } = &self.player;
        let by_name = |label: &'static str, command: &str| {
            Action::with_command(label, format!("{command} {}", handle.name))
        };
        let by_id = |label: &'static str, command: &str| {
            Action::with_command(label, format!("{command} {}", id.0))
        };
        let mut buttons = vec![by_name("Games", "games"), by_name("Statistics", "stats")];
        if self.relation == Relation::Other && presence.is_some() {
            let message = FormField::new("Only they will see it", FieldKind::Message);
            buttons.extend([
                by_name("Invite to a race", "invite"),
                by_name("Message", "tell").fields([message]),
            ]);
        }
        match self.relation {
            Relation::Own => return buttons,
            Relation::Blocked => buttons.push(by_id("Unblock", "ungag")),
            Relation::Other => buttons.push(by_id("Block", "gag")),
        }
        buttons.push(Self::report_action(handle.name));
        buttons
    }
}

impl Report for Whois {
    fn document(&self) -> Document {
        let PlayerInfo {
            handle,
            presence,
            seen_at,
            ..
        } = &self.player;
        let kind = if handle.guest {
            "a guest"
        } else {
            "registered"
        };
        let mut document = Document::titled(format!("{handle}, {kind}"));
        document.tip = format!("/stats {} has their games.", handle.name);
        match presence {
            Some(presence) => {
                document.paragraph(Text::from("Online, ").and(doing(presence)));
                document.add(Block::Figures(vec![
                    ("score", Text::number(presence.score, Emphasis::Strong)),
                    ("top tile", Text::tile(presence.variant, presence.tile)),
                    ("moves", Text::number(presence.moves, Emphasis::Strong)),
                ]));
                let watch = Action::with_command("Watch", format!("watch {}", handle.name));
                document
                    .actions
                    .extend((self.relation != Relation::Own).then_some(watch));
            }
            None => document.paragraph(format!("Away, last seen {}", clock::utc(*seen_at))),
        }
        document.buttons = self.buttons();
        document.list(self.player.ratings.iter().map(rating));
        document
    }

    fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "whois")]
        struct Json {
            #[serde(flatten)]
            player: JsonPlayer,
            online: bool,
            seen: String,
            playing: Option<Presence>,
        }
        json!(Json {
            player: JsonPlayer::new(&self.player),
            online: self.player.presence.is_some(),
            seen: clock::utc(self.player.seen_at),
            playing: self.player.presence,
        })
    }
}

/// A player's totals in each variant of which they have finished a game.
pub struct Stats {
    pub player: PlayerInfo,
    pub variants: Vec<GameStats>,
}

impl Report for Stats {
    fn document(&self) -> Document {
        let PlayerInfo {
            handle,
            streak,
            ratings,
            puzzles,
            ..
        } = &self.player;
        let mut document = Document::titled(format!("Statistics of {handle}"));
        let streak = (*streak > 0).then(|| {
            let days = phrases::count((*streak).into(), "day");
            Text::new(format!("Daily streak: {days}"), Emphasis::Good)
        });
        document.list(ratings.iter().map(rating).chain(streak));
        if self.variants.is_empty() {
            document.paragraph("No ranked game has ended yet.");
        }
        for stats in &self.variants {
            add_variant(&mut document, stats);
        }
        if !self.player.contests.is_empty() {
            document.heading("Contests");
            document.list(self.player.contests.iter().map(placing));
        }
        if puzzles.tried > 0 {
            let number = |number: u32| Text::number(number, Emphasis::Strong);
            document.heading("Puzzles");
            document.add(Block::Figures(vec![
                ("tried", number(puzzles.tried)),
                ("solved", number(puzzles.solved)),
                ("run", number(puzzles.run)),
                ("best run", number(puzzles.best_run)),
            ]));
        }
        document
    }

    fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "stats")]
        struct Json<'a> {
            #[serde(flatten)]
            player: JsonPlayer,
            streak: u32,
            puzzles: PuzzleScore,
            contests: &'a [Placing],
            games: Vec<JsonStats<'a>>,
        }
        json!(Json {
            player: JsonPlayer::new(&self.player),
            streak: self.player.streak,
            puzzles: self.player.puzzles,
            contests: &self.player.contests,
            games: self
                .variants
                .iter()
                .map(|stats| JsonStats {
                    stats,
                    mean: stats.mean()
                })
                .collect(),
        })
    }
}

fn add_variant(document: &mut Document, stats: &GameStats) {
    let number = |number: u64| Text::number(number, Emphasis::Strong);
    let seconds = stats.played_ms / 1000;
    let time = format!(
        "{}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    );
    document.heading(stats.variant.to_string());
    document.add(Block::Figures(vec![
        ("played", number(stats.played)),
        ("won", number(stats.won)),
        ("best", number(stats.best)),
        ("mean", number(stats.mean())),
        ("moves", number(stats.moves)),
        ("time", Text::new(time, Emphasis::Strong)),
    ]));
    if let Some(change) = stats.trend() {
        document.add(Block::Chart {
            values: stats.recent.clone(),
            caption: trend(change),
        });
    }
    let largest_first = stats.top_tiles.iter().rev();
    document.add(Block::TileBars {
        variant: stats.variant,
        heading: "Games",
        bars: largest_first
            .map(|(&tile, &count)| Bar { tile, count })
            .collect(),
    });
}

/// Such as `office: place 2 of 14 so far`.
fn placing(placing: &Placing) -> Text {
    let Placing {
        name,
        status,
        place,
        entrants,
    } = placing;
    let link = Action::with_command(name.to_string(), format!("contest {name}"))
        .path(format!("contest/{name}"));
    let so_far = if *status == ContestStatus::Ended {
        ""
    } else {
        " so far"
    };
    Text::from(Span::Link(link)).and(format!(": place {place} of {entrants}{so_far}"))
}

/// Such as `Rating 1138, after 2 races (provisional)`.
fn rating((league, rating): &(League, Rating)) -> Text {
    let among = if league.is_bots() { " among bots" } else { "" };
    let races = phrases::count(rating.races.into(), "race");
    Text::from(format!("Rating {}{among}, after {races}", rating.points()))
        .and(Text::dim(phrases::provisional(rating.is_provisional())))
}

/// Such as `The last 10 games average 5,120, up 12% on the 10 before.`
fn trend(trend: Trend) -> String {
    let Trend {
        games,
        latest,
        earlier,
    } = trend;
    let percent = (100.0 * latest.abs_diff(earlier) as f64 / earlier.max(1) as f64).round();
    let change = match latest.cmp(&earlier) {
        _ if percent == 0.0 => "level with".into(),
        Ordering::Less => format!("down {percent}% on"),
        _ => format!("up {percent}% on"),
    };
    format!(
        "The last {games} games average {}, {change} the {games} before.",
        Digits::grouped(latest)
    )
}

#[derive(Serialize)]
struct JsonPlayer {
    #[serde(flatten)]
    handle: Handle,
    ratings: Vec<JsonRating>,
}

/// A player's race rating in one league.
#[derive(Serialize)]
struct JsonRating {
    bots: bool,
    rating: u64,
    races: u32,
    provisional: bool,
}

impl JsonPlayer {
    fn new(player_info: &PlayerInfo) -> Self {
        let ratings = player_info
            .ratings
            .iter()
            .map(|(league, rating)| JsonRating {
                bots: league.is_bots(),
                rating: rating.points(),
                races: rating.races,
                provisional: rating.is_provisional(),
            });
        Self {
            handle: player_info.handle,
            ratings: ratings.collect(),
        }
    }
}

#[derive(Serialize)]
struct JsonStats<'a> {
    #[serde(flatten)]
    stats: &'a GameStats,
    mean: u64,
}
