//! What `/learn` teaches: each game's positions, with their sentences.

use crate::game::{Board, Position, Supply, Variant};

/// One position of a lesson.
pub struct Exercise {
    /// A word or two for the title.
    pub topic: &'static str,
    /// The tiles' numbers, row by row.
    rows: [[i64; 4]; 4],
    /// The tile that is shown as next, if it matters.
    next: Option<i64>,
    pub task: &'static str,
    /// For each move in turn, the letters that are right.
    pub answer: &'static [&'static str],
    /// What is said after any other move, which is not made.
    pub if_wrong: &'static str,
    pub when_done: &'static str,
}

impl Exercise {
    pub fn position(&self, variant: Variant) -> Position {
        let tile = |number| variant.tile(number).unwrap_or_default();
        let mut board = Board::empty(variant.size());
        for (cell, &number) in board.tiles_mut().iter_mut().zip(self.rows.as_flattened()) {
            *cell = tile(number);
        }
        let mut position = Position::from_board(variant, board);
        if let Some(next) = self.next {
            position.supply = Supply::from_numbers([0, 0, 0, tile(next), 1]);
        }
        position
    }
}

/// A game's exercises, in order.
pub fn lesson(variant: Variant) -> &'static [Exercise] {
    match variant.name() {
        "threes" => THREES,
        "duo" => DUO,
        _ => CLASSIC,
    }
}

const NONE: [i64; 4] = [0; 4];

const CLASSIC: &[Exercise] = &[
    Exercise {
        topic: "the rule",
        rows: [NONE, NONE, NONE, [2, 0, 0, 2]],
        next: None,
        task: "A move slides every tile as far as it goes, and equal tiles merge. Slide the two 2s together.",
        answer: &["ad"],
        if_wrong: "The 2s are in one row, so they meet only if you move Left or Right.",
        when_done: "They made a 4, and a new tile appeared. One comes after every move, so room is what you run out of.",
    },
    Exercise {
        topic: "the corner",
        rows: [NONE, [0, 2, 0, 0], [0, 4, 2, 0], [0, 64, 16, 4]],
        next: None,
        task: "Your largest tile seldom merges, so it belongs in a corner, out of the way. Put the 64 in the bottom left.",
        answer: &["a"],
        if_wrong: "The corner is at the left of the 64. Move Left.",
        when_done: "From now on, prefer Left and Down. Neither can take the 64 out of that corner.",
    },
    Exercise {
        topic: "the corner",
        rows: [NONE, [2, 0, 0, 0], [4, 8, 0, 0], [64, 64, 8, 2]],
        next: None,
        task: "Merge the 64s so that the 128 ends up in the corner.",
        answer: &["a"],
        if_wrong: "That would not leave a 128 in the corner. Merge towards the corner: move Left.",
        when_done: "Always merge towards your corner. Right would also make 128, but in the middle of the row.",
    },
    Exercise {
        topic: "a full row",
        rows: [NONE, NONE, [2, 8, 0, 4], [128, 32, 16, 0]],
        next: None,
        task: "While the bottom row has a gap, Right would pull the 128 out of its corner. Fill the gap.",
        answer: &["s"],
        if_wrong: "The gap would stay, or the 128 would move. The 4 is just above the gap: move Down.",
        when_done: "A full row cannot slide. Now Right is safe too, and you have three moves to choose from.",
    },
    Exercise {
        topic: "a full row",
        rows: [NONE, NONE, [2, 0, 4, 0], [128, 32, 16, 4]],
        next: None,
        task: "The row is full, so use that freedom. In two moves, bring the upper 4 over the other and merge them.",
        answer: &["d", "s"],
        if_wrong: "Move Right, so that one 4 is over the other, and then Down.",
        when_done: "That is how the row grows: build a tile above it, and feed it in at the small end.",
    },
    Exercise {
        topic: "the chain",
        rows: [NONE, NONE, [2, 0, 4, 16], [128, 64, 32, 16]],
        next: None,
        task: "Keep the row in order, with each tile half of the one before. Then one merge sets off the rest. Make 256 in four moves.",
        answer: &["s", "a", "a", "a"],
        if_wrong: "Merge the 16s with Down. Then move Left three times, towards the corner.",
        when_done: "One small tile turned the whole chain into 256, and cleared the board. Every large tile is made this way.",
    },
    Exercise {
        topic: "the move never to make",
        rows: [NONE, [2, 0, 0, 0], [8, 4, 2, 0], [256, 64, 16, 8]],
        next: None,
        task: "Left and Down are blocked. One of the other two moves could cost you the game. Play the safe one.",
        answer: &["d"],
        if_wrong: "Up is the move never to make. It lifts the 256, and a new tile may take its corner for good.",
        when_done: "Never move Up unless you must. So: one corner, a full row, a chain in order, and never Up.",
    },
];

