//! What moves and commands act on.

use super::activities;
use super::history::History;
use super::move_guard::MoveGuard;
use super::output::{Client, Output};
use super::ranks::Ranks;
use super::throttle::Throttle;
use super::typing::TypingDetector;
use crate::clock::Now;
use crate::hub::Seat;
use crate::hub::hall::{Player, arrivals, watching};
use crate::model::{Event, Handle, Refusal, Settings};
use crate::name::Name;
use crate::session::Turn;
use crate::ui::json;
use crate::ui::reports::Hello;
use crate::ui::screen::Window;

/// A dropped connection has no goodbye, so a new guest is shown their resume code after this many
/// moves.
const MOVES_BEFORE_CODE: u8 = 3;

/// The parts of a session that a move or a command may change. The focus is not
/// among them: a command changes it only through its
/// [`Answer`](super::answer::Answer).
pub struct Context {
    pub seat: Seat,
    pub output: Output,
    /// A copy of the player's settings. Only this connection can change them.
    pub settings: Settings,
    /// The leaderboard rows beside the board, or `None` if they must be looked
    /// up again.
    pub ranks: Option<Ranks>,
    pub throttle: Throttle,
    pub typing: TypingDetector,
    pub move_guard: MoveGuard,
    pub history: History,
    /// Whether the connection has changed nothing so far, and has not asked for events.
    pub has_changed_nothing: bool,
    /// `None` once the code has been shown, and for a player who has no need of it.
    moves_until_code: Option<u8>,
    /// Whether the player is yet to be told what has ended while they were away.
    has_just_arrived: bool,
}

impl Context {
    pub fn new(seat: Seat, client: Client, throttle: Throttle) -> Self {
        let mut context = Self {
            seat,
            output: Output::new(client),
            settings: Settings::default(),
            ranks: None,
            throttle,
            typing: TypingDetector::default(),
            move_guard: MoveGuard::default(),
            has_just_arrived: true,
            history: History::default(),
            has_changed_nothing: true,
            moves_until_code: None,
        };
        context.note_new_identity();
        context
    }

    /// Guards the player's own game if their activity has ended without their doing. The hall has
    /// told them why, unless they were away.
    pub fn notice_ended_activity(&mut self, turn: &mut Turn) {
        let was_away = std::mem::take(&mut self.has_just_arrived);
        let Ok(Some(name)) = activities::take_ended(&self.seat, turn.now) else {
            return;
        };
        let when = if was_away { " while you were away" } else { "" };
        let sentence = match &*name {
            arrivals::UNSTORED_VISIT => {
                "The server no longer knows you, so this is a new game.".into()
            }
            watching::WATCHING => {
                format!("The game that you were watching closed{when}. This is your own game.")
            }
            _ => format!("Your {name} ended{when}. This is your own game."),
        };
        if was_away {
            self.output.notice(sentence.clone(), turn);
        }
        // A program that is connected gets its events in order with its replies.
        if was_away || self.output.can_ask() {
            self.move_guard.raise(sentence, turn.now.instant);
        }
    }

    /// Call in a command that usually only reads, once it is about to change something.
    pub fn prepare_change(&mut self, now: Now) {
        self.seat.take_over_if_free(now);
        self.has_changed_nothing = false;
    }

    /// Call after each move that changed the board.
    pub fn note_move(&mut self, turn: &mut Turn) {
        self.has_changed_nothing = false;
        match self.moves_until_code {
            None => {}
            Some(left @ 2..) => self.moves_until_code = Some(left - 1),
            // The moves so far were in an activity that is not stored.
            Some(_) if !self.is_stored() => {}
            Some(_) => {
                self.moves_until_code = None;
                if let Some(code) = self.seat.code.filter(|_| self.output.can_ask()) {
                    self.output
                        .event(Event::ResumeCode(code.reveal()).into(), turn);
                }
            }
        }
    }

    /// Call when the seat has another player, or its player's credentials have changed. What the
    /// screen has said about them is removed.
    pub fn note_new_identity(&mut self) {
        self.moves_until_code = (!self.is_stored()).then_some(MOVES_BEFORE_CODE);
        self.has_just_arrived = true;
        self.forget_ranks_and_players();
        self.output
            .forget(|event| matches!(event, Event::ResumeCode(_) | Event::Notice(_)));
        self.reload_settings();
    }

    /// Gives a browser a new cookie. Call it when the connection has registered, signed in or out, or
    /// changed its password.
    pub fn replace_cookie(&mut self, turn: &mut Turn) -> Result<(), Refusal> {
        if let Some(ticket) = self.seat.replace_browser_secret(turn.now)? {
            json::web::write_cookie_ticket(&ticket.reveal(), &mut self.output.lines(turn));
        }
        Ok(())
    }

    /// Call when the player's settings may have changed.
    pub fn reload_settings(&mut self) {
        self.settings = self
            .seat
            .player(|it| it.profile().settings)
            .unwrap_or_default();
        self.output.is_brief = self.settings.brief;
    }

    /// Makes the next frame look up the ranks and the online players again.
    pub fn forget_ranks_and_players(&mut self) {
        self.ranks = None;
        if let Some(screen_view) = self.output.screen_view() {
            screen_view.forget_who_is_online();
        }
    }

    /// The terminal as the screen draws for it.
    pub fn window(&self) -> Window {
        Window::new(self.output.terminal(), &self.settings)
    }

    pub fn handle(&self) -> Result<Handle, Refusal> {
        self.seat.player(Player::handle)
    }

    /// The player's name, as the default argument of a command. An anonymous
    /// read-only connection has no games of its own, and is refused.
    pub fn own_name(&self) -> Result<Name, Refusal> {
        self.seat.look(|hall, me| {
            let visitor = hall.roster.visitor(me)?;
            if visitor.is_read_only && visitor.reads.is_none() {
                hall.roster.check_may_change(me)?;
            }
            Ok(hall.roster.subject_of(me)?.handle().name)
        })
    }

    /// Whether the player is stored, so that there is anything to resume. After
    /// a kick this cannot be looked up and is assumed, since a useless code is
    /// better than none.
    pub fn is_stored(&self) -> bool {
        self.seat.player(Player::is_stored).unwrap_or(true)
    }

    /// The resume code, if there is anything to resume.
    pub fn resume_code_if_stored(&self) -> Option<String> {
        Some(self.seat.code.filter(|_| self.is_stored())?.reveal())
    }

    /// Who the connection plays as.
    pub fn hello(&self) -> Result<Hello, Refusal> {
        Ok(Hello {
            handle: self.handle()?,
            door: self.seat.entrance.door,
            code: self.seat.code.map(|code| code.reveal()),
            left_behind: None,
            note: None,
            advice: Vec::new(),
        })
    }
}
