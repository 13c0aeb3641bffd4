//! Stepping through a finished game, by itself or with its review.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::activity::{Activity, SourceGame};
use crate::clock::Now;
use crate::game::{Direction, Position};
use crate::hub::hall::Hall;

use crate::hub::{PendingReview, Replay};
use crate::model::{Cause, GameState, PlayerId, ReachedSplit, Refusal, Review, Timing, Verdict};
use crate::session::Turn;
use crate::session::answer::{self, Answer, Continuation, Outcome};
use crate::session::context::Context;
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
/// How often a review that is being made is looked at.
const POLL_REVIEW_EVERY: Duration = Duration::from_millis(200);

/// Without a screen, a review's progress is reported in steps of this many
/// percent.
const TOLD_EVERY_PERCENT: u8 = 20;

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
    /// A review is shown. The position is the one before the move that is
    /// judged, so never the last.
    Reviewing {
        review: Arc<Review>,
        unfinished: Option<UnfinishedReview>,
    },
}

/// A review that is shown while it is being made.
struct UnfinishedReview {
    pending: PendingReview,
    /// When to look at it again.
    due: Instant,
    /// The move at which to open it, if not at the turning point.
    wanted: Option<u32>,
    /// Whether the player has stepped, so that the board must stay where it is.
    has_stepped: bool,
    /// The progress when it was last looked at.
    percent: u8,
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

