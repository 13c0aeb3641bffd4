//! The games of a contest: one entrant's as a report, and everyone's as CSV.

use std::fmt::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::games::game_table;
use crate::clock::{self, Now};
use crate::model::{Contest, ContestGame, ContestName, ContestStanding, Handle};
use crate::name::Name;
use crate::ui::Report;
use crate::ui::document::{Block, Document};

/// One entrant's games that count.
pub struct EntrantGames {
    pub contest: ContestName,
    pub entrant: Handle,
    pub games: Vec<ContestGame>,
    pub now: Now,
}

impl Report for EntrantGames {
    fn document(&self) -> Document {
        let mut document = Document::titled(format!(
            "Games of {} in the contest {}",
            self.entrant, self.contest
        ));
        if self.games.is_empty() {
            document.paragraph("No game has ended yet.");
        } else {
            document.add(Block::Table(game_table(
                self.games.iter().map(|it| &it.game),
                self.now.day(),
            )));
            document.tip = "/replay and /review take a game's ID.".into();
        }
        document
    }

    fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "contest_games")]
        struct Json<'a> {
            contest: &'a ContestName,
            name: Name,
            games: &'a [ContestGame],
        }
        json!(Json {
            contest: &self.contest,
            name: self.entrant.name,
            games: &self.games
        })
    }
}

pub const CSV_HEADING: &str =
    "contest,place,name,mean,game,id,score,tile,moves,seconds,started\r\n";

/// Every cell is a number, a time, or a name that starts with a letter and has no comma or quote.
/// So none needs quoting, and none can be taken for a formula.
pub fn write_csv_row(
    out: &mut String,
    contest: &Contest,
    standing: &ContestStanding,
    game: &ContestGame,
) {
    let ContestGame { number, game } = game;
    let started = if game.moves > 0 {
        clock::utc(game.started_at)
    } else {
        String::new()
    };
    // Writing to a string cannot fail.
    let _ = write!(
        out,
        "{},{},{},{:.1},{number},{},{},{},{},{},{started}\r\n",
        contest.name,
        standing.place,
        standing.handle.name,
        standing.mean,
        game.id.0,
        game.score,
        game.tile,
        game.moves,
        game.played_ms / 1000
    );
}
