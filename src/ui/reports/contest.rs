//! `/contest NAME`: a contest's terms and standings.

use serde::Serialize;
use serde_json::{Value, json};

use crate::clock::{self, Now};
use crate::game::Variant;
use crate::model::{Address, Contest, ContestName, ContestStanding, ContestStatus, PlayerId, Site};
use crate::name::Name;
use crate::ui::document::{
    Block, Column, Document, Emphasis, Readers, Span, Table, TableRow, Text,
};
use crate::ui::{Action, FieldKind, FormField, Report, phrases};

/// A contest as one reader sees it.
pub struct ContestStandings {
    pub contest: Contest,
    pub status: ContestStatus,
    pub standings: Vec<ContestStanding>,
    pub reader: Option<PlayerId>,
    pub site: Option<Site>,
    pub now: Now,
}

impl ContestStandings {
    fn is_for_organiser(&self) -> bool {
        self.reader.is_some() && self.reader == self.contest.organiser
    }

    /// Only the organiser is shown a private contest's code.
    fn code(&self) -> Option<&str> {
        self.contest
            .code
            .as_deref()
            .filter(|_| self.is_for_organiser())
    }

    fn own(&self) -> Option<&ContestStanding> {
        self.standings
            .iter()
            .find(|it| Some(it.player) == self.reader)
    }

    /// The link to send to those who should enter. That of a private contest has its code.
    fn invitation(&self) -> Address {
        let path = self.contest.path();
        Address::new(
            self.code()
                .map_or(path.clone(), |code| format!("{path}#{code}")),
            self.site.clone(),
        )
    }

    /// The lines that go before the invitation's link.
    fn how_to_enter(&self) -> Vec<String> {
        let name = &self.contest.name;
        let code_after = |words: &str| {
            self.code()
                .map(|code| format!("{words}{code}"))
                .unwrap_or_default()
        };
        if self.contest.league.is_bots() {
            return vec![
                format!("Enter a bot in the contest {name} with:"),
                format!(
                    "python3 bot.py HOST:PORT --name NAME --contest {name}{}",
                    code_after(" --code ")
                ),
                "The standings are at this link.".into(),
            ];
        }
        vec![
            format!("Enter the contest {name} by this link."),
            format!("In a terminal: /contest play {name}{}", code_after(" ")),
        ]
    }

    /// What enters the contest or plays in it, if the reader still can.
    pub fn play_action(&self) -> Option<Action> {
        let Contest { name, games, .. } = &self.contest;
        let (label, verb) = match self.status {
            ContestStatus::Coming if self.own().is_none() => ("Enter", "join"),
            ContestStatus::Open if self.own().is_none_or(|own| own.played < (*games).into()) => {
                ("Play", "play")
            }
            _ => return None,
        };
        let needs_code =
            self.contest.code.is_some() && self.own().is_none() && !self.is_for_organiser();
        let action = Action::with_command(label, format!("contest {verb} {name}"));
        let code = needs_code.then(|| FormField::new("The contest's code", FieldKind::Word));
        (!self.contest.league.is_bots()).then(|| action.fields(code))
    }

    /// The terms and the table, without anything to press.
    pub fn public_document(&self) -> Document {
        let Self {
            contest,
            status,
            now,
            ..
        } = self;
        let mut document = Document::titled(format!("The contest {}", contest.name));
        let deadline = match status {
            ContestStatus::Coming => format!(
                ", at {}, and ends at {}",
                phrases::date_and_time(contest.starts),
                phrases::date_and_time(contest.ends)
            ),
            ContestStatus::Open => format!(", at {}", phrases::date_and_time(contest.ends)),
            ContestStatus::Ended => format!(" at {}", phrases::date_and_time(contest.ends)),
        };
        document.paragraph(format!(
            "{}, and the best mean wins. It {}{deadline}.",
            terms(contest),
            timing(contest, *status, *now)
        ));
        if self.standings.is_empty() {
            document.paragraph(Text::dim("Nobody has entered."));
        } else {
            document.add(Block::Table(self.table()));
        }
        document
    }

