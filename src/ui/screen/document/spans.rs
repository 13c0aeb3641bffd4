//! A document's text in the screen's styles.

use crate::game::EMPTY;
use crate::ui::Digits;
use crate::ui::document::{Emphasis, Span, Text};
use crate::ui::screen::rich::{Row, Tone};

const TILE_COLUMNS: usize = 6;

pub fn styled(text: &Text) -> Row {
    let piece = |span: &Span| match span {
        Span::Words(words, emphasis) => Row::prose(words, tone(*emphasis)),
        Span::Number(number, emphasis) => Row::of(Digits::grouped(*number), tone(*emphasis)),
        Span::Tile(_, EMPTY) => Row::default(),
        Span::Tile(variant, tile) => Row::tile(*variant, *tile, TILE_COLUMNS),
        Span::Link(action) => Row::of(&action.label, Tone::Text),
        Span::Action(action) => Row::of(format!("/{}", action.command), Tone::Command),
    };
    text.0.iter().map(piece).fold(Row::default(), Row::then)
}

fn tone(emphasis: Emphasis) -> Tone {
    match emphasis {
        Emphasis::Normal => Tone::Text,
        Emphasis::Strong => Tone::Strong,
        Emphasis::Dim => Tone::Dim,
        Emphasis::Accent => Tone::Accent,
        Emphasis::Good => Tone::Good,
        Emphasis::Bad => Tone::Bad,
    }
}
