//! The terminal that a view is drawn for.

use crate::model::{Blocks, Settings, Theme};
use crate::term::{InputMode, Size, Terminal};

/// A larger window is treated as this size. That affects only the centring,
/// since what is drawn is smaller.
const LARGEST: Size = Size::new(998, 200);

/// A terminal's size and what may be drawn on it. Neither side is ever 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    columns: u16,
    rows: u8,
    pub colour: bool,
    /// Whether block characters may be used.
    pub blocks: bool,
    pub erases_in_colour: bool,
    /// Whether each key is sent as it is pressed. If not, the terminal edits and echoes whole
    /// lines.
    pub single_keys: bool,
}

impl Window {
    /// The player's settings overrule what the terminal's type suggests.
    pub fn new(terminal: Terminal, settings: &Settings) -> Self {
        let with_blocks = |by_type: bool| match settings.blocks {
            Blocks::Auto => by_type,
            Blocks::On => true,
            Blocks::Off => false,
        };
        Self {
            columns: terminal.size.columns().min(LARGEST.columns) as u16,
            rows: terminal.size.rows().min(LARGEST.rows) as u8,
            colour: match settings.theme {
                Some(theme) => theme == Theme::Color,
                None => terminal.kind.has_colour(),
            },
            blocks: with_blocks(terminal.kind.has_blocks()),
            erases_in_colour: with_blocks(terminal.kind.erases_in_colour()),
            single_keys: terminal.input_mode == InputMode::Keys,
        }
    }

    /// What may be drawn on. It leaves out the last column: writing there makes some terminals
    /// wrap.
    pub(super) fn size(self) -> Size {
        Size::new(usize::from(self.columns) - 1, self.rows.into())
    }
}
