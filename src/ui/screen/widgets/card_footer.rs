//! The last line of the panel's card.

use std::ops::Range;

use super::Widget;
use super::card::Card;
use super::face::Face;
use super::panel::{PADDING, Panel};
use crate::game::{Tile, Variant};
use crate::term::{Grid, Pen, Point, Size, Style};
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{Scene, View, palette};

/// How the game has ended, or else the next tile, or else how near the goal is.
#[derive(PartialEq)]
pub enum CardFooter {
    Banner {
        text: &'static str,
        style: Style,
    },
    /// The tiles that the next one may be.
    NextTile {
        variant: Variant,
        candidates: Range<Tile>,
    },
    /// A bar with a step for each tile up to the goal, lit as far as the `top` tile.
    Progress {
        variant: Variant,
        top: Tile,
    },
}

impl CardFooter {
    pub fn of(view: &View) -> Self {
        let position = &view.state.position;
        let variant = position.variant;
        let candidates = position.supply.shown();
        let banner = |text, style| Self::Banner { text, style };
        if position.over && position.won {
            banner("GAME OVER: YOU WON", palette::GOLD)
        } else if position.over {
            banner("GAME OVER", palette::ALARM)
        } else if view.scene == Scene::Won {
            banner("YOU WIN!", palette::GOLD)
        } else if candidates.is_empty() {
            let top = position.board.top();
            Self::Progress { variant, top }
        } else {
            Self::NextTile {
                variant,
                candidates,
            }
        }
    }
}

impl Widget for CardFooter {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let Some(panel) = Panel::of(layout) else {
            return;
        };
        let colour = layout.colour;
        let room = panel.text_width();
        let mut pen = panel.card_line(grid, Card::FOOTER_ROW);
        match *self {
            Self::Banner { text, style } => {
                let banner = if colour {
                    format!("{text:^room$}")
                } else {
                    format!("{:*^room$}", format!(" {text} "))
                };
                pen.style(palette::or_mono(colour, style)).text(&banner);
            }
            Self::NextTile {
                variant,
                ref candidates,
            } => {
                pen.text("NEXT");
                paint_candidates(grid, panel, variant, candidates.clone(), colour);
            }
            Self::Progress { variant, top } => paint_progress(&mut pen, room, variant, top, colour),
        }
    }
}

/// Up to three small tiles, side by side after the label.
fn paint_candidates(
    grid: &mut Grid,
    panel: Panel,
    variant: Variant,
    candidates: Range<Tile>,
    colour: bool,
) {
    const LABEL_COLUMNS: usize = "NEXT  ".len();
    let room = panel.text_width();
    let wanted_width = if room >= 27 { 7 } else { 5 };
    let room_for_each = (room - LABEL_COLUMNS) / 3;
    let size = Size::new(room_for_each.min(wanted_width), 1);
    let pitch = room_for_each.min(wanted_width + 1);
    let left = panel.left + PADDING + LABEL_COLUMNS;
    for (index, tile) in candidates.enumerate() {
        let corner = Point::new(panel.top + Card::FOOTER_ROW, left + index * pitch);
        Face::of(variant, tile)
            .block(corner, size, colour)
            .stamp(grid);
    }
}

/// Once the game's goal is reached, the bar leads to the tile after `top`.
fn paint_progress(pen: &mut Pen, room: usize, variant: Variant, top: Tile, colour: bool) {
    const LABEL: &str = "GOAL  ";
    let goal = variant.goal().max(top + 1).min(variant.about().largest);
    let goal_text = variant.value(goal).to_string();
    let bar_width = room.saturating_sub(LABEL.len() + 1 + goal_text.len());
    let step_width = (bar_width / usize::from(variant.goal())).max(1);
    let steps = (bar_width / step_width).min(variant.goal().into()) as Tile;
    pen.text(LABEL);
    for tile in goal + 1 - steps..=goal {
        let reached = tile <= top;
        if !colour {
            pen.repeat(if reached { '#' } else { '.' }, step_width);
        } else if reached {
            pen.style(palette::tile(variant, tile, false))
                .repeat(' ', step_width);
        } else {
            pen.style(palette::VACANT).repeat(' ', step_width);
        }
    }
    pen.style(palette::or_mono(colour, palette::FIGURE));
    pen.text(" ").text(&goal_text);
}
