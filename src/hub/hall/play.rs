//! A player's own games: moving, starting again, switching, the daily board and practice.

use std::time::Duration;

use super::entry::Entry;
use super::player::Activity;
use super::{Hall, Ticket};
use crate::clock::{self, Now};
use crate::game::{Direction, Game, Position, Step, UNDO_DEPTH, Variant};
use crate::model::{Cause, Event, GameId, GameState, League, Mode, PlayerId, RaceStatus, Refusal};
use crate::store::{SaveKind, Status};

/// A longer pause between two moves is a break, and adds only this to the time played.
const LONGEST_THOUGHT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug)]
pub struct Played {
    /// The position before, if the move changed anything.
    pub before: Option<Position>,
    pub state: GameState,
}

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Undo,
    Step(Step),
}

impl Hall {
    pub fn play(
        &mut self,
        ticket: &Ticket,
        direction: Direction,
        now: Now,
    ) -> Result<Played, Refusal> {
        self.today = now.day();
        let player = self.seated(ticket)?;
        if let Activity::Race(race) = player.seat.activity {
            return self.race_move(race, Some(ticket.player), direction, now);
        }
        let entry = self.own_game(ticket)?;
        let before = *entry.position();
        // Its seed is public by now.
        if matches!(entry.info.mode, Mode::Daily(day) if day < self.today) {
            return Cause::NotAllowed
                .refuse("This daily board closed at midnight UTC. /daily opens today's.");
        }
        let changes_hands = player.seat.league.is_bots()
            && !entry.info.league.is_bots()
            && entry.info.mode.has_table();
        if changes_hands && self.would_move(ticket, direction) {
            self.hand_to_bot(ticket)?;
        }

        let player = self.seated_mut(ticket)?;
        let entry = &mut player.current;
        if !entry.game.apply(&Step::Move(direction)) {
            return Ok(Played {
                before: None,
                state: entry.state(),
            });
        }
        let state = entry.state();
        if before.moves == 0 {
            entry.info.started_at = now.unix_ms;
        }
        if before.moves == 0 || state.position.score > before.score {
            entry.info.scored_at = now.unix_ms;
        }
        let since = player
            .seat
            .moved_at
            .replace(now.instant)
            .filter(|_| before.moves > 0)
            .unwrap_or(now.instant);
        let thought = now
            .instant
            .saturating_duration_since(since)
            .min(LONGEST_THOUGHT);
        entry.info.played_ms = entry
            .info
            .played_ms
            .saturating_add(clock::millis(thought) as u32);
        entry.note(SaveKind::Progress);
        player.count_move();

        let (id, handle, ranked) = (ticket.player, player.handle(), state.mode.has_table());
        if ranked && state.position.over {
            player.current.finish();
            player.note_finished(state.id);
            player.seat.awaits_save = true;
            self.post_scores(id);
            self.save_now(id);
        } else {
            self.save_later(id, now.instant);
        }
        if ranked && state.position.won && !before.won {
            let Position { variant, moves, .. } = state.position;
            self.spread(Event::Feed(format!(
                "{handle} won {variant} in {moves} moves"
            )));
        }
        self.show_change(id);
        Ok(Played {
            before: Some(before),
            state,
        })
    }

    /// Whether `play` would change a board.
    pub fn would_move(&self, ticket: &Ticket, direction: Direction) -> bool {
        let Ok(player) = self.seated(ticket) else {
            return false;
        };
        let racing = self
            .race_of(player)
            .is_some_and(|race| race.status == RaceStatus::Running);
        let position = self.state_of(player).position;
        (racing || player.seat.activity == Activity::Solo)
            && !position.over
            && position.slide(direction, |_| ()).is_some()
    }

    /// From its first move in `/json` a game counts for the bots, and what a person scored in it stays theirs.
    fn hand_to_bot(&mut self, ticket: &Ticket) -> Result<(), Refusal> {
        if self.seated(ticket)?.current.is_history() {
            let id = self.next_game_id();
            let person = &mut self.seated_mut(ticket)?.current;
            let bot = person.fork(id);
            person.info.status = Status::HandedOver;
            self.take_up(ticket.player, bot);
        }
        let entry = &mut self.seated_mut(ticket)?.current;
        entry.info.league = League::Bots;
        entry.note(SaveKind::Whole);
        Ok(())
    }

    /// The game in front of the player, unless something else is.
    fn own_game(&self, ticket: &Ticket) -> Result<&Entry, Refusal> {
        let player = self.seated(ticket)?;
        match player.seat.activity {
            Activity::Solo => Ok(&player.current),
            Activity::Watching { .. } => {
                Cause::NotAllowed.refuse("You are watching. /leave returns to your game.")
            }
            Activity::Race(_) => {
                Cause::NotAllowed.refuse("A race does not allow that. /leave returns to your game.")
            }
        }
    }

    /// The player's own game, if it may be given up or turned into practice.
    pub fn replaceable_game(&self, ticket: &Ticket) -> Result<GameState, Refusal> {
        let entry = self.own_game(ticket)?;
        if entry.is_daily() {
            return Cause::NotAllowed
                .refuse("The daily board is one ranked try. /leave returns to your own game.");
        }
        Ok(entry.state())
    }

    fn take_up(&mut self, id: PlayerId, entry: Entry) {
        self.post_scores(id);
        if let Some(player) = self.players.get_mut(&id) {
            player.take_up(entry);
        }
        self.save_now(id);
        self.show_change(id);
    }

