//! Colours and text styles.

/// One of xterm's colours 16 to 255, or the terminal's default colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(u8);

impl Colour {
    /// The terminal's default colour, which is readable in both light and dark themes.
    pub const DEFAULT: Self = Self(0);

    /// The colour with this index, from 16 to 255.
    pub const fn xterm(index: u8) -> Self {
        Self(index)
    }

    /// The red, green and blue values that xterm uses for this colour.
    pub fn rgb(self) -> [u8; 3] {
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        match self.0.saturating_sub(16) {
            cube @ ..216 => [cube / 36, cube / 6 % 6, cube % 6].map(level),
            grey => [8 + 10 * (grey - 216); 3],
        }
    }

    /// The colour's xterm index. That of `DEFAULT` is 0, and is never sent.
    pub(super) const fn index(self) -> u8 {
        self.0
    }
}

/// The colours and weight of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// The foreground colour.
    pub ink: Colour,
    /// The background colour.
    pub fill: Colour,
    pub bold: bool,
}

impl Style {
    pub const PLAIN: Self = Self {
        ink: Colour::DEFAULT,
        fill: Colour::DEFAULT,
        bold: false,
    };
    pub const BOLD: Self = Self {
        bold: true,
        ..Self::PLAIN
    };

    /// The terminal's default colours, with or without bold.
    pub const fn bold_if(bold: bool) -> Self {
        Self {
            bold,
            ..Self::PLAIN
        }
    }
}
