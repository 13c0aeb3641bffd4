//! Styled text, and the cards that it is drawn on. Documents, chat and the card
//! on the board are all made of these.

use super::palette;
use crate::game::{Tile, Variant};
use crate::term::{self, Colour, Grid, Pen, Rect, Style};
use crate::ui::tile_name::TileName;

/// The role of a piece of text, which decides how it looks on each background.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Text,
    Strong,
    Dim,
    Accent,
    Name,
    Command,
    Good,
    Bad,
    /// A key cap. Without colour it is shown in brackets.
    Key,
    /// Text with its own background.
    Badge(Style),
    /// A solid bar. Without colour, its text is shown instead.
    Bar(Style),
}

/// A piece of text in one tone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub text: String,
    pub tone: Tone,
}

/// One row of text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub spans: Vec<Span>,
    /// Whether it is the player's own row of a table.
    pub is_marked: bool,
}

impl Row {
    pub fn of(text: impl ToString, tone: Tone) -> Self {
        Self::default().and(text, tone)
    }

    /// A sentence in which commands stand out.
    pub fn prose(text: &str, tone: Tone) -> Self {
        let mut row = Self::default();
        // The bytes before this are in the row.
        let mut done = 0;
        let mut start = 0;
        for word in text.split_inclusive(' ') {
            let name = word.trim_end_matches([' ', ',', '.', ';', ':']);
            if name.len() > 1 && name.starts_with('/') {
                row = row.and(&text[done..start], tone).and(name, Tone::Command);
                done = start + name.len();
            }
            start += word.len();
        }
        row.and(&text[done..], tone)
    }

    pub fn key(key: impl std::fmt::Display) -> Self {
        Self::of(format!(" {key} "), Tone::Key)
    }

    /// A tile's number on its colour, padded to `columns`.
    pub fn tile(variant: Variant, tile: Tile, columns: usize) -> Self {
        let name = match TileName::of(variant, tile) {
            TileName::Number(number) | TileName::White(number) => number.to_string(),
            TileName::Black(number) => format!("#{number}#"),
        };
        Self::of(
            format!("{name:^columns$}"),
            Tone::Badge(palette::tile(variant, tile, false)),
        )
    }

    pub fn and(mut self, text: impl ToString, tone: Tone) -> Self {
        self.spans.push(Span {
            text: text.to_string(),
            tone,
        });
        self
    }

    pub fn then(mut self, other: Self) -> Self {
        self.spans.extend(other.spans);
        self
    }

    pub fn gap(self, columns: usize) -> Self {
        self.and(" ".repeat(columns), Tone::Text)
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|span| term::width(&span.text)).sum()
    }

    /// Cut, or padded on the right, to exactly this width.
    pub fn fitted(mut self, columns: usize) -> Self {
        let mut left = columns;
        for span in &mut self.spans {
            span.text
                .truncate(term::first_columns(&span.text, left).len());
            left -= term::width(&span.text);
        }
        self.gap(left)
    }

    pub fn right_aligned(self, columns: usize) -> Self {
        Self::default()
            .gap(columns.saturating_sub(self.width()))
            .then(self)
    }

    pub fn centred(self, columns: usize) -> Self {
        Self::default()
            .gap(columns.saturating_sub(self.width()) / 2)
            .then(self)
    }

    /// Adds `end` at the right of a row of this width. If both do not fit, this
    /// row is cut.
    pub fn ending_in(self, end: Self, columns: usize) -> Self {
        self.fitted(columns.saturating_sub(end.width() + 1))
            .gap(1)
            .then(end)
    }

    /// Broken into rows of at most `columns`. All but the first are indented.
    pub fn wrapped(&self, columns: usize, indent: usize) -> Vec<Self> {
        let text: String = self.spans.iter().map(|span| span.text.as_str()).collect();
        let mut rows = Vec::new();
        let mut start = 0;
        loop {
            let indent = if rows.is_empty() { 0 } else { indent };
            let part = term::wrap(&text[start..], columns.saturating_sub(indent)).next();
            let end = start + part.map_or(0, str::len);
            rows.push(Self::default().gap(indent).then(self.slice(start, end)));
            start = text.len() - text[end..].trim_start_matches(' ').len();
            if start == text.len() {
                return rows;
            }
        }
    }

    /// The part between two bytes of its whole text.
    fn slice(&self, start: usize, end: usize) -> Self {
        let mut row = Self::default();
        let mut offset = 0;
        for span in &self.spans {
            let within = |byte: usize| byte.saturating_sub(offset).min(span.text.len());
            if within(start) < within(end) {
                row = row.and(&span.text[within(start)..within(end)], span.tone);
            }
            offset += span.text.len();
        }
        row
    }

    pub fn paint(&self, pen: &mut Pen, ground: Backdrop) {
        for Span { text, tone } in &self.spans {
            pen.style(ground.style(*tone));
            match (tone, ground) {
                (Tone::Key, Backdrop::Mono) => {
                    let key = text.trim();
                    pen.text(&format!("{:>1$}", format!("[{key}]"), text.len()))
                }
                (Tone::Bar(_), Backdrop::Card(_) | Backdrop::Bare) => pen.repeat(' ', text.len()),
                _ => pen.text(text),
            };
        }
    }
}

