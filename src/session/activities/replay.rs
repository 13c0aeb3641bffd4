//! Stepping through a finished game, by itself or with its review.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::activity::{Activity, SourceGame};
use crate::clock::Now;
use crate::game::{Direction, Position};
use crate::hub::hall::Hall;
use crate::hub::hall::moves::Played;
use crate::hub::{PendingReview, Replay, ReviewProgress};
use crate::model::{Cause, GameState, PlayerId, ReachedSplit, Refusal, Review, Timing, Verdict};
use crate::session::answer::{self, Answer, Job, Outcome};
use crate::session::context::Context;
use crate::session::{Turn, activities};
use crate::term::Key;
use crate::ui::reports::GameReview;
use crate::ui::scene::{Best, Label, MoveKeys, ReviewScene};
use crate::ui::{Action, Digits, Reply, Scene, board_text, phrases, review_words};

/// In moves a second.
pub const SPEEDS: RangeInclusive<u8> = 1..=100;
/// About as fast as an eye can follow.
const USUAL_SPEED: u8 = 6;
/// At a higher speed, each frame advances several moves.
const MOST_FRAMES_A_SECOND: u32 = 25;
/// Down and up jump through a replay by its length divided by this.
const JUMPS: u32 = 10;
/// The pause between two steps of a review, in which keys are read and a frame
/// is drawn.
const BETWEEN_STEPS: Duration = Duration::from_millis(2);

/// Without a screen, a review's progress is reported in steps of this many
/// percent.
const TOLD_EVERY_PERCENT: u8 = 25;

const RETURN: Action = Action::new("Return", "leave").key(Key::Escape);
const GO_TO: Action = Action::new("Go to", "goto").key(Key::Char('g'));
const RETRY: Action = Action::new("Retry", "retry").key(Key::Char('r'));
/// The seeking actions. The last ones are shown only if there is room.
const SEEKING: [Action; 4] = [
    Action::new("Faster", "speed faster").key(Key::Char('+')),
    Action::new("Slower", "speed slower").key(Key::Char('-')),
    Action::new("Start", "goto start").key(Key::Home),
    Action::new("End", "goto end").key(Key::End),
];

/// One player's place in a finished game.
pub struct Replaying {
    replay: Replay,
    position: Position,
    speed: u8,
    playback: Playback,
}

enum Playback {
    Paused,
    /// The replay is playing, and shows the next move at `due`.
    Running {
        due: Instant,
    },
    /// The review is being computed, and its next step runs at `due`.
    Analysing {
        pending: PendingReview,
        percent: u8,
        due: Instant,
        /// The move at which to open it, if not at the worst.
        wanted: Option<u32>,
    },
    /// A review is shown. The position is the one before the move that is
    /// judged, so never the last.
    Reviewing(Arc<Review>),
}

impl Replaying {
    /// Opens paused, at the start.
    pub fn new(replay: Replay) -> Self {
        Self {
            position: replay.recording().at(0),
            replay,
            speed: USUAL_SPEED,
            playback: Playback::Paused,
        }
    }

    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    pub fn speed(&self) -> u8 {
        self.speed
    }

    /// The move that follows the current position, or the last move at the end.
    pub fn next_move(&self) -> u32 {
        self.length().min(self.position.turn + 1)
    }

    /// The review, once it is shown.
    pub fn review(&self) -> Option<&Arc<Review>> {
        match &self.playback {
            Playback::Reviewing(review) => Some(review),
            _ => None,
        }
    }

    /// The reply that holds the whole review, once the review is shown.
    pub fn review_report(&self) -> Option<GameReview> {
        Some(review_report(&self.replay, self.review()?.clone()))
    }

    /// A replay shows the position after that move, and a review the one before it.
    pub fn go_to_move(&mut self, number: u32) {
        self.go_to_turn(number.saturating_sub(self.review().is_some().into()))
    }

    pub fn go_to_end(&mut self) {
        self.go_to_turn(self.length())
    }

    /// `speed` is one of [`SPEEDS`].
    pub fn set_speed(&mut self, speed: u8) {
        self.speed = speed;
    }

