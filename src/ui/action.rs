//! Something that a player can do next.

use std::borrow::Cow;

use super::FormField;
use crate::term::Key;

/// A command that is offered to the player. A terminal shows its key or the command itself, a web
/// page shows a button, and a script is shown nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    /// One to three words, as on a button.
    pub label: Cow<'static, str>,
    /// The command that it runs, without the slash.
    pub command: Cow<'static, str>,
    /// The key that runs it in a terminal.
    pub key: Option<Key>,
    /// The web page that shows the same, such as `game/12`.
    pub path: Option<String>,
    /// The arguments that a web page asks for in a form. A terminal is asked by the command itself.
    pub fields: Vec<FormField>,
}

impl Action {
    pub const fn new(label: &'static str, command: &'static str) -> Self {
        Self {
            label: Cow::Borrowed(label),
            command: Cow::Borrowed(command),
            key: None,
            path: None,
            fields: Vec::new(),
        }
    }

    /// An action whose command has arguments that are not known until it is offered.
    pub fn with_command(label: impl Into<Cow<'static, str>>, command: String) -> Self {
        Self {
            label: label.into(),
            command: command.into(),
            ..Self::new("", "")
        }
    }

    pub const fn key(mut self, key: Key) -> Self {
        self.key = Some(key);
        self
    }

    pub fn path(mut self, path: String) -> Self {
        self.path = Some(path);
        self
    }

    pub fn fields(mut self, fields: impl IntoIterator<Item = FormField>) -> Self {
        self.fields = fields.into_iter().collect();
        self
    }

    /// Its key, as a browser names it.
    pub fn key_name(&self) -> Option<String> {
        self.key.map(|key| match key {
            Key::Char(letter) => letter.into(),
            named => format!("{named:?}"),
        })
    }

    /// The key or command to type, and a word or two on what it does. The
    /// second is empty if the command says it all.
    pub fn hint(&self, has_single_keys: bool) -> (String, String) {
        let label = self.label.to_lowercase();
        let key = match self.key.filter(|&key| has_single_keys || key == Key::Enter) {
            Some(Key::Char(letter)) => letter.to_string(),
            Some(Key::Escape) => "Esc".into(),
            Some(key) => format!("{key:?}"),
            None if self.command.starts_with(&label) => {
                return (format!("/{}", self.command), String::new());
            }
            None => format!("/{}", self.command),
        };
        (key, label)
    }

    /// The same as a sentence, such as `n: new game.`
    pub fn sentence(&self, has_single_keys: bool) -> String {
        match self.hint(has_single_keys) {
            (command, label) if label.is_empty() => format!("{command}."),
            (keys, label) => format!("{keys}: {label}."),
        }
    }
}
