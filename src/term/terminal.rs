//! What a client's terminal can do.

/// A terminal, as far as its door has found out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terminal {
    pub size: WindowSize,
    pub kind: TerminalKind,
    pub sends: Sends,
}

/// How a terminal sends what is typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sends {
    /// It echoes and edits a line by itself, and sends it at Enter.
    #[default]
    Lines,
    /// It sends each key as it is pressed, and leaves the echo to the server.
    Keys,
}

/// A window's size in cells. Neither side is ever 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WindowSize {
    columns: u16,
    rows: u16,
}

/// What is assumed of a client that reports no size.
impl Default for WindowSize {
    fn default() -> Self {
        Self {
            columns: 80,
            rows: 24,
        }
    }
}

impl WindowSize {
    /// From a client's report, in which 0 means that it does not know that side.
    pub fn reported(columns: u16, rows: u16) -> Self {
        let usual = Self::default();
        Self {
            columns: if columns == 0 { usual.columns } else { columns },
            rows: if rows == 0 { usual.rows } else { rows },
        }
    }

    pub fn columns(self) -> usize {
        self.columns.into()
    }

    pub fn rows(self) -> usize {
        self.rows.into()
    }
}

/// The families of terminals that are drawn for differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TerminalKind {
    /// It has 256 colours, can be taken for UTF-8, and erases in the colour in use. So does tmux.
    Xterm,
    /// The same, but it may erase in the default colour, as GNU screen does.
    Screen,
    /// It has 256 colours. This is assumed of a terminal that does not say what it is.
    #[default]
    Colour,
    /// It moves its cursor, but lacks 256 colours.
    Basic,
    /// It shows lines of text.
    Dumb,
}

/// How the names of terminals without 256 colours begin.
const BASIC_NAMES: [&str; 11] = [
    "vt1",
    "vt2",
    "vt3",
    "vt4",
    "vt5",
    "vtnt",
    "ansi",
    "linux",
    "cons",
    "syncterm",
    "xterm-mono",
];

impl TerminalKind {
    /// From a name such as `xterm-256color`, in either case.
    pub fn named(name: &[u8]) -> Self {
        let name = String::from_utf8_lossy(name).to_ascii_lowercase();
        let starts_with_any =
            |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        if starts_with_any(&["dumb", "mudlet"]) {
            Self::Dumb
        } else if starts_with_any(&BASIC_NAMES) && !name.contains("256") {
            Self::Basic
        } else if starts_with_any(&["xterm", "tmux"]) {
            Self::Xterm
        } else if name.starts_with("screen") {
            Self::Screen
        } else {
            Self::Colour
        }
    }

    /// For a terminal behind a client that is modern enough to be taken for UTF-8.
    pub fn with_utf8(self) -> Self {
        if self == Self::Colour {
            Self::Screen
        } else {
            self
        }
    }

    pub fn has_colour(self) -> bool {
        matches!(self, Self::Xterm | Self::Screen | Self::Colour)
    }

    /// Whether it can be taken to show block characters.
    pub fn has_blocks(self) -> bool {
        matches!(self, Self::Xterm | Self::Screen)
    }

    /// Whether erased cells take the background colour in use.
    pub fn erases_in_colour(self) -> bool {
        self == Self::Xterm
    }
}
