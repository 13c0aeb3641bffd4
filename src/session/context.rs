//! What moves and commands act on.

use std::borrow::Cow;

use super::history::History;
use super::output::Output;
use super::pace::Throttle;
use super::replay::ReplayViewer;
use super::retry::Retry;
use super::scene::Scene;
use super::turn::Turn;
use super::typist::Typist;
use crate::clock::Now;
use crate::game::{Dice, Direction, Position};
use crate::hub::{Edit, Played, Seat, Stage};
use crate::model::{Event, GameState, Refusal};
use crate::term::Terminal;
use crate::ui::Reply;
use crate::ui::reports::Hello;
use crate::ui::screen::Window;

/// A dropped link has no goodbye, so a new guest is shown their resume code after this many moves.
const MOVES_BEFORE_CODE: u8 = 3;

/// What is at the other end of a connection.
#[derive(Clone, Copy, Debug)]
pub enum Client {
    /// Someone at a terminal. They start on the screen, and are asked before they lose anything.
    Person(Terminal),
    /// A pipe or a program. It starts in plain text, and is never asked a question.
    Script,
    /// A web page. It speaks JSON but plays among the people, and asks its own questions.
    Page,
}

/// The parts of a session that a move or a command may change. What has the keys is not among
/// them: a command takes the keys only by its [`Answer`](super::answer::Answer).
pub struct Context {
    pub seat: Seat,
    pub output: Output,
    pub scene: Scene,
    /// While there is one, moves and the practice bench act on it, and not on the hall's game.
    pub retry: Option<Box<Retry>>,
    pub throttle: Throttle,
    pub typist: Typist,
    pub history: History,
    /// Whether a person came by the door. That never changes.
    is_person: bool,
    /// Whether someone is there now to answer a question, or to press Enter after a win.
    can_ask: bool,
    /// Whether the connection has changed nothing so far, and has not asked for events.
    has_only_looked: bool,
    /// `None` once the code has been shown, and for a player who has no need of it.
    moves_until_code: Option<u8>,
}

impl Context {
    pub fn new(seat: Seat, client: Client, throttle: Throttle) -> Self {
        let terminal = match client {
            Client::Person(terminal) => Some(terminal),
            Client::Script | Client::Page => None,
        };
        Self {
            moves_until_code: moves_until_code(&seat),
            seat,
            output: Output::new(terminal),
            scene: Scene::Hall,
            retry: None,
            throttle,
            typist: Typist::default(),
            history: History::default(),
            is_person: terminal.is_some(),
            can_ask: terminal.is_some(),
            has_only_looked: true,
        }
    }

    /// Whether someone is there to answer a question.
    pub fn can_ask(&self) -> bool {
        self.can_ask
    }

    /// Stops questions and pauses, or takes them up again. A script is never asked.
    pub fn allow_questions(&mut self, allowed: bool) {
        self.can_ask = allowed && self.is_person;
    }

    /// Whether the connection has changed nothing so far, and has not asked for events.
    pub fn has_only_looked(&self) -> bool {
        self.has_only_looked
    }

    pub fn note_change(&mut self) {
        self.has_only_looked = false;
    }

    /// Call after each move that changed the board.
    pub fn note_move(&mut self, turn: &mut Turn) {
        self.note_change();
        match self.moves_until_code {
            None => {}
            Some(left @ 2..) => self.moves_until_code = Some(left - 1),
            Some(_) => {
                self.moves_until_code = None;
                if let Some(code) = self.seat.code().filter(|_| self.can_ask) {
                    self.output
                        .event(Event::ResumeCode(code.reveal()).into(), turn);
                }
            }
        }
    }

    /// Call when the seat has another player, or its player's ways in have changed. What the screen
    /// has said of them goes.
    pub fn note_new_identity(&mut self) {
        self.moves_until_code = moves_until_code(&self.seat);
        self.output.refresh_cards();
        if let Some(screen) = self.output.screen() {
            screen.forget(|event| matches!(event, Event::ResumeCode(_) | Event::Notice(_)));
        }
        self.follow_settings();
    }

    /// Call when the player's settings may have changed.
    pub fn follow_settings(&mut self) {
        let is_brief = self.seat.settings().is_ok_and(|settings| settings.brief);
        self.output.set_brief(is_brief);
    }

