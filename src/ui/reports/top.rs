//! `/top`: a table of the leaderboard.

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::Variant;
use crate::model::{
    self, Address, DailyDay, GameId, GameLink, Period, Row, RowResult, TableKind, Top, daily_number,
};
use crate::ui::document::{
    Block, Column, Document, Emphasis, Readers, Span, Table, TableRow, Text,
};
use crate::ui::{Action, Report};

const RANK: Column = Column::right("#").script_width(2);
const NAME: Column = Column::left("Name");
const YOU: Column = Column::left("").only_for(Readers::Scripts);

const SCORE_COLUMNS: [Column; 8] = [
    RANK,
    NAME,
    Column::right("Score").script_width(6),
    Column::right("Tile").optional(2).script_width(7),
    Column::right("Moves").optional(3).script_width(7),
    Column::right("Replay")
        .only_for(Readers::Scripts)
        .script_width(7),
    Column::left("").only_for(Readers::People).optional(1),
    YOU,
];

const RATING_COLUMNS: [Column; 6] = [
    RANK,
    NAME,
    Column::right("Rating"),
    Column::right("Races").optional(1).script_width(6),
    Column::left("").only_for(Readers::People).optional(2),
    YOU,
];

/// The first rows of a table, and those around the reader's.
pub struct Leaders {
    pub top: Top,
    /// How the rows' games can be seen, as far as that has been looked up.
    pub links: Vec<(GameId, GameLink)>,
}

impl Leaders {
    fn row(&self, row: &Row) -> TableRow {
        let is_own = self.top.you.as_ref() == Some(row);
        let rank_emphasis = if row.rank <= 3 {
            Emphasis::Accent
        } else {
            Emphasis::Dim
        };
        let mut cells = vec![
            Text::number(row.rank, rank_emphasis),
            Text::player(
                row.handle,
                Some(row.player),
                Address::path_of_player(row.player, row.handle.name),
            ),
            Text::number(row.result.points(), Emphasis::Strong),
        ];
        match row.result {
            RowResult::Game {
                id, tile, moves, ..
            } => cells.extend([
                Text::tile(self.top.table.kind.variant(), tile.into()),
                Text::number(moves, Emphasis::Dim),
                id.0.to_string().into(),
                self.link(row, id, is_own),
            ]),
            RowResult::Rating {
                races, provisional, ..
            } => cells.extend([
                Text::number(races, Emphasis::Dim),
                Text::dim(if provisional { "provisional" } else { "" }),
            ]),
        }
        cells.push(if is_own { "< you" } else { "" }.into());
        TableRow::new(cells).own_if(is_own)
    }

    fn link(&self, row: &Row, game: GameId, is_own: bool) -> Text {
        let name = row.handle.name;
        let link = self.links.iter().find(|&&(id, _)| id == game);
        let action = match link.map(|&(_, link)| link) {
            None => return Text::default(),
            Some(GameLink::Watch) if is_own => return Text::new("playing", Emphasis::Good),

            Some(GameLink::Closed) => return Text::dim("unfinished"),
            Some(GameLink::Watch) => {
                Action::with_command("Watch", format!("watch {name}")).path(format!("watch/{name}"))
            }
            Some(GameLink::Replay) => Action::with_command("Replay", format!("replay {}", game.0))
                .path(format!("game/{}", game.0)),
        };
        Span::Action(action).into()
    }
}

impl Report for Leaders {
    fn document(&self) -> Document {
        let top = &self.top;
        let mut document = Document {
            tip: "Also /top today, week, daily, yesterday, ratings or bots.".into(),
            refresh: Some(format!("top {}", top.table.words().join(" "))),
            ..Document::titled(title(top.table))
        };
        if let Some(day) = top.daily_day() {
            document.title += &format!(", #{}", daily_number(day));
        }
        if top.first.is_empty() {
            document.paragraph(match top.table.kind {
                TableKind::Ratings => {
                    "No ratings yet. They come from open races between registered players."
                }
                TableKind::Daily(_, DailyDay::Yesterday) => "Nobody played it.",
                _ => "No scores yet. Be the first!",
            });
            return document;
        }
        let mut rows = Vec::new();
        let mut next_rank = 1;
        for row in top.first.iter().chain(&top.near) {
            rows.push(TableRow {
                follows_gap: row.rank != next_rank,
                ..self.row(row)
            });
            next_rank = row.rank + 1;
        }
        let columns = match top.table.kind {
            TableKind::Ratings => RATING_COLUMNS.into(),
            _ => SCORE_COLUMNS.into(),
        };
        document.add(Block::Table(Table { columns, rows }));
        document
    }

    fn json(&self) -> Value {
        let top = &self.top;
        json!(Json {
            variant: top.table.kind.variant(),
            period: match top.table.kind {
                TableKind::Scores(_, period) => period.word(),
                TableKind::Daily(..) => "daily",
                TableKind::Ratings => "ratings",
            },
            bots: top.table.league.is_bots(),
            rows: &top.first,
            you: top.you,
            near: &top.near,
            daily: top.daily_day().map(daily_number),
        })
    }
}

/// Such as `Top of 2048, this week`.
fn title(table: model::Table) -> String {
    let mut title = match table.kind {
        TableKind::Scores(variant, Period::Today) => format!("Top of {variant}, today"),
        TableKind::Scores(variant, Period::Week) => format!("Top of {variant}, this week"),
        TableKind::Scores(variant, Period::All) => format!("Top of {variant}, all time"),
        TableKind::Daily(variant, day) => {
            let day = match day {
                DailyDay::Today => "the",
                DailyDay::Yesterday => "yesterday's",
            };
            if variant == Variant::default() {
                format!("Top of {day} daily board")
            } else {
                format!("Top of {day} daily {variant}")
            }
        }
        TableKind::Ratings => "Top race ratings".into(),
    };
    if table.league.is_bots() {
        title += ", bots";
    }
    title
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "top")]
struct Json<'a> {
    #[serde(flatten)]
    variant: Variant,
    period: &'static str,
    bots: bool,
    rows: &'a [Row],
    you: Option<Row>,
    near: &'a [Row],
    /// The number of a daily board.
    #[serde(skip_serializing_if = "Option::is_none")]
    daily: Option<u32>,
}