    /// `wanted` is the move at which to open the review, if not at the worst.
    pub fn begin_review(&mut self, pending: PendingReview, wanted: Option<u32>, now: Instant) {
        self.playback = Playback::Analysing {
            pending,
            percent: 0,
            due: now,
            wanted,
        };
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
            .filter(|_| ReachedSplit::is_worth_showing(variant, board.top()));
        Some(Timing {
            played_ms: timeline.ms_at(moves)?,
            latest: ms.map(|ms| ReachedSplit {
                tile: board.top(),
                ms,
                best_ms: None,
            }),
        })
    }

    fn moves_a_frame(&self) -> u32 {
        u32::from(self.speed).div_ceil(MOST_FRAMES_A_SECOND)
    }

    fn run(&mut self, now: Instant) {
        let frame = Duration::from_secs(self.moves_a_frame().into()) / u32::from(self.speed);
        self.playback = Playback::Running { due: now + frame };
    }

    /// Goes to the position after `turn` moves, and pauses a running replay.
    fn go_to_turn(&mut self, turn: u32) {
        let turns = match &self.playback {
            Playback::Reviewing(review) => review.from - 1..=review.length.saturating_sub(1),
            _ => 0..=self.length(),
        };
        let turn = turn.max(*turns.start()).min(*turns.end());
        self.position = self.replay.recording().at(turn);
        if let Playback::Running { .. } = self.playback {
            self.playback = Playback::Paused;
        }
    }

    /// Records the review's progress after a step. Returns the previous
    /// percentage.
    fn note_progress(&mut self, progress: &Result<ReviewProgress, Refusal>, now: Instant) -> u8 {
        let Playback::Analysing {
            percent,
            due,
            wanted,
            ..
        } = &mut self.playback
        else {
            return 0;
        };
        let before = *percent;
        match progress {
            Ok(ReviewProgress::Percent(reached)) => {
                *percent = *reached;
                *due = now + BETWEEN_STEPS;
            }
            Ok(ReviewProgress::Done(review)) => {
                let number = wanted.or(review.worst_move()).unwrap_or(review.length);
                self.playback = Playback::Reviewing(review.clone());
                self.go_to_move(number);
            }
            Err(_) => self.playback = Playback::Paused,
        }
        before
    }

    fn labels(&self) -> Vec<Label> {
        let player = self.replay.player;
        let length = Digits::grouped(self.length().into());
        let (first, second) = match (&self.playback, self.verdict()) {
            (Playback::Analysing { percent, .. }, _) => {
                return vec![Label::new(format!("Reviewing {percent}%"))];
            }
            (_, Some(verdict)) => (
                "Review",
                format!(
                    "move {} of {length}",
                    Digits::grouped(verdict.number.into())
                ),
            ),
            _ => (
                "Replay",
                phrases::grouped_count(self.length().into(), "move"),
            ),
        };
        let mut labels = vec![
            Label::new(first).detail(player),
            Label::new("").detail(second).only_from(50),
        ];
        if let Playback::Running { .. } = self.playback {
            labels.push(
                Label::new("")
                    .detail(format!("{} a second", self.speed))
                    .only_from(70),
            );
        }
        labels
    }

    fn actions(&self) -> Vec<Action> {
        let go_on = |label, key| Action::new(label, "continue").key(key);
        let review = |label| Action::new(label, "review").key(Key::Char('v'));
        let race = Action::with_command("Race it", format!("race {}", self.replay.id.0))
            .key(Key::Char('x'));
        let mut actions = match self.playback {
            Playback::Analysing { .. } => {
                return vec![Action::new("Stop", "leave").key(Key::Escape)];
            }
            Playback::Paused => vec![
                go_on("Play", Key::Enter),
                RETURN,
                GO_TO,
                review("Review"),
                RETRY,
                race,
            ],
            Playback::Running { .. } => vec![
                go_on("Pause", Key::Enter),
                RETURN,
                review("Review"),
                race,
                GO_TO,
                RETRY,
            ],
            Playback::Reviewing(_) => vec![
                go_on("Next mistake", Key::Enter),
                RETRY,
                RETURN,
                review("List"),
                GO_TO,
                race,
                go_on("Next mistake", Key::Tab),
            ],
        };
        actions.extend(SEEKING);
        actions
    }
}

