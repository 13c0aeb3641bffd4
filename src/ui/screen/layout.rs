//! Where things go. From the top: the title, the board with its cards, the message, the feed, the
//! prompt, the keys.

use std::ops::Range;

use super::canvas::{Canvas, GAP, Sides, fit_board};
use super::race_layout::RaceBoards;
use super::shape::BoardPlace;
use super::side_layout::{Cards, WantedCards};
use super::{View, Window};
use crate::model::Mode;
use crate::model::RaceStatus;
use crate::term::{self, Point, Rect, Size};
use crate::ui::document::{Block, Document};

/// Beside a short board the cards still get this many rows, if the window has them.
const USUAL_CARD_ROWS: usize = 17;
const MOST_FEED_ROWS: usize = 8;
const MOST_MESSAGE_ROWS: usize = 6;
const LONGEST_CAPTION: usize = 180;
/// The columns that one racer needs in the standings.
pub const STANDING_COLUMNS: usize = 19;
/// A document takes the board's place, between the cards, only if that is at least this wide.
const NARROWEST_DOCUMENT: usize = 60;
const NARROWEST_MENU: usize = 76;

/// The place of everything in one view. Widgets take all their positions from it.
#[derive(Clone, Debug)]
pub struct Layout {
    needs: LayoutInputs,
    pub colour: bool,
    pub blocks: bool,
    pub canvas: Canvas,
    pub middle: Middle,
    pub cards: Cards,
    /// The rows of the standings, while a race runs.
    pub standings: Range<usize>,
    pub message: Range<usize>,
    /// The rows for events, where they have no card.
    pub feed: Range<usize>,
    /// Whether the message lies over other widgets, so that none can be painted alone.
    pub overlaps: bool,
}

/// What fills the middle of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Middle {
    /// A board. If there is no score card, the row above it shows the score.
    Board(BoardPlace),
    Race(RaceBoards),
    Document(Rect),
    /// The whole board is not in the window, so none of it is shown.
    TooSmall,
}

/// The parts of a view that its layout depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct LayoutInputs {
    window: Window,
    body: Body,
    /// The number of tiles along one side of the board.
    side: usize,
    cards: WantedCards,
    message_rows: usize,
    /// Whether the scene has a caption. It stays in view, so the board must make room for it.
    has_caption: bool,
}

/// What should fill the middle of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Body {
    Board,
    Race { racers: usize, rivals: usize },
    Document { narrowest: usize },
}

impl LayoutInputs {
    fn of(view: &View) -> Self {
        let body = match (&view.texts.open, view.race()) {
            (Some(open), _) => Body::Document {
                narrowest: narrowest_document(&open.document),
            },
            (None, Some(race)) if race.state.status == RaceStatus::Running => Body::Race {
                racers: race.state.standings.len(),
                rivals: race.state.rivals.len(),
            },
            (None, _) => Body::Board,
        };
        Self {
            window: view.window,
            body,
            side: view.variant().size(),
            cards: wanted_cards(view),
            message_rows: message_rows(view),
            has_caption: view.scene.caption.is_some(),
        }
    }
}

impl Layout {
    /// The roomiest layout that fits the view's window.
    pub fn of(view: &View) -> Self {
        let needs = LayoutInputs::of(view);
        let canvas = Canvas::of(needs.window);
        let mut layout = Self {
            needs,
            colour: needs.window.colour,
            blocks: needs.window.blocks,
            canvas,
            middle: Middle::TooSmall,
            cards: Cards::default(),
            standings: 0..0,
            message: 0..0,
            feed: 0..0,
            overlaps: false,
        };
        let body_end = match needs.body {
            Body::Board => layout.place_board(needs),
            Body::Race { racers, rivals } => layout.place_race(needs.side, racers, rivals),
            Body::Document { narrowest } => layout.place_document(narrowest, needs.cards),
        };
        layout.place_texts(
            needs.message_rows,
            body_end.unwrap_or(canvas.body().bottom()),
        );
        layout
    }

    /// Whether another view has this layout too.
    pub fn suits(&self, view: &View) -> bool {
        self.needs == LayoutInputs::of(view)
    }

    pub fn width(&self) -> usize {
        self.canvas.size.columns
    }

    /// The board that the player's moves go to, if it is shown.
    pub fn board(&self) -> Option<BoardPlace> {
        match self.middle {
            Middle::Board(place) => Some(place),
            Middle::Race(boards) => Some(boards.own),
            Middle::Document(_) | Middle::TooSmall => None,
        }
    }

    /// Each of these returns the row after what it has placed, or `None` if that does not fit.
    fn place_board(&mut self, needs: LayoutInputs) -> Option<usize> {
        let side = needs.side;
        // The room is that for a long caption, so that the board keeps its size from one to the next.
        let caption_rows = if needs.has_caption {
            LONGEST_CAPTION
                .div_ceil(self.width().max(1))
                .min(MOST_MESSAGE_ROWS)
        } else {
            1
        };
        let (canvas, shape) = (0..caption_rows).rev().find_map(|extra_rows| {
            let canvas = Canvas {
                prompt_row: self.canvas.prompt_row.saturating_sub(extra_rows),
                ..self.canvas
            };
            Some((canvas, fit_board(side, canvas.room(), self.colour)?))
        })?;
        let (middle, sides) = middle_and_sides(&canvas, shape.size(side));
        let score_rows = usize::from(sides == Sides::None);
        let corner = Point::new(middle.top + score_rows, middle.left);
        self.middle = Middle::Board(BoardPlace {
            corner,
            shape,
            side,
        });
        self.cards = Cards::around(middle, sides, needs.cards, shape.tile);
        Some(middle.bottom())
    }

