//! A list of things to do, to pick one from.

use std::sync::Arc;

/// A menu as it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Menu {
    pub title: &'static str,
    /// In the order of their sections.
    pub items: Arc<[MenuItem]>,
    pub picking: Picking,
}

/// How the player picks an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picking {
    /// By its key, or with the arrows and Enter. This is the index of the one that Enter picks.
    Keys(usize),
    /// By its number from 1, on a line.
    Numbers,
    /// The client is a script, so each item shows its command.
    Commands,
}

/// One thing to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MenuItem {
    pub section: Section,
    /// If the key that an item asks for is taken, or it asks for none, the menu gives it a free one.
    pub key: Option<char>,
    pub label: String,
    /// The item's current value, such as a setting's.
    pub value: Option<String>,
    /// What picking it runs, without the slash.
    pub command: String,
    /// A few words on what that does.
    pub summary: &'static str,
}

/// The groups of a menu, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Play,
    Tables,
    Together,
    You,
    /// Picking one of these leaves the menu open.
    Settings,
    Help,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Play => "Play",
            Self::Together => "Together",
            Self::Tables => "Tables",
            Self::You => "You",
            Self::Settings => "Settings",
            Self::Help => "Help",
        }
    }
}

impl Menu {
    /// What is typed to pick the item at `index`.
    pub fn choice(&self, index: usize) -> String {
        let item = &self.items[index];
        match self.picking {
            Picking::Keys(_) => item.key.into_iter().collect(),
            Picking::Numbers => (index + 1).to_string(),
            Picking::Commands => format!("/{}", item.command),
        }
    }

    /// Whether the item at `index` is the first of its section.
    pub fn starts_section(&self, index: usize) -> bool {
        index == 0 || self.items[index - 1].section != self.items[index].section
    }
}

impl MenuItem {
    pub fn new(
        section: Section,
        label: impl Into<String>,
        command: impl Into<String>,
        summary: &'static str,
    ) -> Self {
        Self {
            section,
            key: None,
            label: label.into(),
            value: None,
            command: command.into(),
            summary,
        }
    }

    pub fn key(mut self, key: char) -> Self {
        self.key = Some(key);
        self
    }

    /// Its label, with its value if it has one.
    pub fn words(&self) -> String {
        match &self.value {
            Some(value) => format!("{}: {value}", self.label),
            None => self.label.clone(),
        }
    }
}
