//! The progress bar at the bottom of the score card.

use super::Widget;
use crate::game::{Tile, Variant};
use crate::term::{Grid, Pen, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Backdrop, Card, Tone};
use crate::ui::screen::{View, palette};

/// A bar that shows how far the game has come.
#[derive(PartialEq)]
pub enum Goal {
    /// One segment for each tile up to the goal. Those up to the `top` tile are coloured.
    Tiles { variant: Variant, top: Tile },
    /// How much of a replay has been shown, or how much of its review is done.
    Fraction { done: u32, of: u32 },
}

impl Goal {
    pub fn of(view: &View) -> Self {
        let position = &view.scene.state.position;
        match view.scene.progress {
            Some((done, of)) => Self::Fraction { done, of },
            None => Self::Tiles {
                variant: position.variant,
                top: position.board.top(),
            },
        }
    }
}

impl Widget for Goal {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(score) = layout.cards.score.filter(|score| score.has_goal) else {
            return;
        };
        let card = Card::new(score.area, layout.colour);
        let room = card.text_width();
        let mut pen = card.clear_row(grid, score.area.rows.saturating_sub(2));
        match *self {
            Self::Tiles { variant, top } => {
                paint_tile_segments(&mut pen, card.ground, variant, top, room)
            }
            Self::Fraction { done, of } => {
                let filled = room * done as usize / of.max(1) as usize;
                paint_segment(&mut pen, card.ground, Some(palette::BADGE), filled);
                paint_segment(&mut pen, card.ground, None, room.saturating_sub(filled));
            }
        }
    }
}

/// Paints a segment for each tile. Once the game's goal is reached, the next tile becomes the goal.
fn paint_tile_segments(pen: &mut Pen, ground: Backdrop, variant: Variant, top: Tile, room: usize) {
    const LABEL: &str = "GOAL  ";
    let goal = variant.goal().max(top + 1).min(variant.about().largest);
    let goal_text = Digits::between(" ", variant.value(goal).unsigned_abs(), "");
    let bar_width = room.saturating_sub(LABEL.len() + goal_text.bytes().len());
    let step_width = (bar_width / usize::from(variant.goal())).max(1);
    let steps = (bar_width / step_width).min(variant.goal().into()) as Tile;
    pen.style(ground.style(Tone::Dim)).text(LABEL);
    for tile in goal + 1 - steps..=goal {
        let filled = (tile <= top).then(|| palette::tile(variant, tile, false));
        paint_segment(pen, ground, filled, step_width);
    }
    pen.style(ground.style(Tone::Strong))
        .ascii(goal_text.bytes());
}

/// Paints a segment of the bar. `filled` is its style, or `None` for the part not yet reached.
fn paint_segment(pen: &mut Pen, ground: Backdrop, filled: Option<Style>, columns: usize) {
    let character = match (ground, filled) {
        (Backdrop::Mono, Some(_)) => '#',
        (Backdrop::Mono, None) => '.',
        _ => ' ',
    };
    pen.style(ground.style(Tone::Bar(filled.unwrap_or(palette::VACANT))))
        .repeat(character, columns);
}
