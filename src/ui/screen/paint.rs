//! Views into grids, a part at a time. A part is a value that holds all it needs to paint itself, so two
//! equal ones paint the same cells and both can be left out.

use super::layout::{Beside, Layout};
use super::{View, bars, board, panel, race};
use crate::term::{Changes, Grid};

pub trait Part: PartialEq {
    fn paint(&self, grid: &mut Grid, layout: &Layout);

    /// Notes what changes when this takes the place of `old`.
    fn replace(&self, old: &Self, changes: &mut Changes, layout: &Layout) {
        old.paint(&mut changes.old, layout);
        self.paint(&mut changes.new, layout);
    }
}

impl<P: Part> Part for Option<P> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        self.iter().for_each(|part| part.paint(grid, layout));
    }
}

pub struct Painter<'v, 'c> {
    layout: &'v Layout,
    view: &'v View,
    /// The last view, if it has the same layout. Without it, every part is painted into the new grid.
    old: Option<&'v View>,
    changes: &'c mut Changes,
}

impl<'v> Painter<'v, '_> {
    pub fn part<P: Part>(&mut self, of: impl Fn(&'v View) -> P) {
        self.put(self.old.map(&of), of(self.view));
    }

    /// A number of parts, each made from what is gathered from the view once.
    pub fn parts<S: PartialEq, P: Part>(
        &mut self,
        count: usize,
        gather: impl Fn(&'v View) -> S,
        part: impl Fn(&S, usize) -> P,
    ) {
        let (old, new) = (self.old.map(&gather), gather(self.view));
        if old.as_ref() != Some(&new) {
            (0..count).for_each(|index| {
                self.put(old.as_ref().map(|old| part(old, index)), part(&new, index))
            });
        }
    }

    #[inline]
    fn put<P: Part>(&mut self, old: Option<P>, new: P) {
        match old {
            Some(old) if old == new => {}
            Some(old) => new.replace(&old, self.changes, self.layout),
            None => new.paint(&mut self.changes.new, self.layout),
        }
    }

    fn all_parts(&mut self) {
        let layout = self.layout;
        self.part(bars::Title::of);
        if self.view.texts.page.is_some() {
            self.part(bars::OpenPage::of);
        } else if !layout.fits {
            self.part(|view| bars::TooSmall(view.state.position.variant));
            self.part(|view| view.texts.message.as_ref().map(bars::Message::Reply));
        } else {
            board::parts(self, layout.board_left, layout.size, board::own);
            match layout.beside {
                Beside::Panel { .. } if self.view.race().is_some() => self.part(race::Roll::of),
                Beside::Panel { .. } => panel::parts(self),
                Beside::Rival { left } => {
                    board::parts(self, left, layout.size, race::rival_board);
                    self.part(panel::ScoreRow::of);
                    self.part(race::RivalScore::of);
                }
                Beside::Nothing => self.part(panel::ScoreRow::of),
            }
            self.part(race::Strip::of);
            self.part(board::Sliding::of);
            self.part(|view| bars::Message::of(view, layout));
            self.part(bars::Feed::of);
        }
        self.part(bars::PromptRow::of);
        self.part(bars::Keys::of);
    }
}

/// Finds at least all that differs between the two views. Without an old one, the new grid holds the whole.
pub fn paint(old: Option<&View>, view: &View, layout: &Layout, changes: &mut Changes) {
    changes.reset(view.window.columns(), view.window.rows());
    let comparable = old.filter(|old| {
        let old_layout = Layout::of(old);
        let outline = |view: &View| {
            (
                view.texts.page.is_some(),
                view.race().is_some(),
                view.animation.is_some(),
            )
        };
        if old_layout == *layout
            && outline(old) == outline(view)
            && view.animation.is_none()
            && !layout.cramped
        {
            return true;
        }
        Painter {
            layout: &old_layout,
            view: old,
            old: None,
            changes,
        }
        .all_parts();
        std::mem::swap(&mut changes.old, &mut changes.new);
        false
    });
    Painter {
        layout,
        view,
        old: comparable,
        changes,
    }
    .all_parts();
}
