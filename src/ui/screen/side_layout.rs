//! Which cards stand beside the board, and where.

use super::canvas::{GAP, Sides};
use crate::term::{Rect, Size};

/// In a narrower card, chat would wrap after every word.
const NARROWEST_TALK: usize = 32;
const NARROWEST_LARGE_SCORE: usize = 36;
const SHORTEST_RANKS: usize = 4;
const RANKS_ROWS: usize = 9;
const TALL_RANKS_ROWS: usize = 14;

/// Which cards a view has content for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WantedCards {
    pub next_tile: bool,
    pub score: bool,
    /// The review card replaces all the cards at the right.
    pub review: bool,
    /// False in a race, which has a goal of its own.
    pub goal: bool,
    pub ranks: bool,
    /// Whether large digits can be drawn.
    pub blocks: bool,
}

/// The place of each card that is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cards {
    /// Whether there is room for any. If not, a row above the board stands in for them.
    pub have_room: bool,
    pub next: Option<Rect>,
    pub score: Option<ScoreCard>,
    pub review: Option<Rect>,
    pub ranks: Option<Rect>,
    pub talk: Option<Rect>,
    pub here: Option<Rect>,
}

/// The card with the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoreCard {
    pub area: Rect,
    /// Whether it has the score in large digits too.
    pub is_large: bool,
    /// Whether it ends with the bar that leads to the goal.
    pub has_goal: bool,
}

impl Cards {
    /// The cards at the `sides` of `middle`, as tall as that is. `tile` is the size of the board's tiles.
    pub fn around(middle: Rect, sides: Sides, wanted: WantedCards, tile: Size) -> Self {
        let mut cards = Self::default();
        let (Sides::Right(columns) | Sides::Both(columns)) = sides else {
            return cards;
        };
        cards.have_room = true;
        if let Sides::Both(_) = sides {
            let left = middle.left - GAP - columns;
            cards.talk = Some(Rect {
                left,
                columns,
                ..middle
            });
        }
        let mut right = Rect {
            left: middle.right() + GAP,
            columns,
            ..middle
        };
        if wanted.review {
            cards.review = Some(right);
            return cards;
        }
        cards.place_game(&mut right, wanted, tile);
        cards.place_hall(right, wanted);
        cards
    }

    /// Takes the top of the column for the next tile and the score.
    fn place_game(&mut self, column: &mut Rect, wanted: WantedCards, tile: Size) {
        if wanted.next_tile {
            let tile_rows = if tile.rows >= 7 { 5 } else { 3 };
            self.next = Some(column.take_rows(tile_rows + 2));
        }
        if !wanted.score {
            return;
        }
        let has_talk_elsewhere = self.talk.is_some();
        let is_large = wanted.blocks
            && column.columns >= NARROWEST_LARGE_SCORE
            && column.rows >= if has_talk_elsewhere { 20 } else { 31 };
        let has_goal = wanted.goal && self.next.is_none();
        let rows = 5 + 3 * usize::from(is_large) + 2 * usize::from(has_goal);
        self.score = Some(ScoreCard {
            area: column.take_rows(rows),
            is_large,
            has_goal,
        });
    }

    /// Shares the rest of the column among the ranks, the chat and the online
    /// players.
    fn place_hall(&mut self, mut column: Rect, wanted: WantedCards) {
        let is_wide = column.columns >= NARROWEST_TALK;
        let has_talk_elsewhere = self.talk.is_some();
        if wanted.ranks && column.rows >= SHORTEST_RANKS {
            let rows = match column.rows {
                rows @ 13.. if !has_talk_elsewhere && is_wide => ((rows - 1) / 2).min(RANKS_ROWS),
                20.. if has_talk_elsewhere => TALL_RANKS_ROWS,
                14.. if has_talk_elsewhere => RANKS_ROWS,
                rows => rows,
            };
            self.ranks = Some(column.take_rows(rows));
        }
        if has_talk_elsewhere && column.rows >= 4 {
            self.here = Some(column);
        } else if is_wide && column.rows >= 6 {
            self.talk = Some(column);
        }
    }
}
