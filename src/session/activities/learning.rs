//! `/learn`: a short lesson, played on the board.

use super::activity::Activity;
use super::lessons::{Exercise, lesson};
use super::puzzle::game_to_study;
use super::results::LEAVE;
use crate::clock::Now;
use crate::game::{Direction, Position, Step, Variant};
use crate::hub::hall::Hall;
use crate::hub::hall::moves::Played;
use crate::model::{Cause, GameState, Mode, PlayerId, Refusal};
use crate::session::answer::{self, Outcome};
use crate::session::commands::Args;
use crate::session::context::Context;
use crate::session::{Turn, activities};
use crate::term::Key;
use crate::ui::scene::Label;
use crate::ui::{Action, Scene};

/// Everyone gets the same new tiles.
const SEED: u64 = 0;

const IN_AN_EXERCISE: &[Action] = &[Action::new("Skip", "continue").key(Key::Char('n')), LEAVE];
const AFTER_AN_EXERCISE: &[Action] = &[Action::new("Next", "continue").key(Key::Enter), LEAVE];
const AFTER_THE_LAST: &[Action] = &[
    Action::new("Play", "leave").key(Key::Enter),
    Action::new("Puzzles", "puzzle").key(Key::Char('p')),
];

/// A player's place in a lesson.
struct Learning {
    /// The index of the exercise on the board.
    index: usize,
    position: Position,
    /// Whether the last move was wrong, or the player has asked for a hint.
    needs_help: bool,
}

pub fn learn(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let [name] = args.words()?;
    let variant = game_to_study(context, name, turn.now)?;
    activities::begin(&context.seat, Learning::at(variant, 0), turn.now)?;
    answer::board()
}

impl Learning {
    fn at(variant: Variant, index: usize) -> Self {
        Self {
            index,
            position: lesson(variant)[index].position(variant),
            needs_help: false,
        }
    }

    fn exercises(&self) -> &'static [Exercise] {
        lesson(self.position.variant)
    }

    fn is_last(&self) -> bool {
        self.index + 1 == self.exercises().len()
    }

    /// The letters that are right for the next move, or `None` once the exercise is done.
    fn right_moves(&self) -> Option<&'static str> {
        self.exercises()[self.index]
            .answer
            .get(self.position.moves as usize)
            .copied()
    }

    fn state(&self) -> GameState {
        GameState::unsaved(self.position, Mode::Puzzle)
    }
}

impl Activity for Learning {
    fn scene(&self, hall: &Hall, me: PlayerId, _: Now) -> Result<Scene, Refusal> {
        let exercise = &self.exercises()[self.index];
        let count = self.exercises().len();
        let mut scene = Scene::new("lesson", self.state(), hall.roster.subject_of(me)?.handle());
        scene.labels = vec![
            Label::mode(format!("Lesson {} of {count}", self.index + 1)),
            Label::new("").detail(exercise.topic).min_columns(70),
        ];
        let (caption, actions) = match (self.right_moves(), self.is_last()) {
            (Some(_), is_last) => (
                if self.needs_help {
                    exercise.if_wrong
                } else {
                    exercise.task
                },
                &IN_AN_EXERCISE[usize::from(is_last)..],
            ),
            (None, false) => (exercise.when_done, AFTER_AN_EXERCISE),
            (None, true) => (exercise.when_done, AFTER_THE_LAST),
        };
        scene.caption = Some(caption.into());
        scene.actions = actions.into();

        Ok(scene)
    }

    fn play(
        &mut self,
        _: &mut Hall,
        _: PlayerId,
        direction: Direction,
        _: Now,
    ) -> Result<Played, Refusal> {
        let before = self.position;
        let is_right = self
            .right_moves()
            .is_some_and(|right| right.contains(direction.letter()));
        self.needs_help = !is_right && before.allows(direction);
        let has_moved = is_right && self.position.apply(&Step::Move(direction), SEED);
        Ok(Played {
            before: has_moved.then_some(before),
            state: self.state(),
        })
    }

    fn hint(&mut self, _: &mut Hall, _: PlayerId, _: Now) -> Result<bool, Refusal> {
        self.needs_help = true;
        Ok(true)
    }

    fn resume_play(&mut self, _: Now) {
        if !self.is_last() {
            *self = Self::at(self.position.variant, self.index + 1);
        }
    }

    fn refusal(&self) -> Refusal {
        Cause::NotAllowed.because("You are in a lesson. /leave returns to your game.")
    }
}
