//! A document's text in the screen's styles.

use crate::game::EMPTY;
use crate::ui::document::{Emphasis, Span, Text};
use crate::ui::screen::rich::{Row, Tone};
use crate::ui::{Action, Digits};

const TILE_COLUMNS: usize = 6;

pub fn styled(text: &Text) -> Row {
    let piece = |span: &Span| match span {
        Span::Words(words, emphasis) => Row::prose(words, tone(*emphasis)),
        Span::Number(number, emphasis) => Row::of(Digits::grouped(*number), tone(*emphasis)),
        Span::Tile(_, EMPTY) => Row::default(),
        Span::Tile(variant, tile) => Row::tile(*variant, *tile, TILE_COLUMNS),
        Span::Link(action) => Row::of(&action.label, Tone::Text),
        Span::Action(action) => Row::of(format!("/{}", action.command), Tone::Command),
        Span::Choices { actions, chosen } => {
            let choice = |(index, action): (usize, &Action)| match index == *chosen {
                true => Row::key(&*action.label),
                false => Row::of(format!(" {} ", action.label), Tone::Dim),
            };
            actions
                .iter()
                .enumerate()
                .map(choice)
                .fold(Row::default(), Row::then)
        }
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
