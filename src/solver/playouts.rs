//! Play-outs: how often a steady but fallible player goes on from a position to make the next tile.
//!
//! That player is about as strong as a good person. The full solver recovers from nearly anything,
//! so its play-outs would show no difference between a good move and a bad one.

use super::boards::{AnyBoards, BoardRepresentation, PackedBoards, Pushed};
use super::mirror::Mirror;
use super::packed::{self, Packed};
use super::value::higher;
use crate::game::{Dice, Direction, Position, Rules, Supply, Tile};

/// The steady player makes one move in this many at random.
const SLIP_ONE_IN: usize = 200;
/// The first moves of a play-out decide how much a mistake costs, so they are made with more care.
const CAREFUL_MOVES: u32 = 40;
/// The value of a board on which nothing moves. It is below that of any other.
const STUCK: f32 = -1e12;

/// Plays one position out, as often as is asked. The dice are seeded from the position, so the same
/// calls always give the same results.
pub struct Playouts {
    /// The position, mirrored so that the steady player keeps the corner that it was built in.
    position: Position,
    mirror: Mirror,
    packed: Option<(PackedBoards, Packed)>,
    seed: u64,
    /// The tile that a play-out must make.
    pub target: Tile,
    /// The cost so far, where a move on a packed board costs 1.
    pub work: u64,
}

impl Playouts {
    /// `None` if the board or its tiles are too large: one play-out would take thousands of slow moves.
    pub fn of(position: &Position) -> Option<Self> {
        let Position { variant, board, .. } = *position;
        let mirror = Mirror::facing(&board);
        let position = Position {
            board: mirror.board(board),
            ..*position
        };
        let target = (board.top() + 1).max(variant.rules().skilled_tile(board.size()));
        let packed = PackedBoards::of(&position);
        let is_possible =
            target <= packed::LARGEST && (packed.is_some() || board.size() < packed::SIDE);
        let tiles = board.tiles().iter();
        is_possible.then(|| Self {
            position,
            mirror,
            packed,
            seed: tiles.fold(0, |seed: u64, &tile| seed.rotate_left(4) ^ u64::from(tile)),
            target,
            work: 0,
        })
    }

    /// Whether the play-out with this number makes the target. It begins with the move `first`, or
    /// else with the steady player's own.
    pub fn succeeds(&mut self, first: Option<Direction>, number: u32) -> bool {
        let first = first.map(|direction| self.mirror.direction(direction));
        let dice = Dice::new(self.seed, number);
        match self.packed {
            Some((boards, board)) => self.play(boards, board, first, dice),
            None => self.play(AnyBoards(self.position), self.position.board, first, dice),
        }
    }

    fn play<B: BoardRepresentation>(
        &mut self,
        boards: B,
        mut board: B::Board,
        mut first: Option<Direction>,
        dice: Dice,
    ) -> bool {
        let mut player = SteadyPlayer::new(boards, &self.position, dice);
        loop {
            self.work += boards.cost();
            let pushes = boards.pushes(board);
            let direction = first.take().or_else(|| player.choose(&pushes));
            let Some(pushed) = direction.and_then(|direction| pushes[direction as usize]) else {
                return false;
            };
            let top = B::top(pushed.board);
            if top >= self.target {
                return true;
            }
            board = player.with_new_tile(&pushed);
            player
                .rules
                .prepare(&mut player.supply, top, &mut player.dice);
        }
    }
}

/// The steady player's move in a game at its usual size. `None` if no move changes the board, or
/// its tiles are too large.
pub fn steady_move(position: &Position, dice: Dice) -> Option<Direction> {
    let (boards, board) = PackedBoards::of(position)?;
    SteadyPlayer::new(boards, position, dice).choose(&boards.pushes(board))
}

/// A player who builds in the top left corner, and looks one reply ahead.
struct SteadyPlayer<B> {
    boards: B,
    rules: &'static dyn Rules,
    supply: Supply,
    dice: Dice,
    moves: u32,
}

impl<B: BoardRepresentation> SteadyPlayer<B> {
    fn new(boards: B, position: &Position, dice: Dice) -> Self {
        Self {
            boards,
            rules: position.variant.rules(),
            supply: position.supply,
            dice,
            moves: 0,
        }
    }

    fn choose(&mut self, pushes: &[Option<Pushed<B>>; 4]) -> Option<Direction> {
        let slips = self.dice.below(SLIP_ONE_IN) == 0;
        let mut best = None;
        for (direction, pushed) in Direction::ALL.into_iter().zip(pushes) {
            let Some(pushed) = pushed else { continue };
            let value = if slips {
                self.dice.below(1 << 16) as f32
            } else {
                self.judge(pushed)
            };
            if best.is_none_or(|(_, highest)| value > highest) {
                best = Some((direction, value));
            }
        }
        self.moves += 1;
        best.map(|(direction, _)| direction)
    }

    /// The value of the best reply to a push. At first it is averaged over every cell where the
    /// next tile may land. Later only the cell nearest the corner is tried, which is three times as
    /// fast and nearly as strong.
    fn judge(&self, pushed: &Pushed<B>) -> f32 {
        let tile = self.supply.likeliest_next();
        let cells = if self.moves < CAREFUL_MOVES {
            usize::MAX
        } else {
            1
        };
        let (mut total, mut count) = (0.0, 0.0);
        for board in B::arrivals(pushed, tile).take(cells) {
            let mut best = STUCK;
            for reply in self.boards.pushes(board).iter().flatten() {
                best = higher(best, self.boards.value(reply.board));
            }
            total += best;
            count += 1.0;
        }
        total / count
    }

    fn with_new_tile(&mut self, pushed: &Pushed<B>) -> B::Board {
        let tile = self.rules.deal(&self.supply, &mut self.dice);
        let entry = self.dice.below(B::arrivals(pushed, tile).count());
        B::arrivals(pushed, tile).nth(entry).unwrap_or(pushed.board)
    }
}