impl Activity for Replaying {
    fn scene(&self, hall: &Hall, me: PlayerId, _: Now) -> Result<Scene, Refusal> {
        let state = GameState {
            id: self.replay.id,
            position: self.position,
            mode: self.replay.mode,
            timing: self.timing(),
        };
        let mut scene = Scene::new("replay", state, self.replay.player);
        scene.move_keys = match self.playback {
            Playback::Analysing { .. } => MoveKeys::Nothing,
            _ => MoveKeys::Step,
        };
        scene.labels = Label::of_mode(state.mode)
            .into_iter()
            .chain(self.labels())
            .collect();
        scene.actions = self.actions().into();
        if self.replay.player_id == hall.roster.subject_of(me)?.id() {
            scene.best = Best::Score(self.replay.recording().game().position().score);
        }
        scene.progress = Some(match self.playback {
            Playback::Analysing { percent, .. } => (percent.into(), 100),
            _ => (self.position.moves, self.length()),
        });
        scene.review = self.review().map(|review| {
            Box::new(ReviewScene {
                review: review.clone(),
                verdict: self.verdict(),
            })
        });
        Ok(scene)
    }

    fn play(&mut self, _: &mut Hall, _: PlayerId, _: Direction, _: Now) -> Result<Played, Refusal> {
        Err(self.refusal())
    }

    fn refusal(&self) -> Refusal {
        Cause::NotAllowed.because("You are in a replay. /leave returns to your game.")
    }

    fn suits_bots(&self) -> bool {
        false
    }

    fn commentary(&self, _: &Hall, _: PlayerId, _: Now) -> Vec<String> {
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

    /// Right and left step. Down and up jump, in a review from mistake to mistake.
    fn step(&mut self, directions: &[Direction]) -> bool {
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
        self.go_to_turn(turn);
        true
    }

    fn source_game(&self) -> Option<SourceGame> {
        Some(SourceGame {
            id: self.replay.id,
            at_move: None,
        })
    }

    /// Plays or pauses, and at the end starts over. In a review it goes to the next mistake.
    fn go_on(&mut self, now: Now) {
        match self.playback {
            Playback::Reviewing(_) => {
                self.step(&[Direction::Down]);
            }
            Playback::Analysing { .. } => {}
            Playback::Running { .. } => self.playback = Playback::Paused,
            Playback::Paused => {
                if self.position.turn == self.length() {
                    self.go_to_turn(0);
                }
                self.run(now.instant);
            }
        }
    }

    fn due(&self) -> Option<Instant> {
        match self.playback {
            Playback::Running { due } | Playback::Analysing { due, .. } => Some(due),
            Playback::Paused | Playback::Reviewing(_) => None,
        }
    }

    fn advance(&mut self, now: Now) -> Option<Job> {
        if let Playback::Analysing { pending, .. } = &self.playback {
            return Some(answer::job(pending.clone().step(), show_progress));
        }
        self.go_to_turn(self.position.turn + self.moves_a_frame());
        if self.position.turn < self.length() {
            self.run(now.instant);
        }
        None
    }
}

/// Handles the result of a review step. The screen shows the progress and the
/// summary on cards, and other displays get them as messages.
fn show_progress(
    context: &mut Context,
    progress: Result<ReviewProgress, Refusal>,
    turn: &mut Turn,
) -> Outcome {
    let note = |it: &mut Replaying| {
        (
            it.note_progress(&progress, turn.now.instant),
            it.review_report(),
        )
    };
    let Some((before, report)) = activities::change_as(&context.seat, note)? else {
        return Ok(Answer::Nothing);
    };
    let has_screen = context.output.screen().is_some();
    match progress? {
        ReviewProgress::Percent(percent)
            if !has_screen && percent / TOLD_EVERY_PERCENT > before / TOLD_EVERY_PERCENT =>
        {
            Ok(Answer::Aside(
                format!("The review is {percent}% done.").into(),
            ))
        }
        ReviewProgress::Percent(_) => Ok(Answer::Nothing),
        ReviewProgress::Done(_) => {
            if let Some(report) = report.filter(|_| !has_screen) {
                context.output.reply(&Reply::report(report), turn);
            }
            answer::board()
        }
    }
}

pub fn review_report(replay: &Replay, review: Arc<Review>) -> GameReview {
    GameReview {
        id: replay.id,
        player: replay.player,
        end: *replay.recording().game().position(),
        review,
    }
}
