//! `/set`: a player's settings.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::ui::document::{
    Block, Column, Document, Emphasis, Readers, Span, Table, TableRow, Text,
};
use crate::ui::{Action, Report};

/// One setting, as it stands.
pub struct SettingValue {
    pub key: &'static str,
    pub value: &'static str,
    /// A few words on what it decides.
    pub summary: &'static str,
    /// All the values that it can have.
    pub choices: &'static [&'static str],
}

/// All of a player's settings.
pub struct SettingValues(pub Vec<SettingValue>);

impl Report for SettingValues {
    fn document(&self) -> Document {
        let row = |setting: &SettingValue| {
            let choice = |&value: &&'static str| {
                Action::with_command(value, format!("set {} {value}", setting.key))
            };
            let choices = Span::Choices {
                actions: setting.choices.iter().map(choice).collect(),
                chosen: setting
                    .choices
                    .iter()
                    .position(|&it| it == setting.value)
                    .unwrap_or(0),
            };
            TableRow::new([
                Text::new(setting.key, Emphasis::Strong),
                choices.into(),
                Text::dim(setting.summary),
            ])
        };
        let mut document = Document::titled("Settings");
        document.tip = "/set KEY VALUE changes one.".into();
        document.add(Block::Table(Table {
            columns: vec![
                Column::left("Key").script_width(9),
                Column::left("Value"),
                Column::left("").only_for(Readers::People).optional(3),
            ],
            rows: self.0.iter().map(row).collect(),
        }));
        document
    }

    fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "settings")]
        struct Json {
            #[serde(flatten)]
            values: BTreeMap<&'static str, &'static str>,
        }
        let values = self.0.iter().map(|it| (it.key, it.value)).collect();
        json!(Json { values })
    }
}