    /// The terminal as the screen draws for it.
    pub fn window(&self) -> Window {
        Window::new(
            self.output.terminal(),
            &self.seat.settings().unwrap_or_default(),
        )
    }

    /// Stops a game that plays by itself, and says whether there was one.
    pub fn stop_autoplay(&mut self) -> bool {
        if !self.scene.is_autoplay() {
            return false;
        }
        self.scene = Scene::Hall;
        if let Some(screen) = self.output.screen() {
            screen.say("Stopped. The game is yours.");
        }
        true
    }

    /// The resume code, if there is anything to resume.
    pub fn useful_code(&self) -> Option<String> {
        let code = self.seat.code()?;
        self.seat.is_kept().then(|| code.reveal())
    }

    /// The reply that shows the game which the player's moves go to.
    pub fn board(&self) -> Result<Reply, Refusal> {
        Ok(Reply::board(self.state()?))
    }

    /// The same, with a sentence for a person.
    pub fn board_with(&self, note: impl Into<Cow<'static, str>>) -> Result<Reply, Refusal> {
        Ok(Reply::State {
            state: self.state()?,
            moves: None,
            note: Some(note.into()),
        })
    }

    /// Who the connection plays as.
    pub fn hello(&self) -> Result<Hello, Refusal> {
        Ok(Hello {
            handle: self.seat.handle()?,
            door: self.seat.door(),
            code: self.seat.code().map(|code| code.reveal()),
            left_behind: None,
            note: None,
            advice: Vec::new(),
        })
    }
}

// The game that moves go to: a retry if there is one, and else the hall's.
impl Context {
    pub fn state(&self) -> Result<GameState, Refusal> {
        match &self.retry {
            Some(retry) => Ok(retry.state()),
            None => self.seat.state(),
        }
    }

    pub fn play(&mut self, direction: Direction, now: Now) -> Result<Played, Refusal> {
        match &mut self.retry {
            Some(retry) => Ok(retry.play(direction)),
            None => self.seat.play(direction, now),
        }
    }

    /// The position, if the game is practice, and dice for what is left to chance: a seeded game
    /// stays the same everywhere.
    pub fn practice_position(&self) -> Result<(Position, Dice), Refusal> {
        match &self.retry {
            Some(retry) => Ok((retry.state().position, retry.dice())),
            None => self.seat.practice_position(),
        }
    }

    pub fn edit(&mut self, edit: Edit, now: Now) -> Result<(), Refusal> {
        match &mut self.retry {
            Some(retry) => retry.edit(edit),
            None => self.seat.edit(edit, now),
        }
    }
}

// What hides the hall's game.
impl Context {
    /// Takes away any replay, autoplay or retry, and returns that.
    pub fn uncover(&mut self) -> Cover {
        Cover {
            scene: self.scene.close(),
            retry: self.retry.take(),
        }
    }

    /// The same for good, and a win waits no longer.
    pub fn clear_front(&mut self) {
        self.uncover();
        self.scene = Scene::Hall;
    }

    /// What to tell a player who has closed a replay or a retry.
    pub fn return_note(&self) -> &'static str {
        match self.seat.view().map(|view| view.stage) {
            Ok(Stage::Race(_)) => "Back at the race.",
            _ => "Back at your own game.",
        }
    }

    /// Undoes `uncover`.
    pub fn cover(&mut self, cover: Cover) {
        if let Some(scene) = cover.scene {
            self.scene = scene;
        }
        self.retry = cover.retry;
    }

    /// It is refused if that would give up a race.
    pub fn open_replay(&mut self, viewer: ReplayViewer, now: Now) -> Result<(), Refusal> {
        self.seat.step_aside(now)?;
        self.uncover();
        self.scene.open_replay(viewer);
        Ok(())
    }

    /// It is refused if that would give up a race.
    pub fn open_retry(&mut self, retry: Retry, now: Now) -> Result<(), Refusal> {
        self.seat.step_aside(now)?;
        self.uncover();
        self.retry = Some(Box::new(retry));
        Ok(())
    }
}

/// What a session had put in front of the hall's game.
pub struct Cover {
    scene: Option<Scene>,
    retry: Option<Box<Retry>>,
}

impl Cover {
    pub fn was_anything(&self) -> bool {
        self.scene.is_some() || self.retry.is_some()
    }
}

fn moves_until_code(seat: &Seat) -> Option<u8> {
    (!seat.is_kept()).then_some(MOVES_BEFORE_CODE)
}
