//! `/contests`: the list, and the form that opens another.

use serde_json::{Value, json};

use super::contest::{JsonTerms, terms, timing};
use crate::clock::Now;
use crate::model::Contest;
use crate::ui::document::{Block, Column, Document, Span, Table, TableRow, Text};
use crate::ui::{Action, FieldKind, FormField, Report};

/// The contests that are open or coming, and the reader's own.
pub struct ContestList {
    pub contests: Vec<Contest>,
    pub now: Now,
}

impl ContestList {
    fn row(&self, contest: &Contest) -> TableRow {
        let show = |label: String| Action::with_command(label, format!("contest {}", contest.name));
        TableRow {
            actions: vec![show("Standings".into()).key(crate::term::Key::Enter)],
            ..TableRow::new([
                Span::Link(show(contest.name.to_string())).into(),
                terms(contest).into(),
                Text::dim(timing(contest, contest.status(self.now.unix_ms), self.now)),
            ])
        }
    }
}

impl Report for ContestList {
    fn document(&self) -> Document {
        let mut document = Document::titled("Contests");
        if self.contests.is_empty() {
            document.paragraph("No contest is open. In a contest everyone plays the same number of games before a deadline, and the best mean wins.");
        } else {
            document.add(Block::Table(Table {
                columns: vec![
                    Column::left("Name"),
                    Column::left("Terms").optional(3),
                    Column::left("When"),
                ],
                rows: self
                    .contests
                    .iter()
                    .map(|contest| self.row(contest))
                    .collect(),
            }));
        }
        document.tip = "/contest NAME shows one, and /contest new NAME opens one.".into();
        document.buttons = vec![Action::new("Open a contest", "contest new").fields(form())];
        document
    }

    fn json(&self) -> Value {
        let terms = |contest| JsonTerms::new(contest, contest.status(self.now.unix_ms));
        json!({ "type": "contests", "contests": self.contests.iter().map(terms).collect::<Vec<_>>() })
    }
}

fn form() -> [FormField; 7] {
    let choice = |label, choices: &[(&str, &str)]| {
        let choices = choices
            .iter()
            .map(|&(label, words)| (label.into(), words.into()));
        FormField::new(label, FieldKind::Choice(choices.collect()))
    };
    [
        FormField::new("Name", FieldKind::Word),
        FormField::game(),
        FormField::new("Games each (5)", FieldKind::Number).optional("games"),
        choice(
            "Starts",
            &[
                ("Now", ""),
                ("In 10 minutes", "in 10m"),
                ("In an hour", "in 1h"),
                ("In a day", "in 1d"),
                ("In a week", "in 7d"),
            ],
        ),
        choice(
            "Lasts",
            &[
                ("A week", "for 7d"),
                ("30 minutes", "for 30m"),
                ("2 hours", "for 2h"),
                ("A day", "for 1d"),
                ("30 days", "for 30d"),
            ],
        ),
        choice("For", &[("People", ""), ("Bots", "bots")]),
        choice(
            "Open to",
            &[("Anyone", ""), ("Those with the link", "private")],
        ),
    ]
}
