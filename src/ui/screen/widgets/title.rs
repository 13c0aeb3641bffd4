//! The top row.

use super::Widget;
use super::race_words::headline;
use crate::game::Variant;
use crate::model::{Handle, Mode};
use crate::term::{Grid, Pen, Style};
use crate::ui::digits::Digits;
use crate::ui::phrases;
use crate::ui::screen::layout::Layout;
use crate::ui::screen::{Scene, View, palette};

/// Badges for the game and what is happening in it and, at the right, the player's name and how
/// many are online.
#[derive(PartialEq)]
pub struct Title<'v> {
    variant: Variant,
    mode: Mode,
    scene: &'v Scene,
    saving: bool,
    me: Handle,
    online: u32,
}

impl<'v> Title<'v> {
    pub fn of(view: &'v View) -> Self {
        let variant = match view.scene {
            Scene::Race { .. } => Variant::default(),
            _ => view.state.position.variant,
        };
        Self {
            variant,
            mode: view.state.mode,
            scene: &view.scene,
            saving: view.saving,
            me: view.me,
            online: view.online,
        }
    }

    fn mode_badge(&self, layout: &Layout) -> Option<&'static str> {
        if let Scene::Race { .. } = self.scene {
            // A narrow window needs the room for the race's clock.
            return if layout.width > 40 {
                Some("RACE")
            } else {
                None
            };
        }
        match self.mode {
            Mode::Solo => None,
            Mode::Practice => Some("PRACTICE"),
            Mode::Daily(_) => Some("DAILY"),
            Mode::Race => Some("RACE"),
        }
    }

    fn scene_badge(&self) -> Option<String> {
        match self.scene {
            Scene::Playing | Scene::Won => None,
            Scene::Auto => Some("AUTO".into()),
            Scene::Watching(player) => Some(format!("WATCHING {player}")),
            Scene::Replay { player, length, .. } => {
                let moves = phrases::count((*length).into(), "move");
                Some(format!("REPLAY {player}, {moves}"))
            }
            Scene::Race { race, seconds_left } => Some(headline(race, *seconds_left, self.me)),
        }
    }

    /// At the right end, as much as the badges have left room for.
    fn paint_name_and_online(&self, pen: &mut Pen, layout: &Layout) {
        const GAP: &str = "   ";
        let name = self.me.to_string();
        let online = format!("{} online", Digits::grouped(self.online.into()));
        let width_of_both = name.len() + GAP.len() + online.len();
        let room = layout.right().saturating_sub(pen.column());
        if width_of_both <= room {
            pen.seek(layout.right() - width_of_both);
            pen.style(Style::BOLD).text(&name);
            pen.style(Style::PLAIN).text(GAP).text(&online);
        } else if name.len() <= room {
            pen.seek(layout.right() - name.len()).text(&name);
        }
    }
}

impl Widget for Title<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let mut pen = grid.pen(0, layout.left).until(layout.right());
        paint_badge(&mut pen, &self.variant.to_string(), palette::GOLD, layout);
        if let Some(mode) = self.mode_badge(layout) {
            paint_badge(&mut pen, mode, palette::BADGE, layout);
        }
        if !self.saving {
            paint_badge(&mut pen, "NOT SAVING", palette::ALARM, layout);
        }
        if let Some(scene) = self.scene_badge() {
            paint_badge(&mut pen, &scene, palette::FIGURE, layout);
        }
        self.paint_name_and_online(&mut pen, layout);
    }
}

/// A few words on a fill, or in brackets where there is no colour.
fn paint_badge(pen: &mut Pen, text: &str, style: Style, layout: &Layout) {
    pen.style(palette::or_mono(layout.colour, style));
    if layout.colour {
        pen.text(" ").text(text).text(" ");
    } else {
        pen.text("[").text(text).text("]");
    }
    pen.style(Style::PLAIN).text(" ");
}