    fn table(&self) -> Table {
        let Contest { name, games, .. } = &self.contest;
        let row = |standing: &ContestStanding| {
            let entrant = standing.handle.name;
            let own_games =
                Action::with_command(entrant.to_string(), format!("contest {name} {entrant}"));
            let cells = [
                Text::number(
                    standing.place,
                    if standing.place == 1 {
                        Emphasis::Accent
                    } else {
                        Emphasis::Dim
                    },
                ),
                match entrant {
                    Name::ERASED => Text::dim(entrant.to_string()),
                    _ => Span::Link(
                        own_games.path(format!("{}?player={entrant}", self.contest.path())),
                    )
                    .into(),
                },
                Text::dim(format!("{}/{games}", standing.played)),
                Text::number(standing.played, Emphasis::Dim),
                Text::number(standing.mean.round() as u64, Emphasis::Strong),
                Text::number(standing.best, Emphasis::Normal),
            ];
            TableRow::new(cells).own_if(Some(standing.player) == self.reader)
        };
        Table {
            columns: vec![
                Column::right("#"),
                Column::left("Name").script_width(17),
                Column::right("Played").only_for(Readers::People),
                Column::right("Played").only_for(Readers::Scripts),
                Column::right("Mean").script_width(8),
                Column::right("Best").optional(2).script_width(8),
            ],
            rows: self.standings.iter().map(row).collect(),
        }
    }

    fn organisers_buttons(&self) -> Vec<Action> {
        let name = &self.contest.name;
        let entrant = FormField::new("Their name", FieldKind::Word);
        let mut buttons = vec![
            Action::with_command("Remove someone", format!("contest remove {name}"))
                .fields([entrant]),
        ];
        if self.status != ContestStatus::Ended {
            buttons.push(Action::with_command(
                "End it now",
                format!("contest end {name}"),
            ));
        }
        buttons
    }
}

impl Report for ContestStandings {
    fn document(&self) -> Document {
        let name = &self.contest.name;
        let mut document = self.public_document();
        if self.is_for_organiser() && self.status != ContestStatus::Ended {
            document.blocks.insert(
                1,
                Block::ToCopy {
                    lines: self.how_to_enter(),
                    address: self.invitation(),
                },
            );
        }
        document.refresh = Some(format!("contest {name}"));
        document.actions.extend(self.play_action());
        document.tip = format!("/contest {name} NAME lists an entrant's games.");
        document
            .buttons
            .push(Action::new("Open its page", "").path(self.contest.path()));
        if self.is_for_organiser() {
            document.buttons.extend(self.organisers_buttons());
        }
        document
    }

    fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "contest")]
        struct Json<'a> {
            #[serde(flatten)]
            terms: JsonTerms<'a>,
            code: Option<&'a str>,
            #[serde(flatten)]
            address: Address,
            standings: &'a [ContestStanding],
        }
        json!(Json {
            terms: JsonTerms::new(&self.contest, self.status),
            code: self.code(),
            address: self.invitation(),
            standings: &self.standings,
        })
    }
}

/// Such as `5 games of 2048 for bots, private`.
pub(super) fn terms(contest: &Contest) -> String {
    let league = if contest.league.is_bots() {
        " for bots"
    } else {
        ""
    };
    let privacy = if contest.code.is_some() {
        ", private"
    } else {
        ""
    };
    format!(
        "{} of {}{league}{privacy}",
        phrases::grouped_count(contest.games.into(), "game"),
        contest.variant
    )
}

/// Such as `ends in 6 days`.
pub(super) fn timing(contest: &Contest, status: ContestStatus, now: Now) -> String {
    let until = |time: i64| phrases::rough_span(time.abs_diff(now.unix_ms).div_ceil(1000));
    match status {
        ContestStatus::Coming => format!("starts in {}", until(contest.starts)),
        ContestStatus::Open => format!("ends in {}", until(contest.ends)),
        ContestStatus::Ended => "ended".into(),
    }
}

#[derive(Serialize)]
pub(super) struct JsonTerms<'a> {
    name: &'a ContestName,
    #[serde(flatten)]
    variant: Variant,
    games: u16,
    bots: bool,
    private: bool,
    starts: String,
    ends: String,
    status: ContestStatus,
}

impl<'a> JsonTerms<'a> {
    pub(super) fn new(contest: &'a Contest, status: ContestStatus) -> Self {
        Self {
            name: &contest.name,
            variant: contest.variant,
            games: contest.games,
            bots: contest.league.is_bots(),
            private: contest.code.is_some(),
            starts: clock::utc(contest.starts),
            ends: clock::utc(contest.ends),
            status,
        }
    }
}
