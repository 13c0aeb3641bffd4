//! Views into grids, a part at a time. A part is a value that holds all it needs to paint itself, so two
//! equal ones paint the same cells and both can be left out.

use super::layout::{Beside, Layout};
use super::{View, bars, board, panel, race};
use crate::term::Grid;

pub trait Part: PartialEq {
    fn paint(&self, grid: &mut Grid, layout: &Layout);

    /// Whether it gives every cell of `old` another colour, so that there is nothing to compare.
    fn hides(&self, _old: &Self, _layout: &Layout) -> bool {
        false
    }
}

impl<P: Part> Part for Option<P> {
    fn paint(&self, grid: &mut Grid, layout: &Layout) {
        self.iter().for_each(|part| part.paint(grid, layout));
    }
}

pub struct Painter<'v, 'g> {
    layout: &'v Layout,
    view: &'v View,
    grid: &'g mut Grid,
    /// The last view, if it has the same layout, and its grid.
    old: Option<(&'v View, &'g mut Grid)>,
}

impl<'v> Painter<'v, '_> {
    pub fn part<P: Part>(&mut self, of: impl Fn(&'v View) -> P) {
        let old = self.old.as_ref().map(|(view, _)| of(view));
        self.replace(old.as_ref(), &of(self.view));
    }

    /// A number of parts, each made from what is gathered from the view once.
    pub fn parts<S, P: Part>(&mut self, count: usize, gather: impl Fn(&'v View) -> S, part: impl Fn(&S, usize) -> P) {
        let (old, new) = (self.old.as_ref().map(|(view, _)| gather(view)), gather(self.view));
        for index in 0..count {
            self.replace(old.as_ref().map(|old| part(old, index)).as_ref(), &part(&new, index));
        }
    }

    fn replace<P: Part>(&mut self, old: Option<&P>, new: &P) {
        if old == Some(new) {
            return;
        }
        if let (Some(old), Some((_, old_grid))) = (old.filter(|old| !new.hides(old, self.layout)), &mut self.old) {
            old.paint(old_grid, self.layout);
        }
        new.paint(self.grid, self.layout);
    }

    fn all_parts(&mut self) {
        let layout = self.layout;
        self.part(bars::Title::of);
        if self.view.texts.page.is_some() {
            self.part(bars::OpenPage::of);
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

/// Paints at least all that differs between the two views, each into its grid.
pub fn paint(old: Option<(&View, &mut Grid)>, view: &View, layout: &Layout, grid: &mut Grid) {
    let (columns, rows) = (view.window.columns(), view.window.rows());
    grid.reset(columns, rows);
    let old = old.and_then(|(old, old_grid)| {
        old_grid.reset(columns, rows);
        let old_layout = Layout::of(old);
        let outline = |view: &View| (view.texts.page.is_some(), view.race().is_some(), view.animation.is_some());
        if old_layout == *layout && outline(old) == outline(view) && view.animation.is_none() && !layout.is_cramped() {
            return Some((old, old_grid));
        }
        Painter { layout: &old_layout, view: old, grid: old_grid, old: None }.all_parts();
        None
    });
    Painter { layout, view, grid, old }.all_parts();
}