    /// `wanted` is the move at which to open the review, if not at the turning point.
    pub fn with_review(
        replay: Replay,
        pending: PendingReview,
        wanted: Option<u32>,
        now: Instant,
    ) -> Self {
        let mut replaying = Self::new(replay);
        replaying.playback = Playback::Reviewing {
            review: pending.latest(),
            unfinished: Some(UnfinishedReview {
                pending,
                due: now,
                wanted,
                has_stepped: false,
                percent: 0,
            }),
        };
        replaying.go_to_initial_move(wanted);
        replaying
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

    /// The review as far as it has come, if one is shown.
    pub fn review(&self) -> Option<&Arc<Review>> {
        match &self.playback {
            Playback::Reviewing { review, .. } => Some(review),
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
        let turns = match self.review() {
            Some(review) => review.from - 1..=review.length.saturating_sub(1),
            None => 0..=self.length(),
        };
        let turn = turn.max(*turns.start()).min(*turns.end());
        self.position = self.replay.recording().at(turn);
        match &mut self.playback {
            Playback::Running { .. } => self.playback = Playback::Paused,
            Playback::Reviewing {
                unfinished: Some(it),
                ..
            } => it.has_stepped = true,
            _ => {}
        }
    }

    /// Goes to the `wanted` move, or else to the turning point, or to the last move until that is known.
    fn go_to_initial_move(&mut self, wanted: Option<u32>) {
        let Some(review) = self.review() else { return };
        let turning_point = review.turning_point().filter(|_| review.is_finished());
        let number = wanted
            .or(turning_point.map(|it| it.number))
            .unwrap_or(review.length);
        self.position = self
            .replay
            .recording()
            .at(number.max(review.from).min(review.length).saturating_sub(1));
    }

    /// Takes what the review has found since the last look. Returns the review if it has come far enough
    /// for that to be worth telling.
    fn poll_review(&mut self, now: Instant) -> Option<GameReview> {
        let Playback::Reviewing { review, unfinished } = &mut self.playback else {
            return None;
        };
        let progress = unfinished.as_mut()?;
        *review = progress.pending.latest();
        let is_news = review.percent / TOLD_EVERY_PERCENT > progress.percent / TOLD_EVERY_PERCENT;
        progress.percent = review.percent;
        progress.due = now + POLL_REVIEW_EVERY;
        let (wanted, has_stepped) = (progress.wanted, progress.has_stepped);
        if review.is_finished() {
            *unfinished = None;
        }
        if !has_stepped {
            self.go_to_initial_move(wanted);
        }
        self.review_report().filter(|_| is_news)
    }

    fn labels(&self) -> Vec<Label> {
        let player = self.replay.player;
        let length = Digits::grouped(self.length().into());
        let (first, second) = match self.verdict() {
            Some(verdict) => (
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
            Label::new("").detail(second).min_columns(50),
        ];
        if let Playback::Running { .. } = self.playback {
            labels.push(
                Label::new("")
                    .detail(format!("{} a second", self.speed))
                    .min_columns(70),
            );
        }
        labels
    }

    fn actions(&self) -> Vec<Action> {
        let resume_play = |label, key| Action::new(label, "continue").key(key);
        let review = |label| Action::new(label, "review").key(Key::Char('v'));
        let race = Action::with_command("Race it", format!("race {}", self.replay.id.0))
            .key(Key::Char('x'));
        let mut actions = match self.playback {
            Playback::Paused => vec![
                resume_play("Play", Key::Enter),
                RETURN,
                GO_TO,
                review("Review"),
                RETRY,
                race,
            ],
            Playback::Running { .. } => vec![
                resume_play("Pause", Key::Enter),
                RETURN,
                review("Review"),
                race,
                GO_TO,
                RETRY,
            ],
            Playback::Reviewing { .. } => vec![
                resume_play("Next mistake", Key::Enter),
                RETRY,
                RETURN,
                review("Report"),
                GO_TO,
                race,
                resume_play("Next mistake", Key::Tab),
            ],
        };
        actions.retain(|action| self.replay.mode.is_ranked() || action.key != Some(Key::Char('x')));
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
        scene.move_keys = MoveKeys::Step;
        scene.caption = self.verdict().map(|it| review_words::verdict(&it).into());
        scene.labels = Label::of_mode(state.mode)
            .into_iter()
            .chain(self.labels())
            .collect();
        scene.actions = self.actions().into();
        if self.replay.player_id == hall.roster.subject_of(me)?.id() {
            scene.best = Best::Score(self.replay.recording().game().position().score);
        }
        scene.progress = Some((self.position.moves, self.length()));
        scene.review = self.review().map(|review| {
            Box::new(ReviewScene {
                review: review.clone(),
                verdict: self.verdict(),
            })
        });
        Ok(scene)
    }

    fn refusal(&self) -> Refusal {
        Cause::NotAllowed.because("You are in a replay. /leave returns to your game.")
    }

    fn is_available_in_json(&self) -> bool {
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
            replay: self.replay.clone(),
            at_move: None,
        })
    }

    /// Plays or pauses, and at the end starts over. In a review it goes to the next mistake.
    fn resume_play(&mut self, now: Now) {
        match self.playback {
            Playback::Reviewing { .. } => {
                self.step(&[Direction::Down]);
            }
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
        match &self.playback {
            Playback::Running { due } => Some(*due),
            Playback::Reviewing { unfinished, .. } => unfinished.as_ref().map(|it| it.due),
            Playback::Paused => None,
        }
    }

    fn advance(&mut self, now: Now) -> Option<Continuation> {
        if self.review().is_some() {
            let news = self.poll_review(now.instant);
            return Some(Box::new(|context, turn| tell_progress(context, news, turn)));
        }
        self.go_to_turn(self.position.turn + self.moves_a_frame());
        if self.position.turn < self.length() {
            self.run(now.instant);
        }
        None
    }
}

/// The screen shows a review's progress and findings on its card. Other displays are told of them.
fn tell_progress(context: &mut Context, news: Option<GameReview>, turn: &mut Turn) -> Outcome {
    let Some(report) = news.filter(|_| !context.output.shows_scene()) else {
        return Ok(Answer::Nothing);
    };
    if !report.review.is_finished() {
        return Ok(Answer::Aside(review_words::summary(&report.review).into()));
    }
    context.output.reply(&Reply::report(report), turn);
    answer::board()
}

pub fn review_report(replay: &Replay, review: Arc<Review>) -> GameReview {
    GameReview {
        id: replay.id,
        player: replay.player,
        recording: replay.recording().clone(),
        review,
    }
}
