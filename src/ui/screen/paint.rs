//! Lists the widgets of a view, and paints those that have changed since the last view.

use super::View;
use super::layout::{Layout, Middle};
use super::race_layout::RaceBoards;
use super::shape::BoardPlace;
use super::widgets::{
    Background, BoardCells, Clock, CoveredBoard, DocumentCard, EmptyCard, FeedRows, Figure, Goal,
    KeyHints, LargeScore, Message, NextTile, OnlineCard, Prompt, RankLines, ReviewCard, RiskRow,
    RivalName, ScoreRow, SplitLine, Standings, TalkCard, Tiles, Title, TooSmall, Widget,
};
use crate::term::Changes;

/// Records in `changes` at least everything that differs between the two views. If there is no old
/// view, the whole view is painted into the new grid.
pub fn paint(old: Option<&View>, view: &View, layout: &Layout, changes: &mut Changes) {
    changes.reset(layout.canvas.size);
    let Some(old) = old else {
        paint_whole(view, layout, changes);
        return;
    };
    if layout.suits(old) && !layout.overlaps {
        let mut painter = Painter {
            layout,
            view,
            old: Some(old),
            changes,
        };
        painter.screen();
    } else {
        paint_whole(old, &Layout::of(old), changes);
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
    /// Visits every widget. Where two overlap, the later one is on top.
    fn screen(&mut self) {
        let layout = self.layout;
        self.widget(Title::of);
        match &layout.middle {
            Middle::Document(_) => self.widget(DocumentCard::of),
            Middle::TooSmall => self.widget(TooSmall::of),
            Middle::Board(board) => self.own_board(board),
            Middle::Race(boards) => {
                self.own_board(&boards.own);
                self.rivals(boards);
            }
        }
        self.cards();
        self.widget(|view| Message::of(view, layout));
        self.widget(FeedRows::of);
        self.widget(Prompt::of);
        self.widget(KeyHints::of);
    }

    fn own_board(&mut self, board: &'v BoardPlace) {
        if CoveredBoard::is_in(self.view) || self.old.is_some_and(CoveredBoard::is_in) {
            self.widget(|view| CoveredBoard::of(view, board));
        } else {
            self.board(board, Tiles::on_main_board);
        }
        if !self.layout.cards.have_room {
            self.widget(|view| ScoreRow::of(view).filter(|_| view.review().is_none()));
            self.widget(RiskRow::of);
        }
    }

    fn rivals(&mut self, boards: &RaceBoards) {
        for index in 0..boards.rivals {
            let board = boards.rival(index);
            let rival = move |view: &'v View| view.shown_rival(index, boards.rivals);
            self.board(&board, |view| {
                rival(view)
                    .map(|it| Tiles::of(&it.position))
                    .unwrap_or_default()
            });
            self.widget(|view| {
                rival(view).map(|it| RivalName {
                    board: board.area(),
                    rival: &it.standing,
                })
            });
        }
        self.widget(Standings::of);
    }

    fn board(&mut self, board: &BoardPlace, tiles: impl Fn(&'v View) -> Tiles<'v>) {
        self.widget(|_| Background(*board));
        self.widget(|view| BoardCells {
            board,
            tiles: tiles(view),
        });
    }

    fn cards(&mut self) {
        let cards = &self.layout.cards;
        if cards.next.is_some() {
            self.widget(NextTile::of);
        }
        if let Some(score) = cards.score {
            self.widget(|_| EmptyCard(score.area));
            self.widget(Figure::score);
            self.widget(LargeScore::of);
            self.widget(Figure::best);
            self.widget(Figure::moves);
            self.widget(Clock::of);
            self.widget(SplitLine::of);
            self.widget(Goal::of);
        }
        if cards.review.is_some() {
            self.widget(ReviewCard::of);
        }
        if let Some(area) = cards.ranks {
            self.widget(|_| EmptyCard(area));
            self.widgets(
                RankLines::count(area),
                |view| RankLines::of(view, area),
                RankLines::line,
            );
        }
        self.widget(TalkCard::of);
        self.widget(OnlineCard::of);
    }

    /// Builds a widget from each view with `make`, and paints it if it has changed.
    fn widget<W: Widget>(&mut self, make: impl Fn(&'v View) -> W) {
        self.update(self.old.map(&make), make(self.view));
    }

    /// Paints `count` widgets of one kind. Their data is gathered from each view once, and if it is
    /// unchanged, they are all skipped.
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
