//! `/games` and `/replay`: finished games.

use serde::Serialize;
use serde_json::{Value, json};

use crate::clock::{self, Day};
use crate::game::{Board, Position, RULES_VERSION, Variant};
use crate::model::{Address, GameId, GameList, GameSummary, Handle, Split};
use crate::name::Name;
use crate::term::Key;
use crate::ui::document::{
    Block, Column, Document, Emphasis, Readers, Span, Table, TableRow, Text,
};
use crate::ui::{Action, Report, phrases};

const COLUMNS: [Column; 8] = [
    Column::right("ID").script_width(7),
    Column::left("Game").script_width(19),
    Column::right("Score").script_width(8),
    Column::right("Tile").optional(1).script_width(6),
    Column::right("Moves").optional(4).script_width(7),
    Column::right("Time").optional(3).script_width(8),
    Column::left("When").optional(2).only_for(Readers::People),
    Column::left("Started").only_for(Readers::Scripts),
];

/// One page of a player's finished games, newest first.
pub struct Games {
    pub list: GameList,
    pub today: Day,
}

pub fn game_table<'a>(games: impl Iterator<Item = &'a GameSummary>, today: Day) -> Table {
    Table {
        columns: COLUMNS.into(),
        rows: games.map(|game| row(game, today)).collect(),
    }
}

fn row(game: &GameSummary, today: Day) -> TableRow {
    let id = game.id.0;
    let action = |label: &'static str, command: &str, key| {
        Action::with_command(label, format!("{command} {id}")).key(key)
    };

    let replay = Action::with_command(
        phrases::game_kind(game.variant, game.mode),
        format!("replay {id}"),
    );
    TableRow {
        actions: vec![
            action("Replay", "replay", Key::Enter),
            action("Review", "review", Key::Char('v')),
            action("Race it", "race", Key::Char('x')),
            action("Share", "share", Key::Char('p')),
        ],
        ..TableRow::new([
            Text::dim(id),
            Span::Link(replay.path(format!("game/{id}"))).into(),
            Text::number(game.score, Emphasis::Strong),
            Text::tile(game.variant, game.tile),
            Text::number(game.moves, Emphasis::Dim),
            Text::dim(phrases::clock(game.played_ms)),
            Text::dim(phrases::days_ago(game.started_at, today)),
            clock::utc(game.started_at).into(),
        ])
    }
}

impl Report for Games {
    fn document(&self) -> Document {
        let GameList {
            id,
            player,
            ref games,
            page,
            pages,
        } = self.list;
        let mut document = Document::titled(format!("Games of {player}"));
        if games.is_empty() {
            document.paragraph("No game has ended yet.");
            return document;
        }
        document.tip = "/replay, /review and /race take a game's ID.".into();
        document.add(Block::Table(game_table(games.iter(), self.today)));
        if pages > 1 {
            document.footer = format!("Page {page} of {pages}.");
        }
        let name = player.name;
        for (label, other, key) in [
            ("Newer", page - 1, Key::Left),
            ("Older", page + 1, Key::Right),
        ] {
            if (1..=pages).contains(&other) {
                let action = Action::with_command(label, format!("games {name} {other}")).key(key);
                document.actions.push(action.path(format!(
                    "{}&page={other}",
                    Address::path_of_player(id, name)
                )));
            }
        }
        document
    }

    fn json(&self) -> Value {
        json!(self.list)
    }
}

/// A finished game. Its moves are not here: there may be millions, so they are sent in parts.
pub struct ReplayInfo {
    pub id: GameId,
    pub player: Handle,
    pub seed: u64,
    /// The first board, unless the seed gives it.
    pub opening: Option<Board>,
    /// The move at which the replay opens.
    pub opens_at: u32,
    pub end: Position,
    pub splits: Vec<Split>,
}

impl ReplayInfo {
    /// What a person is told as the replay opens.
    pub fn summary(&self) -> String {
        let Self {
            id,
            player,
            seed,
            end,
            ..
        } = self;
        let Position { score, variant, .. } = end;
        format!(
            "Replay {}: {player} scored {score} in {variant}. Seed {seed}.",
            id.0
        )
    }

    /// What a bot is sent, before the moves.
    pub fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "replay")]
        struct Json<'a> {
            id: GameId,
            name: Name,
            #[serde(flatten)]
            variant: Variant,
            rules: u32,
            seed: String,
            opening: Option<Vec<i64>>,
            score: u64,
            splits: &'a [Split],
            /// The game's web page.
            path: String,
        }
        json!(Json {
            id: self.id,
            name: self.player.name,
            variant: self.end.variant,
            rules: RULES_VERSION,
            seed: self.seed.to_string(),
            opening: self.opening.map(|board| self.end.variant.values(&board)),
            score: self.end.score,
            splits: &self.splits,
            path: format!("game/{}#{}", self.id.0, self.opens_at.max(1)),
        })
    }
}
