//! Showing the player's scene, on a terminal's screen or a web page.

use super::context::Context;
use super::focus::Focus;
use super::turn::Turn;
use super::{autoplay, surroundings};
use crate::ui::screen::View;

/// Sends what has changed since the last call. The other displays show a board only as a reply.
pub fn draw(context: &mut Context, focus: &Focus, turn: &mut Turn) {
    if !context.output.shows_scene() {
        return;
    }
    let Ok((mut scene, around)) = surroundings::gather(context, turn.now) else {
        return;
    };
    if let Focus::Autoplay(_) = focus {
        autoplay::show_on(&mut scene);
    }
    let window = context.window();
    if let Some(screen_view) = context.output.screen_view() {
        let view = View::new(scene, around, window, context.settings.keys, focus.input());
        screen_view.draw(view, &context.seat, turn);
    } else if let Some(page) = context.output.web_view() {
        page.draw(scene, around, turn);
    }
}
