//! A line of text with numbers, tiles and links in it.

use crate::game::{EMPTY, Tile, Variant};
use crate::model::{Handle, PlayerId};
use crate::ui::{Action, Digits};

/// How a piece of text stands out. Each display has its own look for these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    Normal,
    Strong,
    Dim,
    Accent,
    Good,
    Bad,
}

/// One piece of a [`Text`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    Words(String, Emphasis),
    /// People see it with commas, and scripts without.
    Number(u64, Emphasis),
    /// It is drawn in its colour where that is possible.
    Tile(Variant, Tile),
    /// A terminal shows only its label, and a browser a link.
    Link(Action),
    /// A terminal shows its command, and a browser a button or a link.
    Action(Action),
    /// Actions of which one is in force, such as the values of a setting.
    Choices {
        actions: Vec<Action>,
        chosen: usize,
    },
}

/// A sentence, or the contents of a table's cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(pub Vec<Span>);

impl Text {
    pub fn new(words: impl ToString, emphasis: Emphasis) -> Self {
        Span::Words(words.to_string(), emphasis).into()
    }

    pub fn dim(words: impl ToString) -> Self {
        Self::new(words, Emphasis::Dim)
    }

    pub fn number(number: impl Into<u64>, emphasis: Emphasis) -> Self {
        Span::Number(number.into(), emphasis).into()
    }

    /// The tile that has this number on it.
    pub fn tile(variant: Variant, number: u64) -> Self {
        Span::Tile(variant, variant.tile(number as i64).unwrap_or(EMPTY)).into()
    }

    /// A player's name. On the game's page it opens `/whois`, and on any other it leads to `path`.
    pub fn player(handle: Handle, id: Option<PlayerId>, path: String) -> Self {
        let who = id.map_or(handle.name.to_string(), |id| id.0.to_string());
        Span::Link(Action::with_command(handle.to_string(), format!("whois {who}")).path(path))
            .into()
    }

    /// The name of a player whose id is not at hand.
    pub fn name(handle: Handle) -> Self {
        Self::player(handle, None, format!("player/{}", handle.name))
    }

    /// This text, followed by more.
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// The text as a person reads it, with no styles.
    pub fn for_people(&self) -> String {
        self.join(|number| Digits::grouped(number).to_string())
    }

    /// The text as a script reads it.
    pub fn for_scripts(&self) -> String {
        self.join(|number| number.to_string())
    }

    fn join(&self, write_number: impl Fn(u64) -> String) -> String {
        let piece = |span: &Span| match span {
            Span::Words(words, _) => words.clone(),
            Span::Link(action) => action.label.to_string(),
            Span::Number(number, _) => write_number(*number),
            Span::Tile(variant, tile) => variant.value(*tile).to_string(),
            Span::Action(action) => format!("/{}", action.command),
            Span::Choices { actions, chosen } => {
                let labels: Vec<&str> = actions.iter().map(|action| &*action.label).collect();
                let in_force = labels.get(*chosen).unwrap_or(&"");
                format!("{in_force:9} ({})", labels.join(", "))
            }
        };
        self.0.iter().map(piece).collect()
    }
}

impl From<Span> for Text {
    fn from(span: Span) -> Self {
        Self(vec![span])
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Span::Words(words, Emphasis::Normal).into()
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}
