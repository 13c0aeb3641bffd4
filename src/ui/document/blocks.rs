//! [`Document`], and the blocks that it is made of.

use super::chance_chart::ChanceChart;
use super::outcome::MoveOutcome;
use super::{Table, TableRow, Text};
use crate::game::Variant;
use crate::model::{Address, Dated};
use crate::ui::{Action, Menu};

/// The whole of one reply. It is laid out only when it is shown, so it suits any width.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    /// A document with a title takes the board's place on the screen, and opens over the game in a
    /// browser. One without a title is a short message beside the board.
    pub title: String,
    pub blocks: Vec<Block>,
    /// A line that stays in view when the blocks are scrolled, such as `Page 1
    /// of 3.`
    pub footer: String,
    pub actions: Vec<Action>,
    /// A sentence about commands to type. Only a person at a terminal is shown it.
    pub tip: String,
    /// What takes the place of the tip on the game's web page.
    pub buttons: Vec<Action>,
    /// The command that refreshes this document. While the document is open,
    /// the screen runs it once a second.
    pub refresh: Option<String>,
}

/// One part of a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Heading(String),
    Paragraph(Text),
    /// Short lines with no space between them.
    List(Vec<Text>),
    /// Values, each with its label.
    Figures(Vec<(&'static str, Text)>),
    /// The document's main number, and its unit.
    LargeNumber(u64, &'static str),
    /// Keys or commands, each with what it does.
    Definitions(Vec<(String, Text)>),
    Table(Table),
    /// A column for each value. Displays that cannot draw give only the caption.
    Chart {
        values: Vec<u64>,
        caption: String,
    },
    /// A bar for each tile, under a heading for what is counted.
    TileBars {
        variant: Variant,
        heading: &'static str,
        bars: Vec<Bar>,
    },
    Chances(ChanceChart),
    /// The boards that several moves lead to, side by side.
    Outcomes(Vec<MoveOutcome>),
    /// Lines that the player will copy, so nothing is wrapped or put beside them. The address is
    /// the last line.
    ToCopy {
        lines: Vec<String>,
        address: Address,
    },
    /// Chat and news, oldest first.
    Messages(Vec<Dated>),
    Menu(Menu),
}

/// One bar of [`Block::TileBars`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bar {
    /// The number on the tile.
    pub tile: u64,
    pub count: u64,
}

impl Bar {
    /// The bar's length, if the longest of `bars` has length `longest`.
    pub fn length(self, bars: &[Self], longest: usize) -> usize {
        let most = bars.iter().map(|bar| bar.count).fold(1, u64::max);
        (self.count * longest as u64).div_ceil(most) as usize
    }
}

impl Document {
    pub fn titled(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    /// A short message of one or more sentences.
    pub fn message(sentences: impl IntoIterator<Item = String>) -> Self {
        let mut document = Self::default();
        document.list(sentences);
        document
    }

    pub fn add(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub fn heading(&mut self, heading: impl Into<String>) {
        self.add(Block::Heading(heading.into()));
    }

    pub fn paragraph(&mut self, text: impl Into<Text>) {
        self.add(Block::Paragraph(text.into()));
    }

    /// Adds a list, unless it is empty.
    pub fn list(&mut self, lines: impl IntoIterator<Item = impl Into<Text>>) {
        let lines: Vec<Text> = lines.into_iter().map(Into::into).collect();
        if !lines.is_empty() {
            self.add(Block::List(lines));
        }
    }

    pub fn definitions(
        &mut self,
        definitions: impl IntoIterator<Item = (impl Into<String>, impl Into<Text>)>,
    ) {
        let pairs = definitions.into_iter();
        let pairs = pairs.map(|(term, text)| (term.into(), text.into()));
        self.add(Block::Definitions(pairs.collect()));
    }

    /// The rows that the player can pick from. It is empty for most documents.
    pub fn rows_to_pick(&self) -> &[TableRow] {
        match self.blocks.first() {
            Some(Block::Table(table)) if table.rows.iter().all(|row| !row.actions.is_empty()) => {
                &table.rows
            }
            _ => &[],
        }
    }

    /// Whether an empty line goes before the block at `index`.
    pub fn has_gap_before(&self, index: usize) -> bool {
        index > 0 && !matches!(self.blocks[index - 1], Block::Heading(_))
    }
}
