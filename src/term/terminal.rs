//! What a client's terminal can do.

/// What is known about a client's terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terminal {
    pub size: WindowSize,
    pub kind: TerminalKind,
    pub input_mode: InputMode,
}

/// How a terminal sends what is typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputMode {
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

/// This size is assumed for a client that reports none.
impl Default for WindowSize {
    fn default() -> Self {
        Self {
            columns: 80,
            rows: 24,
        }
    }
}

impl WindowSize {
    /// Takes the size that a client reports. A side of 0 means unknown, and gets the default.
    pub fn reported(columns: u16, rows: u16) -> Self {
        let default = Self::default();
        Self {
            columns: if columns == 0 {
                default.columns
            } else {
                columns
            },
            rows: if rows == 0 { default.rows } else { rows },
        }
    }

    pub fn columns(self) -> usize {
        self.columns.into()
    }

    pub fn rows(self) -> usize {
        self.rows.into()
    }
}

/// The families of terminals that need different output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TerminalKind {
    /// xterm and tmux. They have 256 colours and UTF-8, and erase in the current background colour.
    Xterm,
    /// Like `Xterm`, but it may erase in the default background colour, as GNU screen does.
    Screen,
    /// It has 256 colours. This is assumed of a terminal that does not say what it is.
    #[default]
    Colour,
    /// It can move its cursor, but does not have 256 colours.
    Basic,
    /// It can only show lines of text.
    Dumb,
}

/// The name prefixes of terminals that do not have 256 colours.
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
    /// Classifies a terminal by a name such as `xterm-256color`, ignoring case.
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

    /// Assumes that an unknown terminal supports UTF-8. This is for clients that are known to be
    /// modern.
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

    /// Whether it can be assumed to show Unicode block characters.
    pub fn has_blocks(self) -> bool {
        matches!(self, Self::Xterm | Self::Screen)
    }

    /// Whether erased cells take the current background colour.
    pub fn erases_in_colour(self) -> bool {
        self == Self::Xterm
    }
}
