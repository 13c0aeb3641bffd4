//! `/puzzle`: a position with one clearly best move, which the next move answers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::activity::Activity;
use super::results::LEAVE;
use crate::clock::Now;
use crate::game::{Direction, Position, Variant};
use crate::hub::PendingReview;
use crate::hub::hall::Hall;
use crate::hub::hall::moves::{self, Played};
use crate::hub::puzzles::{self, PuzzleSearch};
use crate::model::{
    Address, Cause, GameState, Mode, PlayerId, PositionCode, Puzzle, PuzzleSource, Refusal,
};
use crate::secret::DailyKey;
use crate::session::answer::{self, Answer, Delayed, Outcome, later};
use crate::session::commands::Args;
use crate::session::context::Context;
use crate::session::{Turn, activities};
use crate::term::Key;
use crate::ui::reports::PuzzleLink;
use crate::ui::scene::Label;
use crate::ui::{Action, PuzzleVerdict, Scene};

const BEFORE_THE_ANSWER: &[Action] = &[
    Action::new("Skip", "puzzle").key(Key::Char('n')),
    Action::new("Give up", "hint"),
    Action::new("Share", "share"),
    LEAVE,
];
const EXPLAIN: Action = Action::new("Why", "board").key(Key::Char('v'));

/// A puzzle on the board. The board never changes: the verdict shows what each move leads to.
pub struct Puzzling {
    puzzle: Puzzle,
    source: Option<PuzzleSource>,
    /// Whether the answer goes into the player's record.
    counts: bool,
    /// A move before this moment was typed while the puzzle was being looked for, and is no answer.
    answers_from: Instant,
    verdict: Option<Arc<PuzzleVerdict>>,
    /// The review of one of their games, which goes on while they think.
    _next_review: Option<PendingReview>,
}

pub fn puzzle(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let variant = match args.words()? {
        [Some(code)] if code.contains('-') => return open_link(context, code),
        [name] => game_to_study(context, name, turn.now)?,
    };
    let archive = context.seat.archive();
    let search = context.seat.act(|hall, me| {
        hall.races.check_not_racing(me)?;
        Ok(PuzzleSearch {
            archive,
            player: me,
            variant,
            record: hall
                .roster
                .player(me)?
                .profile()
                .puzzles
                .as_deref()
                .cloned()
                .unwrap_or_default(),
            seed: hall.ids.take_seed(),
            now: turn.now,
        })
    })?;
    let Some(screen) = context.output.screen() else {
        return find(search);
    };
    // No frame is drawn while a job runs, and this one may first have to review a game.
    screen.clear_reply();
    screen.say("Looking for a puzzle...");
    Ok(Answer::Delayed(Delayed {
        until: turn.now.instant + Duration::from_millis(1),
        then: Box::new(|_, _| find(search)),
    }))
}

fn find(search: PuzzleSearch) -> Outcome {
    later(search.run(), |context, found, turn| {
        let puzzling = Puzzling {
            puzzle: found.puzzle,
            source: found.source,
            counts: true,
            answers_from: answers_from(context, turn.now),
            verdict: None,
            _next_review: found.next_review,
        };
        activities::begin(&context.seat, puzzling, turn.now)?;
        context.seat.act(|hall, me| {
            hall.change_player(me, turn.now, |player, _| {
                Ok(player.edit_puzzles(|record| *record = found.record))
            })
        })?;
        answer::board()
    })
}

/// When a key starts to count as an answer. Those typed during the search arrive as soon as it ends.
fn answers_from(context: &Context, now: Now) -> Instant {
    now.instant
        + Duration::from_millis(if context.output.is_for_a_terminal() {
            25
        } else {
            0
        })
}

/// The game that is named, or else the one on the board, at its usual size.
pub fn game_to_study(context: &Context, name: Option<&str>, now: Now) -> Result<Variant, Refusal> {
    let shown = activities::variant(&context.seat, now)?;
    Variant::parse(name.unwrap_or(shown.name()), None)
        .map_err(|why| Cause::BadArgument.because(why))
}

fn open_link(context: &mut Context, link: &str) -> Outcome {
    let unknown = || {
        Cause::NotFound
            .because("That is not a puzzle of this server. Check that the whole link was copied.")
    };
    let position = context.seat.act(|hall, me| {
        hall.races.check_not_racing(me)?;
        let (code, _) = link.rsplit_once('-').ok_or_else(unknown)?;
        let position = PositionCode(code.into()).position();
        position
            .filter(|it| signed_code(it, &hall.daily_key).eq_ignore_ascii_case(link))
            .ok_or_else(unknown)
    })?;
    later(
        puzzles::puzzle_at(context.seat.archive(), position),
        |context, puzzle, turn| {
            let no_longer =
                || Cause::NotFound.because("That position no longer has one clearly best move.");
            let puzzling = Puzzling {
                puzzle: puzzle.ok_or_else(no_longer)?,
                source: None,
                counts: false,
                answers_from: answers_from(context, turn.now),
                verdict: None,
                _next_review: None,
            };
            activities::begin(&context.seat, puzzling, turn.now)?;
            answer::board()
        },
    )
}