const THREES: &[Exercise] = &[
    Exercise {
        topic: "the rule",
        rows: [NONE, NONE, NONE, [1, 2, 0, 0]],
        next: None,
        task: "Tiles move one cell, and merge only when they are pushed against something. A 1 and a 2 make a 3. Make one.",
        answer: &["a"],
        if_wrong: "Both tiles would only move along. Push them against the wall: move Left.",
        when_done: "A 1 merges only with a 2, and a 2 only with a 1. From 3 up, equal tiles merge.",
    },
    Exercise {
        topic: "the next tile",
        rows: [NONE, NONE, [6, 3, 0, 1], [48, 24, 12, 6]],
        next: Some(2),
        task: "The next tile is a 2. It enters behind a line that has moved. Make it land beside the 1.",
        answer: &["a"],
        if_wrong: "Move Left. Only the row with the 1 can move that way, so the 2 must enter right behind it.",
        when_done: "Look at the next tile before every move. Games are lost to 1s and 2s that are far from a partner.",
    },
    Exercise {
        topic: "the corner",
        rows: [NONE, [3, 0, 0, 0], [12, 6, 3, 0], [96, 48, 24, 6]],
        next: None,
        task: "Large tiles belong along one wall, with the largest in a corner. Left and Down are blocked. Play the move that keeps them there.",
        answer: &["d"],
        if_wrong: "Up would lift the large tiles, and let a small one in underneath them.",
        when_done: "A full row cannot move sideways. So: watch the next tile, pair off 1s and 2s, and keep one wall for large tiles.",
    },
];

const DUO: &[Exercise] = &[
    Exercise {
        topic: "the rule",
        rows: [NONE, NONE, [2, 0, 0, 0], [-2, -2, 0, 0]],
        next: None,
        task: "Tiles slide as in 2048, but a 2 merges only with a 2 of the other colour. Make a 4.",
        answer: &["sw"],
        if_wrong: "Two black 2s do not merge. The white one is above a black one: move Down.",
        when_done: "From 4 up, equal tiles merge, whatever they were made of.",
    },
    Exercise {
        topic: "the chain",
        rows: [NONE, NONE, [2, 0, 0, 0], [16, 8, 4, -2]],
        next: None,
        task: "Keep one row full and in order, with the largest tile in a corner. Bring the white 2 to the black one, and go on to make 32.",
        answer: &["d", "s", "a", "a", "a"],
        if_wrong: "Move Right and Down to merge the 2s. Then move Left three times, towards the corner.",
        when_done: "One pair of 2s set off the whole chain.",
    },
    Exercise {
        topic: "the move never to make",
        rows: [NONE, [-2, 0, 0, 0], [8, 4, 2, 0], [128, 32, 16, 8]],
        next: None,
        task: "Left and Down are blocked. One of the other two moves could cost you the game. Play the safe one.",
        answer: &["d"],
        if_wrong: "Up is the move never to make. It lifts the 128, and a new tile may take its corner for good.",
        when_done: "So: watch the next tile's colour, keep one corner and a full row, and never move Up unless you must.",
    },
];
