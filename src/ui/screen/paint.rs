//! Views into grids: which widgets a view has, and which of them need painting.

use super::View;
use super::layout::{Beside, Layout};
use super::widgets::{
    Background, BoardCell, Card, CardFooter, Feed, Figure, KeyHints, Message, MoveAnimation,
    PageText, Prompt, RacePanel, RankLines, RivalScore, ScoreRow, Standings, Tiles, Title,
    TooSmall, WatcherCount, Widget,
};
use crate::game::Position;
use crate::term::Changes;

/// Puts into `changes` all that differs between the two views, and perhaps more. With no old view,
/// the new grid holds the whole of the new one.
pub fn paint(old: Option<&View>, view: &View, layout: &Layout, changes: &mut Changes) {
    changes.reset(view.window.size());
    let Some(old) = old else {
        paint_whole(view, layout, changes);
        return;
    };
    let old_layout = Layout::of(old);
    if old_layout == *layout && !layout.overlaps && widgets_pair_up(old, view) {
        let mut painter = Painter {
            layout,
            view,
            old: Some(old),
            changes,
        };
        painter.screen();
    } else {
        paint_whole(old, &old_layout, changes);
        std::mem::swap(&mut changes.old, &mut changes.new);
        paint_whole(view, layout, changes);
    }
}

/// Paints every widget of a view into the new grid.
fn paint_whole(view: &View, layout: &Layout, changes: &mut Changes) {
    let mut painter = Painter {
        layout,
        view,
        old: None,
        changes,
    };
    painter.screen();
}

/// Whether two views of one layout can be compared widget by widget. They must have the same
/// widgets, and no animation, which is painted over others.
fn widgets_pair_up(old: &View, new: &View) -> bool {
    old.texts.page.is_some() == new.texts.page.is_some()
        && old.race().is_some() == new.race().is_some()
        && old.animation.is_none()
        && new.animation.is_none()
}

/// Goes through the widgets of a view, and paints those that differ from the last view's.
struct Painter<'v, 'c> {
    layout: &'v Layout,
    view: &'v View,
    /// The last view, with the same layout and widgets. Without it, every widget is painted into
    /// the new grid.
    old: Option<&'v View>,
    changes: &'c mut Changes,
}

impl<'v> Painter<'v, '_> {
    /// Every widget. Where two overlap, the later one is on top.
    fn screen(&mut self) {
        let layout = self.layout;
        self.widget(Title::of);
        if self.view.texts.page.is_some() {
            self.widget(PageText::of);
        } else if !layout.board_fits {
            self.widget(TooSmall::of);
            self.widget(Message::reply);
        } else {
            self.board(layout.board_left, View::position);
            self.beside_board();
            self.widget(Standings::of);
            self.widget(MoveAnimation::of);
            self.widget(|view| Message::of(view, layout));
            self.widget(Feed::of);
        }
        self.widget(Prompt::of);
        self.widget(KeyHints::of);
    }

    fn board(&mut self, left: usize, position: fn(&'v View) -> Option<&'v Position>) {
        self.widget(|_| Background::at(left));
        self.widgets(
            self.layout.side * self.layout.side,
            |view| position(view).map(Tiles::of).unwrap_or_default(),
            |tiles, cell| BoardCell::new(left, cell, tiles.at(cell)),
        );
    }

    fn beside_board(&mut self) {
        match self.layout.beside {
            Beside::Panel { .. } if self.view.race().is_some() => self.widget(RacePanel::of),
            Beside::Panel { .. } => self.score_panel(),
            Beside::Rival { left } => {
                self.board(left, View::rival_position);
                self.widget(ScoreRow::of);
                self.widget(RivalScore::of);
            }
            Beside::Nothing => self.widget(ScoreRow::of),
        }
    }

    fn score_panel(&mut self) {
        self.widget(|_| Card);
        self.widget(Figure::score);
        self.widget(Figure::best);
        self.widget(Figure::moves);
        self.widget(CardFooter::of);
        self.widgets(RankLines::COUNT, RankLines::of, RankLines::line);
        self.widget(WatcherCount::of);
    }

    /// One widget, which `make` takes from a view.
    fn widget<W: Widget>(&mut self, make: impl Fn(&'v View) -> W) {
        self.update(self.old.map(&make), make(self.view));
    }

    /// `count` widgets of one kind. What they show is gathered from each view once, and if that is
    /// unchanged, none of them is made.
    fn widgets<Gathered: PartialEq, W: Widget>(
        &mut self,
        count: usize,
        gather: impl Fn(&'v View) -> Gathered,
        make: impl Fn(&Gathered, usize) -> W,
    ) {
        let old = self.old.map(&gather);
        let new = gather(self.view);
        if old.as_ref() == Some(&new) {
            return;
        }
        for index in 0..count {
            self.update(old.as_ref().map(|old| make(old, index)), make(&new, index));
        }
    }

    #[inline]
    fn update<W: Widget>(&mut self, old: Option<W>, new: W) {
        match old {
            Some(old) if old == new => {}
            Some(old) => new.replace(&old, self.changes, self.layout),
            None => new.paint(&mut self.changes.new, self.layout),
        }
    }
}
