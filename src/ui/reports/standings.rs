//! `/standings`: everyone in a race.

use std::cmp::Reverse;

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::Variant;
use crate::model::{Handle, Points, RaceState, RaceStatus, RatingChange, Standing};
use crate::name::Name;
use crate::ui::document::{Block, Column, Document, Emphasis, Readers, Table, TableRow, Text};
use crate::ui::{Action, FieldKind, FormField};
use crate::ui::{Report, phrases};

/// A race as one reader sees it.
pub struct Standings {
    pub race: RaceState,
    pub reader: Handle,
}

impl Report for Standings {
    fn document(&self) -> Document {
        let race = &self.race;
        let settings = phrases::race_settings(race.settings);
        let mut document = Document::titled(match &race.series {
            None => format!("A race: {settings}"),
            Some(series) if series.rounds == 0 => format!("{}'s race: {settings}", series.host),
            Some(series) => format!(
                "{}'s race, round {}: {settings}",
                series.host, series.rounds
            ),
        });
        document.refresh = Some("standings".into());
        document.add(Block::Table(table(&race.standings, Some(self.reader))));
        if let Some(series) = &race.series {
            document.list(
                series
                    .waiting
                    .iter()
                    .map(|it| format!("{it} is in the next round.")),
            );
            document.list(series.sitting.iter().map(|it| format!("{it} sits out.")));
            let sit = if series.sitting.contains(&self.reader) {
                "Play again"
            } else {
                "Sit out"
            };
            let kick = Action::new("Remove someone", "kick")
                .fields([FormField::new("Their name", FieldKind::Word)]);
            document.buttons.push(Action::new(sit, "sit"));
            document
                .buttons
                .extend((series.host == self.reader).then_some(kick));
            document.tip = "Each round gives you a point, plus one for each racer you beat.".into();
        }
        document
    }

    fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "standings")]
        struct Json<'a> {
            status: RaceStatus,
            #[serde(flatten)]
            variant: Variant,
            goal: u32,
            /// These two are null unless the race is hosted.
            host: Option<&'a str>,
            round: Option<u32>,
            standings: Vec<JsonStanding<'a>>,
        }
        let race = &self.race;
        let series = race.series.as_ref();
        json!(Json {
            status: race.status,
            variant: race.settings.variant,
            goal: race.settings.goal,
            host: series.map(|series| series.host.name.as_str()),
            round: series.map(|series| series.rounds),
            standings: by_points(&race.standings).map(JsonStanding::new).collect(),
        })
    }
}

/// The racers, best first. In a hosted race that is by their points over all rounds.
pub fn table(standings: &[Standing], reader: Option<Handle>) -> Table {
    let has_points = standings.iter().any(|standing| standing.points.is_some());
    let mut columns = vec![
        Column::right("#").only_for(Readers::People),
        Column::right("#").only_for(Readers::Scripts),
        Column::left("Name").only_for(Readers::People),
        Column::left("Name")
            .only_for(Readers::Scripts)
            .script_width(17),
        Column::right("Score").script_width(7),
        Column::left("").only_for(Readers::People).optional(1),
        Column::left("").only_for(Readers::Scripts),
    ];
    columns.extend(has_points.then_some(Column::right("Points").only_for(Readers::People)));
    let row = |standing: &Standing| {
        let points = total_points(standing);
        let ahead = standings
            .iter()
            .filter(|other| total_points(other) > points);
        let rank = if has_points {
            ahead.count() as u64 + 1
        } else {
            standing.place.into()
        };
        TableRow {
            is_own: reader.is_some_and(|reader| standing.is_of(reader)),
            ..TableRow::new([
                Text::number(
                    rank,
                    if rank == 1 {
                        Emphasis::Accent
                    } else {
                        Emphasis::Dim
                    },
                ),
                standing.place.to_string().into(),
                name(standing),
                standing.handle.to_string().into(),
                Text::number(standing.score, Emphasis::Strong),
                remark_for_people(standing),
                remarks_for_scripts(standing).into(),
                Text::number(points, Emphasis::Accent),
            ])
        }
    };
    let rows = by_points(standings).map(row).collect();
    Table { columns, rows }
}

/// A racer's name, which is a link if a player is behind it.
pub fn name(standing: &Standing) -> Text {
    if standing.ghost || standing.handle.name == Name::SOLVER {
        return standing.name().into();
    }
    Text::name(standing.handle)
}

/// Racers with equal points stay in the order of the last round.
pub fn by_points(standings: &[Standing]) -> impl Iterator<Item = &Standing> {
    let mut sorted: Vec<&Standing> = standings.iter().collect();
    sorted.sort_by_key(|standing| Reverse(total_points(standing)));
    sorted.into_iter()
}

fn total_points(standing: &Standing) -> u32 {
    standing.points.map_or(0, |points| points.total)
}

/// The most important remark to show beside the score.
fn remark_for_people(standing: &Standing) -> Text {
    match standing.rating.map(RatingChange::gain) {
        _ if standing.left => Text::dim("left"),
        _ if standing.away => Text::dim("away"),
        Some(gain @ ..0) => Text::new(gain, Emphasis::Bad),
        Some(gain) => Text::new(format!("+{gain}"), Emphasis::Good),
        None if standing.stuck => Text::dim("stuck"),
        None if standing.bot => Text::dim("bot"),
        None => Text::default(),
    }
}

/// Such as `bot, stuck`. It may be empty.
fn remarks_for_scripts(standing: &Standing) -> String {
    let mut remarks: Vec<String> = Vec::new();
    if standing.ghost {
        remarks.push("ghost".into());
    }
    if standing.bot {
        remarks.push("bot".into());
    }
    if standing.left {
        remarks.push("left".into());
    } else if standing.away {
        remarks.push("away".into());
    } else if standing.stuck {
        remarks.push("stuck".into());
    }
    if let Some(change) = standing.rating {
        remarks.push(format!("rating {} ({:+})", change.after, change.gain()));
    }
    if let Some(Points { total, gained }) = standing.points {
        remarks.push(format!("{total} in all (+{gained})"));
    }
    remarks.join(", ")
}

/// One racer's result.
#[derive(Serialize)]
pub struct JsonStanding<'a> {
    place: u8,
    name: &'a str,
    score: u64,
    tile: u64,
    bot: bool,
    left: bool,
    away: bool,
    /// The new rating, if the race was rated.
    rating: Option<u64>,
    /// Null where `rating` is.
    provisional: Option<bool>,
    ghost: bool,
    /// Over all the rounds of a hosted race. It is null in other races.
    points: Option<u32>,
}

impl<'a> JsonStanding<'a> {
    pub fn new(standing: &'a Standing) -> Self {
        Self {
            place: standing.place,
            name: standing.handle.name.as_str(),
            score: standing.score,
            tile: standing.tile,
            bot: standing.bot,
            left: standing.left,
            away: standing.away,
            rating: standing.rating.map(|change| change.after),
            provisional: standing.rating.map(|change| change.provisional),
            ghost: standing.ghost,
            points: standing.points.map(|points| points.total),
        }
    }
}
