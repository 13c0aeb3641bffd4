//! Playing one's own game: ranked, practice, the daily board or a contest's.

use std::time::Duration;

use super::activity::Activity;
use super::results::{LEAVE, review_action, show_result};
use crate::clock::Now;
use crate::game::{Direction, Game, Position};
use crate::hub::hall::moves::{self, Played};
use crate::hub::hall::{Edit, Hall, Player, switching};
use crate::hub::hall::{Slot, contests};
use crate::model::{Cause, Mode, PlayerId, Refusal};
use crate::model::{Contest, ContestId};
use crate::term::Key;
use crate::ui::document::{Emphasis, Text};
use crate::ui::scene::{Best, Label};
use crate::ui::{Action, Scene, phrases};

const NEW_GAME: Action = Action::new("New game", "new").key(Key::Char('n'));
const KEEP_GOING: Action = Action::new("Keep going", "continue").key(Key::Enter);
const LEARN: Action = Action::new("Learn", "learn");
const RANKED_ACTIONS: &[Action] = &[Action::new("New", "new").key(Key::Char('n'))];
const PRACTICE_ACTIONS: &[Action] = &[
    Action::new("New", "new").key(Key::Char('n')),
    Action::new("Undo", "undo").key(Key::Char('u')),
    Action::new("Hint", "hint"),
    Action::new("Auto", "auto"),
];
const CONTEST_ACTIONS: &[Action] = &[
    STANDINGS,
    LEAVE,
    Action::new("Give up", "new").key(Key::Char('n')),
];
const STANDINGS: Action = Action::new("Standings", "contest").key(Key::Char('t'));
const DAILY_ACTIONS: &[Action] = &[LEAVE];

/// What a player does unless they have begun something else. The games themselves are kept with the
/// player in the hall, since they are saved.
#[derive(Default, PartialEq)]
pub struct OwnGame {
    /// The game has just been won, and takes no move until the player goes on.
    is_paused: bool,
}

impl OwnGame {
    pub fn pause_at_win(&mut self) {
        self.is_paused = true;
    }
}

