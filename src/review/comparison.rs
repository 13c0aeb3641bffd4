//! Comparing a better move with others, by playing each out many times.

use crate::game::{Direction, Position};
use crate::model::Chance;
use crate::solver::Playouts;

/// One step plays each move out this often, which takes a few milliseconds.
const PLAYOUTS_PER_STEP: u32 = 10;
/// Fewer play-outs than this say too little to stop for.
const FEWEST_PLAYOUTS: u32 = 20;

/// The play-outs of several moves from one position. The first move is the one that is thought best.
pub struct Comparison {
    playouts: Playouts,
    /// Each move, and how many of its play-outs have made the tile.
    moves: Vec<(Direction, u32)>,
    /// The numbers of the play-outs that are counted.
    numbers: std::ops::Range<u32>,
    /// The number on the tile that a play-out must make.
    pub tile: u64,
}

impl Comparison {
    /// `None` if the position cannot be played out.
    pub fn new(
        position: &Position,
        best: Direction,
        others: impl IntoIterator<Item = Direction>,
    ) -> Option<Self> {
        let playouts = Playouts::of(position)?;
        Some(Self {
            tile: position.variant.value(playouts.target).unsigned_abs(),
            playouts,
            moves: [best].into_iter().chain(others).map(|it| (it, 0)).collect(),
            numbers: 0..0,
        })
    }

    /// Plays each move out a few more times, and returns the work that this took.
    pub fn step(&mut self) -> u64 {
        let work_before = self.playouts.work;
        for number in self.numbers.end..self.numbers.end + PLAYOUTS_PER_STEP {
            for (direction, successes) in &mut self.moves {
                *successes += u32::from(self.playouts.succeeds(Some(*direction), number));
            }
        }
        self.numbers.end += PLAYOUTS_PER_STEP;
        self.playouts.work - work_before
    }

    /// Forgets the results, and goes on with other dice. A gap that was picked for being large is
    /// partly luck, so only a second set measures it fairly.
    pub fn begin_second_set(&mut self) {
        self.numbers.start = self.numbers.end;
        for (_, successes) in &mut self.moves {
            *successes = 0;
        }
    }

    /// How often each move has been played out.
    pub fn count(&self) -> u32 {
        self.numbers.len() as u32
    }

    pub fn chance(&self, direction: Direction) -> Option<Chance> {
        let &(_, successes) = self.moves.iter().find(|it| it.0 == direction)?;
        Some(Chance::of(successes, self.count()))
    }

    /// How many points of chance the first move has over the best of the others.
    pub fn gap(&self) -> i32 {
        let chances = self.moves.iter().map(|it| Chance::of(it.1, self.count()));
        let mut points = chances.map(|chance| i32::from(chance.0));
        points.next().unwrap_or(0) - points.max().unwrap_or(0)
    }

    /// Whether the gap is so far below `points` that more play-outs are unlikely to bring it there.
    pub fn is_plainly_below(&self, points: i32) -> bool {
        // The standard error of a gap is at most 71 points over the root of the count.
        let error = 71.0 / f64::from(self.count()).sqrt();
        self.count() >= FEWEST_PLAYOUTS && f64::from(self.gap()) + error < f64::from(points)
    }
}