/// A link holds the position itself, so it needs no storage and never expires. It is signed, so that
/// nobody can have the position of a game in play judged.
fn signed_code(position: &Position, key: &DailyKey) -> String {
    let PositionCode(code) = PositionCode::of(position);
    format!("{code}-{:08x}", key.hash(&format!("puzzle {code}")) as u32)
}

/// The link to the puzzle on the board, if there is one.
pub fn link(context: &Context) -> Result<Option<PuzzleLink>, Refusal> {
    let Some(position) = activities::read_as(&context.seat, |it: &Puzzling| it.puzzle.position)?
    else {
        return Ok(None);
    };
    let code = context
        .seat
        .look(|hall, _| Ok(signed_code(&position, &hall.daily_key)))?;
    Ok(Some(PuzzleLink {
        variant: position.variant,
        address: Address::new(format!("#puzzle={code}"), context.seat.site()),
        code,
    }))
}

impl Puzzling {
    /// The position to play on from. That would give the answer away, so it must be given first.
    pub fn answered_position(&self) -> Result<Position, Refusal> {
        self.verdict
            .as_ref()
            .map(|_| self.puzzle.position)
            .ok_or_else(|| self.refusal())
    }

    fn state(&self) -> GameState {
        GameState::unsaved(self.puzzle.position, Mode::Puzzle)
    }

    /// Takes the first answer, which is `None` for giving up.
    fn answer(
        &mut self,
        hall: &mut Hall,
        me: PlayerId,
        played: Option<Direction>,
        now: Now,
    ) -> Result<(), Refusal> {
        if self.verdict.is_some() {
            return Ok(());
        }
        let Puzzle { position, best, .. } = self.puzzle;
        if self.counts {
            moves::admit_guest(hall, me, now)?;
            hall.change_player(me, now, |player, _| {
                let _ = player.edit_puzzles(|record| {
                    record.count_answer(&position, self.source, played == Some(best), now.unix_ms)
                });
                Ok(player.ensure_stored())
            })?;
        }
        self.verdict = Some(Arc::new(PuzzleVerdict {
            puzzle: self.puzzle,
            played,
            source: self.source,
            score: hall.roster.player(me)?.profile().puzzle_score(),
            counts: self.counts,
        }));
        Ok(())
    }
}

impl Activity for Puzzling {
    fn scene(&self, hall: &Hall, me: PlayerId, _: Now) -> Result<Scene, Refusal> {
        let player = hall.roster.subject_of(me)?;
        let score = player.profile().puzzle_score();
        let mut scene = Scene::new("puzzle", self.state(), player.handle());
        scene.labels = vec![
            Label::mode("Puzzle"),
            Label::new("").detail(format!("run {}, best {}", score.run, score.best_run)),
        ];
        scene.actions = BEFORE_THE_ANSWER.into();
        scene.caption = Some(match self.source {
            Some(_) => "You had this position in a game. One move is clearly best: play it.".into(),
            None => "One move is clearly best. Play it.".into(),
        });
        if let Some(verdict) = &self.verdict {
            let [next, play_on, _] = PuzzleVerdict::ACTIONS;
            scene.actions = vec![next, play_on, EXPLAIN, LEAVE].into();
            scene.caption = Some(format!("{}.", verdict.headline()).into());
            scene.verdict = Some(verdict.clone());
        }
        Ok(scene)
    }

    fn play(
        &mut self,
        hall: &mut Hall,
        me: PlayerId,
        direction: Direction,
        now: Now,
    ) -> Result<Played, Refusal> {
        if self.puzzle.position.allows(direction) && now.instant >= self.answers_from {
            self.answer(hall, me, Some(direction), now)?;
        }
        Ok(Played {
            before: None,
            state: self.state(),
        })
    }

    fn hint(&mut self, hall: &mut Hall, me: PlayerId, now: Now) -> Result<bool, Refusal> {
        self.answer(hall, me, None, now).map(|()| true)
    }

    fn refusal(&self) -> Refusal {
        Cause::NotAllowed.because(match self.verdict {
            None => "This is a puzzle, and a move answers it. /puzzle skips it, and /leave returns to your game.",
            Some(_) => "This is a puzzle. /retry plays it on, /puzzle brings the next, and /leave returns to your game.",
        })
    }
}
