//! `/set`: a player's settings.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::ui::Report;
use crate::ui::document::{Block, Column, Document, Emphasis, Readers, Table, TableRow, Text};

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
            TableRow::new([
                Text::new(setting.key, Emphasis::Strong),
                Text::new(setting.value, Emphasis::Accent),
                Text::dim(format!("({})", setting.choices.join(", "))),
                Text::dim(setting.summary),
            ])
        };
        let mut document = Document::titled("Settings");
        document.tip = "/set KEY VALUE changes one.".into();
        document.add(Block::Table(Table {
            columns: vec![
                Column::left("Key").script_width(9),
                Column::left("Value").script_width(9),
                Column::left("").optional(1),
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
