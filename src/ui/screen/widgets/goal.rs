//! The last line of the score's card.

use super::Widget;
use crate::game::{Tile, Variant};
use crate::term::{Grid, Pen, Style};
use crate::ui::digits::Digits;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Card, Ground, Tone};
use crate::ui::screen::{View, palette};

/// A bar that shows how far the game has come.
#[derive(PartialEq)]
pub enum Goal {
    /// A step for each tile up to the goal, lit as far as the `top` tile.
    Tiles { variant: Variant, top: Tile },
    /// How much of a replay has been shown, or of its review made.
    Part { done: u32, of: u32 },
}

impl Goal {
    pub fn of(view: &View) -> Self {
        let position = &view.scene.state.position;
        match view.scene.progress {
            Some((done, of)) => Self::Part { done, of },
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
            Self::Tiles { variant, top } => tile_steps(&mut pen, card.ground, variant, top, room),
            Self::Part { done, of } => {
                let lit = room * done as usize / of.max(1) as usize;
                bar(&mut pen, card.ground, Some(palette::BADGE), lit);
                bar(&mut pen, card.ground, None, room.saturating_sub(lit));
            }
        }
    }
}

/// Once the game's goal is reached, the bar leads to the tile after `top`.
fn tile_steps(pen: &mut Pen, ground: Ground, variant: Variant, top: Tile, room: usize) {
    const LABEL: &str = "GOAL  ";
    let goal = variant.goal().max(top + 1).min(variant.about().largest);
    let goal_text = Digits::between(" ", variant.value(goal).unsigned_abs(), "");
    let bar_width = room.saturating_sub(LABEL.len() + goal_text.bytes().len());
    let step_width = (bar_width / usize::from(variant.goal())).max(1);
    let steps = (bar_width / step_width).min(variant.goal().into()) as Tile;
    pen.style(ground.style(Tone::Dim)).text(LABEL);
    for tile in goal + 1 - steps..=goal {
        let lit = (tile <= top).then(|| palette::tile(variant, tile, false));
        bar(pen, ground, lit, step_width);
    }
    pen.style(ground.style(Tone::Strong))
        .ascii(goal_text.bytes());
}

/// A piece of the bar, with its style if it is `lit`.
fn bar(pen: &mut Pen, ground: Ground, lit: Option<Style>, columns: usize) {
    let letter = match (ground, lit) {
        (Ground::Mono, Some(_)) => '#',
        (Ground::Mono, None) => '.',
        _ => ' ',
    };
    pen.style(ground.style(Tone::Bar(lit.unwrap_or(palette::VACANT))))
        .repeat(letter, columns);
}