impl Activity for OwnGame {
    fn scene(&self, hall: &Hall, me: PlayerId, now: Now) -> Result<Scene, Refusal> {
        let player = hall.roster.subject_of(me)?;
        let state = player.game().state();
        let mut scene = Scene::new(Scene::OWN_GAME, state, player.handle());
        scene.best = Best::OnLeaderboard(player.id());
        scene.labels.extend(Label::of_mode(state.mode));
        if let Mode::Contest { id, number } = state.mode {
            show_contest(&mut scene, hall, player, id, number, now);
            if scene.card.is_some() {
                return Ok(scene);
            }
        }
        scene.actions = match state.mode {
            Mode::Contest { .. } => CONTEST_ACTIONS,
            Mode::Practice => PRACTICE_ACTIONS,
            Mode::Daily(_) => DAILY_ACTIONS,
            Mode::Solo | Mode::Race | Mode::Puzzle => RANKED_ACTIONS,
        }
        .into();
        if state.position.over || state.mode.is_closed_on(now.day()) {
            show_ending(&mut scene, player, now);
        } else if self.is_paused {
            show_result(&mut scene, []);
            let other = if !matches!(player.game().slot(), Slot::Own(_)) {
                LEAVE
            } else {
                NEW_GAME
            };
            scene.actions = vec![KEEP_GOING, other].into();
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
        if self.is_paused {
            return Cause::NotAllowed.refuse("You won! Enter plays on.");
        }
        moves::in_own_game(hall, me, direction, now)
    }

    fn commentary(&self, hall: &Hall, me: PlayerId, _: Now) -> Vec<String> {
        let Ok(state) = hall.game_of(me) else {
            return Vec::new();
        };
        if state.position.turn == 0 {
            return vec!["A new game.".into()];
        }
        Vec::from_iter(phrases::split_just_passed(&state))
    }

    fn start_again(
        &mut self,
        hall: &mut Hall,
        me: PlayerId,
        seed: Option<u64>,
        now: Now,
    ) -> Result<(), Refusal> {
        hall.roster.check_may_change(me)?;
        match hall.roster.player(me)?.game().slot() {
            Slot::Contest(id) if seed.is_none() => contests::start_next(hall, me, id, now)?,
            _ => hall.change_player(me, now, |player, ids| player.start_again(seed, ids))?,
        }
        self.is_paused = false;
        hall.messenger().tell_watchers(me, "starts again", now);
        Ok(())
    }

    fn begin_practice(&mut self, hall: &mut Hall, me: PlayerId, now: Now) -> Result<(), Refusal> {
        hall.roster.check_may_change(me)?;
        if !hall.unsaved.is_saving(me) && hall.roster.player(me)?.is_stored() {
            return Cause::Unavailable
                .refuse("The server cannot save right now, so this game stays ranked.");
        }
        hall.change_player(me, now, Player::practise)
    }

    fn practice_game<'a>(&'a self, hall: &'a Hall, me: PlayerId) -> Result<&'a Game, Refusal> {
        let player = hall.roster.subject_of(me)?;
        player.check_practising()?;
        Ok(player.game().game())
    }

    fn edit(&mut self, hall: &mut Hall, me: PlayerId, edit: Edit, now: Now) -> Result<(), Refusal> {
        hall.roster.check_may_change(me)?;
        hall.change_player(me, now, |player, _| player.edit(edit))?;
        self.is_paused = false;
        Ok(())
    }

    fn is_available_in_json(&self) -> bool {
        !self.is_paused
    }

    fn resume_play(&mut self, _: Now) {
        self.is_paused = false;
    }

    /// Puts a daily or a contest's game aside.
    fn leave(&mut self, hall: &mut Hall, me: PlayerId, now: Now) -> Result<(), Refusal> {
        hall.roster.check_may_change(me)?;
        let player = hall.roster.player(me)?;
        if let Slot::Own(_) = player.game().slot() {
            return Cause::NotAllowed.refuse("You are in your own game. /quit disconnects.");
        }
        switching::to_variant(hall, me, player.profile().variant, now)
    }
}

/// The labels of a contest's game, and its card once the game or the contest is over.
fn show_contest(
    scene: &mut Scene,
    hall: &Hall,
    player: &Player,
    id: ContestId,
    number: u16,
    now: Now,
) {
    let terms = hall.contests.get(id).map(|contest| &contest.terms);
    scene.best = Best::Score(0);
    if let Some(Contest { name, games, .. }) = terms {
        scene.labels = vec![
            Label::mode("Contest").detail(name),
            Label::new("")
                .detail(format!("game {number} of {games}"))
                .min_columns(50),
        ];
    }
    let is_open = hall.contests.is_open_to(id, player.id(), now.unix_ms);
    if is_open && player.game().is_in_play() {
        return;
    }
    let has_next = is_open && terms.is_some_and(|contest| number < contest.games);
    let note = match (has_next, is_open) {
        (true, _) => None,
        (false, true) => Some("That was your last game"),
        (false, false) => Some("The contest is over"),
    };
    let review = (scene.state.position.moves > 0).then(|| review_action(scene.state.id));
    show_result(scene, note.map(Text::dim));
    // It takes no more moves, even if the board has some left.
    scene.state.position.over = true;
    let next = has_next.then_some(Action::new("Next game", "new").key(Key::Char('n')));
    scene.actions = next
        .into_iter()
        .chain([STANDINGS])
        .chain(review)
        .chain([LEAVE])
        .collect();
}

/// Whether a game is two tiles or more short of the first that takes some skill.
fn has_ended_early(position: &Position) -> bool {
    let Position { variant, board, .. } = position;
    board.top() + 2 <= variant.rules().skilled_tile(board.size())
}

/// The card for a game that is over, or for a daily whose day is.
fn show_ending(scene: &mut Scene, player: &Player, now: Now) {
    let streak = player.profile().daily_tries.streak_on(now.day());
    let id = scene.state.id;
    let is_cut_short = !scene.state.position.over;
    let share = Action::with_command("Share", format!("share {}", id.0));
    let mut lines = Vec::new();
    let mut tip = String::new();
    let actions = match scene.state.mode {
        Mode::Practice => {
            lines.push(Text::dim("Practice, so not ranked"));
            let review =
                Action::with_command("Review", format!("review {}", id.0)).key(Key::Char('v'));
            vec![NEW_GAME, PRACTICE_ACTIONS[1].clone(), review]
        }
        Mode::Daily(day) => {
            lines.extend(
                (streak > 1).then(|| Text::new(format!("{streak} days in a row"), Emphasis::Good)),
            );
            if day != now.day()
                && !player
                    .profile()
                    .daily_tries
                    .contains(scene.state.position.variant, now.day())
            {
                let today = format!("daily {}", scene.state.position.variant.name());
                lines.push(Text::dim("Today's board is open"));
                vec![
                    Action::with_command("Play today's", today),
                    review_action(id),
                    share,
                    LEAVE,
                ]
            } else {
                let minutes = now.minutes_left_today();
                lines.push(Text::dim(format!(
                    "The next opens in {} h {} min",
                    minutes / 60,
                    minutes % 60
                )));
                let rest_of_minute = 60_000 - now.unix_ms.rem_euclid(60_000);
                scene.changes_at =
                    Some(now.instant + Duration::from_millis(rest_of_minute.unsigned_abs()));
                vec![LEAVE, review_action(id), share]
            }
        }
        _ if player.profile().first_game == Some(id) && has_ended_early(&scene.state.position) => {
            lines.push("New to this? A short lesson shows how to get further.".into());
            vec![NEW_GAME, LEARN, review_action(id), share]
        }
        _ => {
            tip = format!("/replay {} shows it", id.0);
            vec![NEW_GAME, review_action(id), share]
        }
    };
    let card = show_result(scene, lines);
    card.tip = tip;
    if is_cut_short {
        card.title = "Closed at midnight".into();
    }
    scene.actions = actions.into();
}