    fn place_document(&mut self, narrowest: usize, cards: WantedCards) -> Option<usize> {
        let (area, sides) = area_for_document(&self.canvas, narrowest);
        self.middle = Middle::Document(area);
        let tile = Size::new(area.columns / 4, area.rows / 4);
        self.cards = Cards::around(area, sides, cards, tile);
        Some(area.bottom())
    }

    fn place_race(&mut self, side: usize, racers: usize, rivals: usize) -> Option<usize> {
        let wanted_rows = racers
            .div_ceil((self.width() / STANDING_COLUMNS).max(2))
            .min((self.canvas.body().rows / 5).max(2));
        let body = self.canvas.body();
        let fit = |room| RaceBoards::fit(room, side, rivals, self.colour);
        let short = Rect {
            rows: body.rows.saturating_sub(wanted_rows),
            ..body
        };
        // If every rival has a board, which shows their place and score, the
        // standings may be left out.
        let mut boards = match fit(body) {
            Some(boards) if boards.rivals + 1 == racers => boards,
            whole => fit(short).or(whole)?,
        };
        if body.bottom() > boards.bottom() + wanted_rows + 2 {
            boards.lower();
        }
        let bottom = boards.bottom();
        self.middle = Middle::Race(boards);
        self.standings = bottom..body.bottom().min(bottom + wanted_rows);
        Some(self.standings.end)
    }

    /// The message begins under the body. A long one takes rows from the feed, and then from the
    /// body, until the next key takes it away. It never covers the title, nor a board that has a caption.
    fn place_texts(&mut self, wanted: usize, body_end: usize) {
        let prompt_row = self.canvas.prompt_row;
        let has_feed = self.cards.talk.is_none();
        // Without a feed between them, the message stands right above the prompt.
        let end = if has_feed {
            (body_end + wanted).min(prompt_row)
        } else {
            prompt_row
        };
        let first_free = if self.needs.has_caption && self.board().is_some() {
            body_end
        } else {
            1
        };
        let start = end.saturating_sub(wanted).max(first_free).min(end);
        self.message = start..end;
        self.feed = end.max(prompt_row.saturating_sub(MOST_FEED_ROWS))..prompt_row;
        self.overlaps = start < body_end || self.middle == Middle::TooSmall;
    }
}

/// The place of a document, and the columns of cards that stay beside it.
pub fn document_area(canvas: &Canvas, document: &Document) -> (Rect, Sides) {
    area_for_document(canvas, narrowest_document(document))
}

/// The fewest columns in which a document may stand between the cards.
fn narrowest_document(document: &Document) -> usize {
    match document.blocks.last() {
        Some(Block::Menu(_)) => NARROWEST_MENU,
        _ if !document.rows_to_pick().is_empty() => NARROWEST_MENU,
        // These lines are selected with a mouse, which would also select any cards beside them.
        _ if document
            .blocks
            .iter()
            .any(|it| matches!(it, Block::ToCopy { .. })) =>
        {
            usize::MAX
        }
        _ => NARROWEST_DOCUMENT,
    }
}

fn area_for_document(canvas: &Canvas, narrowest: usize) -> (Rect, Sides) {
    let (area, sides) = middle_and_sides(canvas, canvas.usual_board());
    if area.columns >= narrowest && sides != Sides::None {
        return (area, sides);
    }
    if canvas.usual_board().rows > USUAL_CARD_ROWS {
        return (
            Rect {
                left: 0,
                columns: canvas.size.columns,
                ..area
            },
            Sides::None,
        );
    }
    (canvas.body(), Sides::None)
}

/// Centres something of this size and its cards in the canvas. Without cards it gets one more row.
fn middle_and_sides(canvas: &Canvas, size: Size) -> (Rect, Sides) {
    let body = canvas.body();
    let sides = Sides::beside(size.columns, canvas.room());
    let rows = match sides {
        Sides::None => size.rows + 1,
        _ => size.rows.max(USUAL_CARD_ROWS),
    };
    let mut middle = body.centre(Size::new(size.columns + sides.width(), rows));
    middle.columns = size.columns.min(middle.columns);
    if let Sides::Both(width) = sides {
        middle.left += width + GAP;
    }
    // Spare rows go to the feed first, since there may be no chat card.
    let spare = body.rows - middle.rows;
    let for_feed = if canvas.has_hall_cards() && middle.columns + sides.width() > 90 {
        0
    } else {
        3
    };
    middle.top = body.top + spare.saturating_sub(for_feed).div_ceil(2);
    (middle, sides)
}

fn message_rows(view: &View) -> usize {
    let width = || Canvas::of(view.window).size.columns;
    let rows = match (view.sentence(), view.texts.feed.code()) {
        (Some(message), _) => term::wrap(message, width()).count(),
        (None, Some(code)) => (code.len() + "/resume ".len()).div_ceil(width().max(1)),
        (None, None) => 1,
    };
    rows.clamp(1, MOST_MESSAGE_ROWS)
}

fn wanted_cards(view: &View) -> WantedCards {
    let shows_next = view
        .position()
        .is_some_and(|it| !it.supply.shown().is_empty() && !it.over);
    WantedCards {
        next_tile: shows_next,
        score: view.position().is_some() && view.scene.state.mode != Mode::Puzzle,
        review: view.review().is_some(),
        goal: view.race().is_none(),
        ranks: view.around.ranks.is_some(),
        blocks: view.window.blocks,
    }
}
