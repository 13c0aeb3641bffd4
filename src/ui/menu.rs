//! A list of things to do, to pick one from.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Action, FormField};

/// A menu as it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Menu {
    pub title: String,
    /// The items of a section are next to each other.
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
    /// By sending its command, as a script or a web page does.
    Commands,
}

/// One thing to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MenuItem {
    /// The heading above it.
    pub section: &'static str,
    /// If the key that an item asks for is taken, or it asks for none, the menu gives it a free one.
    pub key: Option<char>,
    pub action: Action,
    /// The item's current value, such as a setting's. Picking such an item leaves the menu open.
    pub value: Option<String>,
    /// A few words on what it does. It may be empty.
    pub summary: Cow<'static, str>,
    pub audience: Audience,
}

/// Who is offered an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Everyone,
    Pages,
    /// Scripts are shown these too.
    Terminals,
}

impl Menu {
    /// What is typed to pick the item at `index`.
    pub fn choice(&self, index: usize) -> String {
        let item = &self.items[index];
        match self.picking {
            Picking::Keys(_) => item.key.into_iter().collect(),
            Picking::Numbers => (index + 1).to_string(),
            Picking::Commands => format!("/{}", item.action.command),
        }
    }

    /// Whether the item at `index` is the first of its section.
    pub fn starts_section(&self, index: usize) -> bool {
        index == 0 || self.items[index - 1].section != self.items[index].section
    }
}

impl MenuItem {
    pub fn new(label: impl Into<Cow<'static, str>>, command: impl Into<String>) -> Self {
        Self {
            section: "",
            key: None,
            action: Action::with_command(label, command.into()),
            value: None,
            summary: "".into(),
            audience: Audience::Everyone,
        }
    }

    /// Puts items under a heading.
    pub fn section(section: &'static str, items: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let place = |item| Self { section, ..item };
        items.into_iter().map(place).collect()
    }

    pub fn key(mut self, key: char) -> Self {
        self.key = Some(key);
        self
    }

    pub fn summary(mut self, summary: impl Into<Cow<'static, str>>) -> Self {
        self.summary = summary.into();
        self
    }

    pub fn only_for(mut self, audience: Audience) -> Self {
        self.audience = audience;
        self
    }

    /// See [`Action::path`].
    pub fn path(mut self, path: String) -> Self {
        self.action.path = Some(path);
        self
    }

    /// See [`Action::fields`].
    pub fn fields(mut self, fields: impl IntoIterator<Item = FormField>) -> Self {
        self.action = self.action.fields(fields);
        self
    }

    /// Its label, with its value if it has one.
    pub fn words(&self) -> String {
        match &self.value {
            Some(value) => format!("{}: {value}", self.action.label),
            None => self.action.label.to_string(),
        }
    }
}