    fn start(&mut self, id: PlayerId, game: Game, mode: Mode) {
        let entry = Entry::new(self.next_game_id(), game, mode);
        self.take_up(id, entry);
    }

    /// A seed makes it a practice game.
    pub fn new_game(&mut self, ticket: &Ticket, seed: Option<u64>) -> Result<(), Refusal> {
        let variant = self.replaceable_game(ticket)?.position.variant;
        let mode = if seed.is_some() {
            Mode::Practice
        } else {
            Mode::Solo
        };
        self.start(
            ticket.player,
            Game::new(variant, seed.unwrap_or_else(rand::random)),
            mode,
        );
        self.tell_watchers(ticket.player, "starts again");
        Ok(())
    }

    /// Brings forward a game in hand, and says whether there was one.
    fn bring_forward(
        &mut self,
        ticket: &Ticket,
        wanted: impl Fn(&Entry) -> bool,
        now: Now,
    ) -> Result<bool, Refusal> {
        self.stand_up(ticket, now)?;
        let player = self.seated_mut(ticket)?;
        if wanted(&player.current) {
            return Ok(true);
        }
        let entry = player
            .aside
            .iter()
            .position(wanted)
            .map(|index| player.aside.remove(index));
        Ok(entry
            .map(|entry| self.take_up(ticket.player, entry))
            .is_some())
    }

    pub fn switch_game(
        &mut self,
        ticket: &Ticket,
        variant: Variant,
        now: Now,
    ) -> Result<(), Refusal> {
        let shown = self.seated(ticket)?.current.info.id;
        if !self.bring_forward(
            ticket,
            |entry| !entry.is_daily() && entry.position().variant == variant,
            now,
        )? {
            self.start(
                ticket.player,
                Game::new(variant, rand::random()),
                Mode::Solo,
            );
        }
        if self.seated(ticket)?.current.info.id != shown {
            self.tell_watchers(ticket.player, &format!("turns to {variant}"));
        }
        Ok(())
    }

    pub fn open_daily(&mut self, ticket: &Ticket, now: Now) -> Result<(), Refusal> {
        // A later day counts too, so that a clock set back gives no second try.
        let is_current =
            |entry: &Entry| matches!(entry.info.mode, Mode::Daily(day) if day >= now.day());
        if !self.bring_forward(ticket, is_current, now)? {
            let game = Game::new(Variant::default(), self.daily_key.seed(now.day()));
            self.start(ticket.player, game, Mode::Daily(now.day()));
        }
        let id = ticket.player;
        self.dismiss_watchers(id, "turns to the daily board", |hall, watcher| {
            hall.check_watchable(watcher, id).is_err()
        });
        Ok(())
    }

    /// Stops watching, gives up a race, or puts the daily aside.
    pub fn leave(&mut self, ticket: &Ticket, now: Now) -> Result<(), Refusal> {
        let player = self.seated(ticket)?;
        match player.seat.activity {
            Activity::Solo if player.current.is_daily() => {
                return self.switch_game(ticket, player.profile.variant, now);
            }
            Activity::Solo => {
                return Cause::NotAllowed.refuse("You are in your own game. /quit disconnects.");
            }
            _ => self.stop_activity(ticket.player, now),
        }
        Ok(())
    }

    /// The ranked game ends with the score that it has, and a copy goes on as practice.
    pub fn practise(&mut self, ticket: &Ticket) -> Result<(), Refusal> {
        if self.replaceable_game(ticket)?.mode != Mode::Practice {
            let id = self.next_game_id();
            let mut copy = self.seated(ticket)?.current.fork(id);
            copy.info.mode = Mode::Practice;
            self.take_up(ticket.player, copy);
        }
        Ok(())
    }

    /// The player's game, if it is practice. Every hint and edit passes here.
    pub fn practice_game(&self, ticket: &Ticket) -> Result<&Game, Refusal> {
        if self.replaceable_game(ticket)?.mode != Mode::Practice {
            return Cause::NotAllowed
                .refuse("A ranked game does not allow that. /practice makes this one unranked.");
        }
        Ok(&self.seated(ticket)?.current.game)
    }

    pub fn edit(&mut self, ticket: &Ticket, edit: Edit, now: Now) -> Result<(), Refusal> {
        self.practice_game(ticket)?;
        let entry = &mut self.seated_mut(ticket)?.current;
        match edit {
            Edit::Undo if !entry.game.undo() => {
                return Cause::NotAllowed.refuse(format!(
                    "Nothing to take back: undo reaches {UNDO_DEPTH} moves."
                ));
            }
            Edit::Step(step) if !entry.game.apply(&step) => {
                return Cause::TooLong.refuse(
                    "This game has reached the longest that a game can be. /new starts another.",
                );
            }
            _ => entry.note(SaveKind::Whole),
        }
        self.save_later(ticket.player, now.instant);
        self.show_change(ticket.player);
        Ok(())
    }

    /// Marks the copy in memory, if there is one, so that it is not posted again.
    pub(in crate::hub) fn strike(&mut self, game: GameId) {
        for player in self.players.values_mut() {
            let entries = std::iter::once(&mut player.current)
                .chain(&mut player.aside)
                .chain(&mut player.retired);
            entries
                .filter(|entry| entry.info.id == game)
                .for_each(|entry| entry.info.struck = true);
        }
    }
}
