//! The line under the board.

use super::Widget;
use crate::game::Variant;
use crate::model::{Mode, ReachedSplit, Timing};
use crate::term::{self, Grid, Style};
use crate::ui::scene::MoveKeys;
use crate::ui::screen::feed::Feed;
use crate::ui::screen::layout::{Layout, Middle};
use crate::ui::screen::rich::Backdrop;
use crate::ui::screen::{View, talk};
use crate::ui::{Scene, phrases};

const FOR_SCREEN_READERS: &str = "Screen reader? Type /plain and Enter.";

/// The last reply, or else what the player should know just now.
#[derive(PartialEq)]
pub enum Message<'v> {
    /// A reply, or the scene's caption.
    Sentence(&'v str),
    ResumeCode(&'v str),

    /// The split that the last move has reached, if no card shows it.
    Split(Variant, ReachedSplit),
    /// Before the first move.
    Welcome(Variant),
    /// The newest event, where there is no other place for it.
    Latest(&'v Feed),
    Nothing,
}

impl<'v> Message<'v> {
    pub fn of(view: &'v View, layout: &Layout) -> Self {
        let texts = &view.texts;
        let position = &view.scene.state.position;
        let has_feed = !layout.feed.is_empty() || layout.cards.talk.is_some();
        if let Some(sentence) = view.sentence() {
            return Self::Sentence(sentence);
        }
        if let Some(code) = texts.feed.code() {
            return Self::ResumeCode(code);
        }
        if layout.cards.score.is_none()
            && view.scene.move_keys == MoveKeys::Play
            && let Some(passed) = view.scene.state.timing.and_then(Timing::just_passed)
        {
            return Self::Split(position.variant, passed);
        }
        let shows_board = !matches!(layout.middle, Middle::Document(_));
        let is_new_game = position.moves == 0 && view.scene.state.mode == Mode::Solo;
        let is_own_game = view.scene.kind == Scene::OWN_GAME;
        if is_own_game && is_new_game && shows_board && (has_feed || !texts.feed.has_news()) {
            Self::Welcome(position.variant)
        } else if has_feed {
            Self::Nothing
        } else {
            Self::Latest(&texts.feed)
        }
    }
}

impl Widget for Message<'_> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        let width = layout.width();
        let mut show = |text: &str, style| {
            for (row, text) in layout.message.clone().zip(term::wrap(text, width)) {
                // A long message lies over the board, which must not show through.
                grid.pen(row, 0).repeat(' ', width);
                grid.pen(row, 0).style(style).text(text);
            }
        };
        match self {
            Self::Sentence(text) => show(text, Style::BOLD),

            Self::Split(variant, passed) => {
                show(&phrases::split_sentence(*variant, *passed), Style::PLAIN)
            }
            Self::ResumeCode(code) => {
                let hint = phrases::resume_hint(code);
                show(
                    &if hint.len() <= width {
                        hint
                    } else {
                        format!("/resume {code}")
                    },
                    Style::BOLD,
                );
            }
            Self::Welcome(variant) => {
                let whole = format!("{} {FOR_SCREEN_READERS}", variant.about().rule);
                let choices = [&whole, FOR_SCREEN_READERS, "Screen reader? Type /plain"];
                let fitting = choices.into_iter().find(|text| text.len() <= width);
                show(fitting.unwrap_or("/plain"), Style::PLAIN);
            }
            Self::Latest(feed) => {
                for (row, text) in
                    layout
                        .message
                        .clone()
                        .zip(talk::latest_rows(feed.listed(), width, 1))
                {
                    text.paint(&mut grid.pen(row, 0), Backdrop::bare(layout.colour));
                }
            }
            Self::Nothing => {}
        }
    }
}
