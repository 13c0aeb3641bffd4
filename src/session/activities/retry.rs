//! `/retry`: trying a position of a finished game again.

use super::activity::{Activity, SourceGame};
use super::replay::Replaying;
use super::results::{LEAVE, show_result};
use crate::clock::Now;
use crate::game::{Direction, Game, Position, Step};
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
const IN_PLAY: &[Action] = &[LEAVE, REVIEW, UNDO, TRY_AGAIN, Action::new("Hint", "hint")];
const AT_THE_END: &[Action] = &[TRY_AGAIN, REVIEW, UNDO, LEAVE];

/// A practice game that is never stored, so it affects neither the player's
/// games nor the leaderboard.
struct Retry {
    /// The original game, its player, and its final score.
    source: GameId,
    source_player: PlayerId,
    source_score: u64,
    start: Position,
    game: Game,
}

/// Starts a retry. In a replay, with no arguments, it starts from the position
/// on the board.
pub fn retry(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let (id, move_number) = match args.words()? {
        [Some(id), Some(typed)] => (Args::game_id(Some(id))?, number(typed, "a move's number")?),
        [None, _] => {
            let shown = activities::read_as(&context.seat, |it: &Replaying| {
                (Some(it.replay().id), it.next_move().into())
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
        let seed = context.seat.visit(|hall, _| Ok(hall.ids.take_seed()))?;
        let retry = Retry {
            source: replay.id,
            source_player: replay.player_id,
            source_score: replay.recording().game().position().score,
            start,
            game: Game::from_position(start, seed),
        };
        activities::begin(&context.seat, retry, turn.now)?;
        board_with(format!(
            "Move {move_number} of game {} again, with different new tiles.",
            replay.id.0
        ))
    })
}

impl Retry {
    /// The move of the source game that is tried again, counted from 1.
    fn move_number(&self) -> u32 {
        self.start.turn + 1
    }

    fn state(&self) -> GameState {
        GameState {
            id: self.source,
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
        scene
            .labels
            .push(Label::mode(format!("Retry of move {}", self.move_number())));
        scene.actions = IN_PLAY.into();
        if self.source_player == me.id() {
            scene.best = Best::Score(self.source_score);
        }
        if scene.state.position.over {
            let score = Digits::grouped(self.source_score);
            show_result(
                &mut scene,
                [Text::dim(format!("The original game scored {score}"))],
            );
            scene.actions = AT_THE_END.into();
        }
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
            id: self.source,
            at_move: Some(self.move_number()),
        })
    }
}
