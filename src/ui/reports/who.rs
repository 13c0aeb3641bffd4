//! `/who`: the players who are online, and the races that they host.

use serde::Serialize;
use serde_json::{Value, json};

use crate::model::{Doing, Handle, HostedRace, MAX_HOSTED, Presence};
use crate::ui::document::{Block, Column, Document, Emphasis, Span, Table, TableRow, Text};
use crate::ui::{Action, Digits, Report, phrases};

const COLUMNS: [Column; 4] = [
    Column::left("Name").script_width(17),
    Column::right("Score").script_width(8),
    Column::right("Tile").optional(3).script_width(7),
    Column::left("Doing").optional(1),
];

/// One page of the players who are online.
#[derive(Serialize)]
#[serde(tag = "type", rename = "who")]
pub struct Who {
    pub players: Vec<Presence>,
    /// Counted from 1.
    pub page: usize,
    pub pages: usize,
    /// How many are online, on all pages together.
    pub online: usize,
    /// The player who asked, whose row is marked.
    #[serde(skip)]
    pub reader: Option<Handle>,
}

impl Report for Who {
    fn document(&self) -> Document {
        let online = Digits::grouped(self.online as u64);
        let mut document = Document {
            tip: "/watch NAME follows a game.".into(),
            refresh: Some(format!("who {}", self.page)),
            ..Document::titled(format!("{online} online, best games first"))
        };
        let row = |player: &Presence| {
            let cells = [
                Text::player(
                    player.handle,
                    Some(player.id),
                    format!("watch/{}", player.handle.name),
                ),
                Text::number(player.score, Emphasis::Strong),
                Text::tile(player.variant, player.tile),
                doing(player),
            ];
            TableRow::new(cells).own_if(Some(player.handle) == self.reader)
        };
        document.add(Block::Table(Table {
            columns: COLUMNS.into(),
            rows: self.players.iter().map(row).collect(),
        }));
        if self.pages > 1 {
            document.footer = format!("Page {} of {}.", self.page, self.pages);
            let next = self.page % self.pages + 1;
            document.actions = vec![Action::with_command("Next page", format!("who {next}"))];
        }
        document
    }

    fn json(&self) -> Value {
        json!(self)
    }
}

/// Such as `playing 2048 (bot), 3 watching`.
pub(super) fn doing(player: &Presence) -> Text {
    let emphasis = match player.doing {
        Doing::Playing | Doing::Racing => Emphasis::Good,
        Doing::Finished | Doing::Watching => Emphasis::Dim,
    };
    let mut text = Text::new(phrases::occupation(player), emphasis);
    if player.bot {
        text = text.and(Text::dim(" (bot)"));
    }
    if player.watchers > 0 {
        text = text.and(Text::dim(format!(", {} watching", player.watchers)));
    }
    text
}

/// The hosted races that anyone may join.
pub struct HostedRaces(pub Vec<HostedRace>);

impl Report for HostedRaces {
    fn document(&self) -> Document {
        let row = |race: &HostedRace| {
            let host = race.host.name;
            let join = Action::with_command("Join", format!("join {host}"));
            TableRow::new([
                Text::player(race.host, None, format!("watch/{host}")),
                phrases::race_settings(race.settings).into(),
                format!("{}/{MAX_HOSTED}", race.members).into(),
                Span::Action(join.path(format!("#join={host}"))).into(),
            ])
        };
        let mut document = Document::titled("Hosted races");
        document.add(Block::Table(Table {
            columns: vec![
                Column::left("Host"),
                Column::left("Race"),
                Column::right("Racers"),
                Column::right(""),
            ],
            rows: self.0.iter().map(row).collect(),
        }));
        document
    }
}