/// The background that text is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backdrop {
    /// A card's fill, on which every text colour can be read.
    Card(Colour),
    /// The terminal's own background, which may be light or dark. Text uses the
    /// terminal's own colour there.
    Bare,
    /// A terminal without colour.
    Mono,
}

impl Backdrop {
    /// The usual card background, or `Mono` without colour.
    pub fn card(colour: bool) -> Self {
        if colour {
            Self::Card(palette::BACKGROUND.fill)
        } else {
            Self::Mono
        }
    }

    pub fn bare(colour: bool) -> Self {
        if colour { Self::Bare } else { Self::Mono }
    }

    pub fn style(self, tone: Tone) -> Style {
        let on_card = match tone {
            Tone::Text => palette::BACKGROUND,
            Tone::Strong => palette::FIGURE,
            Tone::Dim => palette::LABEL,
            Tone::Accent => palette::ACCENT,
            Tone::Name => palette::NAME,
            Tone::Command => palette::COMMAND,
            Tone::Good => palette::GOOD,
            Tone::Bad => palette::BAD,
            Tone::Key => palette::KEY,
            Tone::Badge(style) | Tone::Bar(style) => style,
        };
        let has_own_fill = matches!(tone, Tone::Key | Tone::Badge(_) | Tone::Bar(_));
        match self {
            Self::Card(_) | Self::Bare if has_own_fill => on_card,
            Self::Card(fill) => Style { fill, ..on_card },
            Self::Bare | Self::Mono => Style::bold_if(on_card.bold),
        }
    }
}

/// A rectangle with a fill, and text inside a margin. Its methods count rows from its top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Card {
    pub area: Rect,
    pub ground: Backdrop,
}

impl Card {
    pub fn new(area: Rect, colour: bool) -> Self {
        Self {
            area,
            ground: Backdrop::card(colour),
        }
    }

    /// The columns between its edges and its text.
    pub fn margin(self) -> usize {
        if self.area.columns >= 32 { 2 } else { 1 }
    }

    /// The columns inside the margins.
    pub fn text_width(self) -> usize {
        self.area.columns.saturating_sub(2 * self.margin())
    }

    /// Paints the empty card.
    pub fn paint(self, grid: &mut Grid) {
        for row in 0..self.area.rows {
            self.clear_row(grid, row);
        }
    }

    /// A pen where a row's text begins. It writes nothing outside the card.
    pub fn pen(self, grid: &mut Grid, row: usize) -> Pen<'_> {
        let end = if row < self.area.rows {
            self.area.right()
        } else {
            0
        };
        let mut pen = grid
            .pen(self.area.top + row, self.area.left + self.margin())
            .until(end);
        pen.style(self.ground.style(Tone::Text));
        pen
    }

    /// As `pen`, on a row that is first emptied.
    pub fn clear_row(self, grid: &mut Grid, row: usize) -> Pen<'_> {
        let mut pen = self.pen(grid, row);
        pen.seek(self.area.left).repeat(' ', self.area.columns);
        pen.seek(self.area.left + self.margin());
        pen
    }

    /// The same card, for a row that is the player's own or is picked.
    pub fn marked(self) -> Self {
        match self.ground {
            Backdrop::Card(_) => Self {
                ground: Backdrop::Card(palette::MARKED),
                ..self
            },
            _ => self,
        }
    }

    /// As `clear_row`, in the look of a marked row: another fill, or else a sign in the margin.
    pub fn mark_row(self, grid: &mut Grid, row: usize) -> Pen<'_> {
        let mut pen = self.marked().clear_row(grid, row);
        if self.ground == Backdrop::Mono {
            pen.seek(self.area.left).text(">");
            pen.seek(self.area.left + self.margin());
        }
        pen
    }

    pub fn write(self, grid: &mut Grid, row: usize, text: &Row) {
        let end = self.area.right().saturating_sub(self.margin());
        if text.is_marked {
            text.paint(
                &mut self.mark_row(grid, row).until(end),
                self.marked().ground,
            );
        } else {
            text.paint(&mut self.pen(grid, row).until(end), self.ground);
        }
    }
}
