//! Stepping through a finished game, by itself or with its review.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::pace::Cost;
use crate::game::{Direction, Position};
use crate::hub::{PendingReview, Replay};
use crate::model::{GameState, Passed, Review, Timing, Verdict};
use crate::ui::reports::GameReview;
use crate::ui::screen::{ReplayScene, ReviewScene, Shared, Viewing};
use crate::ui::{Moves, Reply, board_text, review_words};

/// In moves a second.
pub const SPEEDS: RangeInclusive<u8> = 1..=100;
/// About as fast as an eye can follow.
const USUAL_SPEED: u8 = 6;
/// At a higher speed, a frame shows several moves.
const MOST_FRAMES_A_SECOND: u32 = 25;
/// Down and up jump through a replay by this part of its length.
const JUMPS: u32 = 10;
/// Between two steps of a review, so that keys are read and a frame is drawn.
const BETWEEN_STEPS: Duration = Duration::from_millis(2);

/// One player's place in a finished game.
pub struct ReplayViewer {
    replay: Replay,
    position: Position,
    speed: u8,
    activity: Activity,
}

enum Activity {
    Paused,
    /// It plays by itself, and shows the next move then.
    Running {
        due: Instant,
    },
    /// The review is being made, and its next step is due then.
    Analysing {
        pending: PendingReview,
        percent: u8,
        due: Instant,
        /// The move at which to open it, if not at the worst.
        wanted: Option<u32>,
    },
    /// The position is the one before the move that is judged, so never the last.
    Reviewing(Arc<Review>),
}

// Questions.
impl ReplayViewer {
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    pub fn speed(&self) -> u8 {
        self.speed
    }

    /// The move that follows the position on show, or at the end the last one.
    pub fn next_move(&self) -> u32 {
        self.length().min(self.position.turn + 1)
    }

    /// The review, once it is on show.
    pub fn review(&self) -> Option<&Arc<Review>> {
        match &self.activity {
            Activity::Reviewing(review) => Some(review),
            _ => None,
        }
    }

    /// The review that is being made, and how far that has come.
    pub fn pending_review(&self) -> Option<(PendingReview, u8)> {
        match &self.activity {
            Activity::Analysing {
                pending, percent, ..
            } => Some((pending.clone(), *percent)),
            _ => None,
        }
    }

    /// When it next changes by itself.
    pub fn deadline(&self) -> Option<Instant> {
        match self.activity {
            Activity::Running { due } | Activity::Analysing { due, .. } => Some(due),
            Activity::Paused | Activity::Reviewing(_) => None,
        }
    }

    pub fn state(&self) -> GameState {
        GameState {
            id: self.replay.id,
            position: self.position,
            mode: self.replay.mode,
            timing: self.timing(),
        }
    }

    pub fn final_score(&self) -> u64 {
        self.replay.recording().game().position().score
    }

    pub fn reply(&self) -> Reply {
        Reply::State {
            state: self.state(),
            moves: Some(Moves::default()),
            note: self.verdict().map(|it| review_words::verdict(&it).into()),
        }
    }

    /// What a screen reader says before the board.
    pub fn commentary(&self) -> Vec<String> {
        if let Some(verdict) = self.verdict() {
            return vec![review_words::risks_sentence(&verdict.risks)];
        }
        let Some(earlier) = self.position.turn.checked_sub(1) else {
            return vec![format!("The start, before move 1 of {}.", self.length())];
        };
        let before = self.replay.recording().at(earlier);
        let mut lines = vec![format!(
            "Move {} of {}.",
            self.position.moves,
            self.length()
        )];
        lines.extend(board_text::last_move(&before, &self.position));
        lines
    }

    /// What the screen shows beside the position.
    pub fn scene(&self) -> ReplayScene {
        let viewing = match &self.activity {
            Activity::Paused => Viewing::Paused,
            Activity::Running { .. } => Viewing::Running,
            Activity::Analysing { percent, .. } => Viewing::Analysing(*percent),
            Activity::Reviewing(review) => Viewing::Review(ReviewScene {
                review: Shared(review.clone()),
                verdict: self.verdict(),
            }),
        };
        ReplayScene {
            player: self.replay.player,
            length: self.length(),
            speed: self.speed,
            viewing,
        }
    }

    fn length(&self) -> u32 {
        self.replay.recording().length()
    }

    /// `None` also for a move that was left out of the review.
    fn verdict(&self) -> Option<Verdict> {
        let played = self.replay.recording().direction_of(self.next_move())?;
        self.review()?.verdict(&self.position, played)
    }

    fn timing(&self) -> Option<Timing> {
        let Position {
            variant,
            board,
            moves,
            ..
        } = self.position;
        let timeline = self.replay.timeline();
        let split = timeline.splits.iter().rfind(|split| split.moves <= moves);
        let ms = split
            .and_then(|split| split.ms)
            .filter(|_| Passed::is_worth_showing(variant, board.top()));
        Some(Timing {
            played_ms: timeline.ms_at(moves)?,
            latest: ms.map(|ms| Passed {
                tile: board.top(),
                ms,
                best_ms: None,
            }),
        })
    }
}

