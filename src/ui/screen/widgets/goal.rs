//! The last line of the score's card.

use super::Widget;
use crate::game::{Tile, Variant};
use crate::term::Grid;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::rich::{Card, Row, Tone};
use crate::ui::screen::{Scene, View, palette};

/// A bar that shows how far the game has come.
#[derive(PartialEq)]
pub enum Goal {
    /// A step for each tile up to the goal, lit as far as the `top` tile.
    Tiles { variant: Variant, top: Tile },
    /// How much of a replay has been shown.
    Replay { moves: u32, length: u32 },
}

impl Goal {
    pub fn of(view: &View) -> Self {
        let position = &view.state.position;
        match view.scene {
            Scene::Replay { length, .. } => Self::Replay {
                moves: position.moves,
                length,
            },
            _ => Self::Tiles {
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
        let bar = match *self {
            Self::Tiles { variant, top } => tile_steps(variant, top, card.text_width()),
            Self::Replay { moves, length } => {
                let lit = card.text_width() * moves as usize / length.max(1) as usize;
                let unlit = card.text_width().saturating_sub(lit);
                Row::of("#".repeat(lit), Tone::Bar(palette::BADGE))
                    .and(".".repeat(unlit), Tone::Bar(palette::VACANT))
            }
        };
        let row = score.area.rows.saturating_sub(2);
        card.clear_row(grid, row);
        card.write(grid, row, &bar);
    }
}

/// Once the game's goal is reached, the bar leads to the tile after `top`.
fn tile_steps(variant: Variant, top: Tile, room: usize) -> Row {
    const LABEL: &str = "GOAL  ";
    let goal = variant.goal().max(top + 1).min(variant.about().largest);
    let goal_text = variant.value(goal).to_string();
    let bar_width = room.saturating_sub(LABEL.len() + 1 + goal_text.len());
    let step_width = (bar_width / usize::from(variant.goal())).max(1);
    let steps = (bar_width / step_width).min(variant.goal().into()) as Tile;
    let mut row = Row::of(LABEL, Tone::Dim);
    for tile in goal + 1 - steps..=goal {
        row = if tile <= top {
            row.and(
                "#".repeat(step_width),
                Tone::Bar(palette::tile(variant, tile, false)),
            )
        } else {
            row.and(".".repeat(step_width), Tone::Bar(palette::VACANT))
        };
    }
    row.gap(1).and(goal_text, Tone::Strong)
}
