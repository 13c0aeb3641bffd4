//! The keys that the server recognises.

/// One press of a key, whichever bytes the terminal sends for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Enter,
    Tab,
    Escape,
    Up,
    Left,
    Down,
    Right,
    /// Home or Ctrl-A.
    Home,
    /// End or Ctrl-E.
    End,
    /// Left with Ctrl or Alt, or Alt-B.
    WordLeft,
    /// Right with Ctrl or Alt, or Alt-F.
    WordRight,
    PageUp,
    PageDown,
    /// Backspace.
    Erase,
    Delete,
    /// Ctrl-W, or Backspace with Alt.
    EraseWord,
    /// Ctrl-U.
    EraseToStart,
    /// Ctrl-K.
    EraseToEnd,
    /// Ctrl-L.
    Redraw,
    /// Ctrl-C.
    Interrupt,
    /// Ctrl-D.
    Quit,
    /// The markers that a terminal in bracketed paste mode puts around pasted text.
    PasteStart,
    PasteEnd,
    /// Bytes that are not valid UTF-8.
    Garbled,
}

impl Key {
    /// The character that this key adds to a line of moves. An arrow key adds an arrow symbol.
    pub fn as_text(self) -> Option<char> {
        match self {
            Self::Char(letter) => Some(letter),
            Self::Tab => Some(' '),
            Self::Up => Some('↑'),
            Self::Left => Some('←'),
            Self::Down => Some('↓'),
            Self::Right => Some('→'),
            Self::Garbled => Some(char::REPLACEMENT_CHARACTER),
            _ => None,
        }
    }

    pub fn is_arrow(self) -> bool {
        matches!(self, Self::Up | Self::Left | Self::Down | Self::Right)
    }
}