// Moving about. Whatever finds a position returns what that has cost.
impl ReplayViewer {
    /// Opens paused, at the start.
    pub fn new(replay: Replay) -> Self {
        Self {
            position: replay.recording().at(0),
            replay,
            speed: USUAL_SPEED,
            activity: Activity::Paused,
        }
    }

    /// A replay shows the position after that move, and a review the one before it.
    pub fn go_to_move(&mut self, number: u32) -> Cost {
        self.go_to_turn(number.saturating_sub(self.review().is_some().into()))
    }

    pub fn go_to_end(&mut self) -> Cost {
        self.go_to_turn(self.length())
    }

    /// Right and left step. Down and up jump, in a review from mistake to mistake.
    pub fn seek(&mut self, directions: &[Direction]) -> Cost {
        let jump = self.length().div_ceil(JUMPS);
        let mut turn = self.position.turn;
        for direction in directions {
            turn = match (direction, self.review()) {
                (Direction::Right, _) => turn + 1,
                (Direction::Left, _) => turn.saturating_sub(1),
                (Direction::Down, None) => turn + jump,
                (Direction::Up, None) => turn.saturating_sub(jump),
                (Direction::Down, Some(review)) => review
                    .mistake_after(turn + 1)
                    .map_or(turn, |number| number - 1),
                (Direction::Up, Some(review)) => review
                    .mistake_before(turn + 1)
                    .map_or(turn, |number| number - 1),
            }
            .min(self.length());
        }
        self.go_to_turn(turn)
    }

    /// Plays or pauses, and at the end starts over. In a review it goes to the next mistake.
    pub fn go_on(&mut self, now: Instant) -> Cost {
        match self.activity {
            Activity::Reviewing(_) => return self.seek(&[Direction::Down]),
            Activity::Analysing { .. } => {}
            Activity::Running { .. } => self.activity = Activity::Paused,
            Activity::Paused => {
                if self.position.turn == self.length() {
                    self.position = self.replay.recording().at(0);
                }
                self.run(now);
            }
        }
        Cost::default()
    }

    /// Shows the next frame of a replay that runs, and runs on unless that was the last.
    pub fn play_on(&mut self, now: Instant) -> Cost {
        let cost = self.go_to_turn(self.position.turn + self.moves_a_frame());
        if self.position.turn < self.length() {
            self.run(now);
        }
        cost
    }

    /// `speed` is one of [`SPEEDS`].
    pub fn set_speed(&mut self, speed: u8) {
        self.speed = speed;
    }

    fn moves_a_frame(&self) -> u32 {
        u32::from(self.speed).div_ceil(MOST_FRAMES_A_SECOND)
    }

    fn run(&mut self, now: Instant) {
        let frame = Duration::from_secs(self.moves_a_frame().into()) / self.speed.into();
        self.activity = Activity::Running { due: now + frame };
    }

    /// A replay pauses there.
    fn go_to_turn(&mut self, turn: u32) -> Cost {
        let turns = match &self.activity {
            Activity::Reviewing(review) => review.from - 1..=review.length.saturating_sub(1),
            _ => 0..=self.length(),
        };
        let turn = turn.max(*turns.start()).min(*turns.end());
        self.position = self.replay.recording().at(turn);
        if let Activity::Running { .. } = self.activity {
            self.activity = Activity::Paused;
        }
        // The reply finds the position before it too.
        Cost::of_steps(2 * self.replay.recording().steps_to(turn), &self.position)
    }
}

// The review.
impl ReplayViewer {
    /// `wanted` is the move at which to open the review, if not at the worst.
    pub fn begin_review(&mut self, pending: PendingReview, wanted: Option<u32>, now: Instant) {
        self.activity = Activity::Analysing {
            pending,
            percent: 0,
            due: now,
            wanted,
        };
    }

    pub fn note_progress(&mut self, reached: u8, now: Instant) {
        if let Activity::Analysing { percent, due, .. } = &mut self.activity {
            *percent = reached;
            *due = now + BETWEEN_STEPS;
        }
    }

    pub fn show_review(&mut self, review: Arc<Review>) -> Cost {
        let wanted = match self.activity {
            Activity::Analysing { wanted, .. } => wanted,
            _ => None,
        };
        let number = wanted.or(review.worst_move()).unwrap_or(review.length);
        self.activity = Activity::Reviewing(review);
        self.go_to_move(number)
    }

    /// Goes back to being a replay.
    pub fn end_review(&mut self) {
        self.activity = Activity::Paused;
    }
}

/// The reply that holds a whole review.
pub fn review_reply(replay: &Replay, review: Arc<Review>) -> Reply {
    Reply::report(GameReview {
        id: replay.id,
        player: replay.player,
        end: *replay.recording().game().position(),
        review,
    })
}
