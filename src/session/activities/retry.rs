//! `/retry`: trying a position of a finished game or of a puzzle again.

use super::activity::{Activity, SourceGame};
use super::puzzle::Puzzling;
use super::replay::Replaying;
use super::results::{LEAVE, show_result};
use crate::clock::Now;
use crate::game::{Direction, Game, Position, Step};
use crate::hub::Replay;
use crate::hub::hall::moves::Played;
use crate::hub::hall::{Edit, Hall};
use crate::model::{GameId, GameState, Mode, PlayerId, Refusal};
use crate::session::answer::{Outcome, board_with};
use crate::session::commands::{Args, number, with_finished_game};
use crate::session::context::Context;
use crate::session::{Turn, activities};
use crate::term::Key;
use crate::ui::document::Text;
use crate::ui::scene::{Best, Label};
use crate::ui::{Action, Digits, Scene};

const TRY_AGAIN: Action = Action::new("Try again", "new").key(Key::Char('n'));
const UNDO: Action = Action::new("Undo", "undo").key(Key::Char('u'));
const REVIEW: Action = Action::new("Review", "review").key(Key::Char('v'));
const NEXT_PUZZLE: Action = Action::new("Next puzzle", "puzzle").key(Key::Enter);
const HINT: Action = Action::new("Hint", "hint");

/// A practice game that is never stored, so it affects neither the player's
/// games nor the leaderboard.
struct Retry {
    /// The original game, unless the position is a puzzle.
    source: Option<Replay>,
    start: Position,
    game: Game,
}

/// Starts a retry. In a replay or a puzzle, with no arguments, it starts from the position on the
/// board.
pub fn retry(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (id, move_number) = match args.words()? {
        [Some(id), Some(typed)] => (Args::game_id(Some(id))?, number(typed, "a move's number")?),
        [None, _] => {
            if let Some(start) = activities::read_as(&context.seat, Puzzling::answered_position)? {
                begin(context, None, start?, turn)?;
                return board_with("The puzzle's position, to play on as practice.");
            }
            let shown = activities::read_as(&context.seat, |it: &Replaying| {
                (None, it.next_move().into())
            })?;
            shown.ok_or_else(|| args.misuse())?
        }
        _ => return Err(args.misuse()),
    };
    context
        .seat
        .look(|hall, me| hall.races.check_not_racing(me))?;
    with_finished_game(context, id, turn, move |context, replay, turn| {
        let move_number = replay.check_move(move_number)?;
        let start = replay.recording().at(move_number - 1);
        let id = replay.id.0;
        begin(context, Some(replay), start, turn)?;
        board_with(format!(
            "Move {move_number} of game {id} again, with different new tiles."
        ))
    })
}

fn begin(
    context: &Context,
    source: Option<Replay>,
    start: Position,
    turn: &Turn,
) -> Result<(), Refusal> {
    let seed = context.seat.visit(|hall, _| Ok(hall.ids.take_seed()))?;
    let game = Game::from_position(start, seed);
    activities::begin(
        &context.seat,
        Retry {
            source,
            start,
            game,
        },
        turn.now,
    )
}

impl Retry {
    /// The move of the source game that is tried again, counted from 1.
    fn move_number(&self) -> u32 {
        self.start.turn + 1
    }

    fn state(&self) -> GameState {
        GameState {
            id: self.source.as_ref().map_or(GameId(0), |it| it.id),
            position: *self.game.position(),
            mode: Mode::Practice,
            timing: None,
        }
    }
}

impl Activity for Retry {
    fn scene(&self, hall: &Hall, me: PlayerId, _: Now) -> Result<Scene, Refusal> {
        let me = hall.roster.subject_of(me)?;
        let mut scene = Scene::new("retry", self.state(), me.handle());
        let (label, onward) = match self.source {
            Some(_) => (format!("Retry of move {}", self.move_number()), REVIEW),
            None => ("Practice".into(), NEXT_PUZZLE),
        };
        scene.labels.push(Label::mode(label));
        let source = self.source.as_ref();
        let source_score = source.map(|it| it.recording().game().position().score);
        if source.is_some_and(|it| it.player_id == me.id()) {
            scene.best = Best::Score(source_score.unwrap_or(0));
        }
        scene.actions = if scene.state.position.over {
            let original = |score| {
                Text::dim(format!(
                    "The original game scored {}",
                    Digits::grouped(score)
                ))
            };
            show_result(&mut scene, source_score.map(original));
            let onward = match source {
                Some(game) => Action::with_command("The original", format!("review {}", game.id.0)),
                None => onward,
            };
            vec![TRY_AGAIN, REVIEW, onward, UNDO, LEAVE].into()
        } else {
            vec![LEAVE, onward, UNDO, TRY_AGAIN, HINT].into()
        };
        Ok(scene)
    }

    fn play(
        &mut self,
        _: &mut Hall,
        _: PlayerId,
        direction: Direction,
        _: Now,
    ) -> Result<Played, Refusal> {
        let before = *self.game.position();
        let has_moved = self.game.apply(&Step::Move(direction));
        Ok(Played {
            before: has_moved.then_some(before),
            state: self.state(),
        })
    }

    fn start_again(
        &mut self,
        hall: &mut Hall,
        _: PlayerId,
        seed: Option<u64>,
        _: Now,
    ) -> Result<(), Refusal> {
        let seed = seed.unwrap_or_else(|| hall.ids.take_seed());
        self.game = Game::from_position(self.start, seed);
        Ok(())
    }

    fn practice_game<'a>(&'a self, _: &'a Hall, _: PlayerId) -> Result<&'a Game, Refusal> {
        Ok(&self.game)
    }

    fn edit(&mut self, _: &mut Hall, _: PlayerId, edit: Edit, _: Now) -> Result<(), Refusal> {
        edit.apply_to(&mut self.game)
    }

    fn source_game(&self) -> Option<SourceGame> {
        Some(SourceGame {
            replay: self.source.clone()?,
            at_move: Some(self.move_number()),
        })
    }
}
