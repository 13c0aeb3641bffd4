//! The fields of a form on a web page.

use crate::game::Variant;

/// One argument of a command, as a web page asks for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormField {
    pub label: &'static str,
    pub kind: FieldKind,
    /// What goes before the value in the command, such as `to` in `/host to 512`.
    pub word: &'static str,
    pub is_optional: bool,
}

/// Decides a field's keyboard, and what a password manager does with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// A name.
    Word,
    /// It may be typed with spaces.
    Code,
    /// The name of the player's own account.
    Username,
    Password,
    /// It is typed twice.
    NewPassword,
    Number,
    Message,
    /// Each choice's label, and its words in the command.
    Choice(Vec<(String, String)>),
}

impl FormField {
    pub fn new(label: &'static str, kind: FieldKind) -> Self {
        Self {
            label,
            kind,
            word: "",
            is_optional: false,
        }
    }

    /// A choice among all games, with the usual sizes first.
    pub fn game() -> Self {
        let other_sizes = Variant::games()
            .flat_map(Variant::sizes)
            .filter(|it| !it.has_default_size());
        let games = Variant::games()
            .chain(other_sizes)
            .map(|it| (it.to_string(), it.words()));
        Self::new("Game", FieldKind::Choice(games.collect()))
    }

    /// Lets it stay empty. Otherwise its value follows `word`.
    pub fn optional(self, word: &'static str) -> Self {
        Self {
            word,
            is_optional: true,
            ..self
        }
    }
}
