//! One of a player's games, and how much of it has been saved and posted to the
//! leaderboard.

use std::time::Duration;

use crate::clock::{self, Day, Now};
use crate::game::Variant;
use crate::game::{Direction, Game, Position, Step, UNDO_DEPTH};
use crate::model::ContestId;
use crate::model::{
    Cause, GameId, GameState, League, Mode, PlayerId, ReachedSplit, Refusal, SplitTimes, Timing,
};
use crate::store::{
    GameInfo, GameSave, LOG_CHUNK_BYTES, SaveKind, Score, Status, StoredGame, size_of_game,
};

/// A change to a practice game that is not a move.
#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Undo,
    Step(Step),
}

impl Edit {
    pub fn apply_to(self, game: &mut Game) -> Result<(), Refusal> {
        match self {
            Self::Undo if !game.undo() => Cause::NotAllowed.refuse(format!(
                "There is nothing more to undo. The limit is {UNDO_DEPTH} moves."
            )),
            Self::Step(step) if !game.apply(&step) => Cause::TooLong
                .refuse("This game has reached the maximum length. /new starts another."),
            _ => Ok(()),
        }
    }
}

/// A player has at most one open game in each slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// The game that `/play` switches to, ranked or practice.
    Own(Variant),
    Daily(Variant),
    Contest(ContestId),
}

/// A game that notes its own changes, so that none can be left out of a save.
#[derive(Clone, Debug)]
pub struct TrackedGame {
    game: Game,
    info: GameInfo,
    splits: SplitTimes,
    /// The last of `splits`, cached because every frame shows it.
    last_split: Option<ReachedSplit>,
    /// How many bytes of the stored log are up to date, or `None` if the game
    /// is not stored.
    saved_bytes: Option<u32>,
    /// What must be written, if anything has changed since the last save.
    unsaved: Option<SaveKind>,
    /// There have been moves since the leaderboard last heard of this game.
    unposted: bool,
}

impl TrackedGame {
    pub fn new(id: GameId, game: Game, mode: Mode) -> Self {
        let info = GameInfo {
            id,
            origin: id,
            mode,
            league: League::People,
            status: Status::Playing,
            struck: false,
            started_at: 0,
            scored_at: 0,
            played_ms: 0,
        };
        Self::unstored(game, info, SplitTimes::default())
    }

    /// A game that has been rebuilt from the store.
    pub fn stored(game: Game, info: GameInfo, splits: SplitTimes) -> Self {
        Self {
            saved_bytes: Some(game.log_length()),
            unsaved: None,
            ..Self::unstored(game, info, splits)
        }
    }

    fn unstored(game: Game, info: GameInfo, splits: SplitTimes) -> Self {
        Self {
            game,
            info,
            last_split: splits.last().map(|(tile, ms)| ReachedSplit::new(tile, ms)),
            splits,
            saved_bytes: None,
            unsaved: Some(SaveKind::Whole),
            unposted: false,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn info(&self) -> &GameInfo {
        &self.info
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn state(&self) -> GameState {
        GameState {
            id: self.info.id,
            position: *self.position(),
            mode: self.info.mode,
            timing: Some(Timing {
                played_ms: self.info.played_ms,
                latest: self.latest_split(),
            }),
        }
    }

    /// The top tile and the time to it, if that is worth showing.
    pub fn latest_split(&self) -> Option<ReachedSplit> {
        self.last_split.filter(|passed| {
            self.info.mode.is_on_leaderboard()
                && ReachedSplit::is_worth_showing(self.position().variant, passed.tile)
        })
    }

    /// Notes its player's best time to the tile of the latest split, before this game reached it.
    pub fn set_time_to_beat(&mut self, ms: Option<u32>) {
        if let Some(passed) = &mut self.last_split {
            passed.best_ms = ms;
        }
    }

    pub fn slot(&self) -> Slot {
        match self.info.mode {
            Mode::Daily(_) => Slot::Daily(self.position().variant),
            Mode::Contest { id, .. } => Slot::Contest(id),
            _ => Slot::Own(self.position().variant),
        }
    }

    pub fn is_in_play(&self) -> bool {
        self.info.status == Status::Playing
    }

    /// Whether the game is worth keeping once it is closed.
    pub fn is_worth_keeping(&self) -> bool {
        self.info.mode != Mode::Practice
            && (self.position().moves > 0 || self.info.status == Status::Finished)
    }

    /// About how many bytes it takes in the store.
    pub fn size(&self) -> u32 {
        size_of_game(self.game.log_length())
    }

    pub fn is_stored(&self) -> bool {
        self.saved_bytes.is_some()
    }

    /// Makes a move that took `thought` to find, and says whether it changed the board. A ranked
    /// game that has no move left afterwards is finished.
    pub fn play(&mut self, direction: Direction, thought: Duration, now: Now) -> bool {
        let is_first = self.position().moves == 0;
        let score_before = self.position().score;
        let top_before = self.position().top_value();
        if !self.game.apply(&Step::Move(direction)) {
            return false;
        }
        if is_first {
            self.info.started_at = now.unix_ms;
        } else {
            let thought_ms = clock::millis(thought) as u32;
            self.info.played_ms = self.info.played_ms.saturating_add(thought_ms);
        }
        if is_first || self.position().score > score_before {
            self.info.scored_at = now.unix_ms;
        }
        if self.position().top_value() > top_before && self.info.mode != Mode::Practice {
            let top = self.position().board.top();
            self.splits.add(top, self.info.played_ms);
            self.last_split = Some(ReachedSplit::new(top, self.info.played_ms));
        }
        self.unposted = true;
        self.mark_unsaved(SaveKind::Progress);
        if self.position().over && self.info.mode.has_result() {
            self.finish();
        }
        true
    }

    /// The caller must check that this is a practice game.
    pub fn edit(&mut self, edit: Edit) -> Result<(), Refusal> {
        edit.apply_to(&mut self.game)?;
        self.mark_unsaved(SaveKind::Whole);
        Ok(())
    }

    /// A copy that goes on unranked.
    pub fn copy_for_practice(&self, id: GameId) -> Self {
        let mut copy = self.copy(id);
        copy.info.mode = Mode::Practice;
        copy
    }

    /// Ends this game as the part that a person played, and returns a copy to go on with.
    pub fn hand_over(&mut self, id: GameId) -> Self {
        let copy = self.copy(id);
        self.info.status = Status::HandedOver;
        self.mark_unsaved(SaveKind::Whole);
        copy
    }

    pub fn count_for_bots(&mut self) {
        self.info.league = League::Bots;
        self.mark_unsaved(SaveKind::Whole);
    }

    /// Closes the game, which finishes it if it is worth keeping. Returns
    /// whether this call finished it.
    pub fn retire(&mut self) -> bool {
        self.mark_unsaved(SaveKind::Whole);
        let finishes = self.is_worth_keeping() && self.info.status == Status::Playing;
        if finishes {
            self.finish();
        }
        finishes
    }

    /// Finishes the game as it stands, even with no move. Returns whether this call finished it.
    pub fn give_up(&mut self, now: Now) -> bool {
        let finishes = self.info.status == Status::Playing;
        if finishes {
            if self.position().moves == 0 {
                self.info.started_at = now.unix_ms;
            }
            self.finish();
        }
        finishes
    }

    /// Keeps this copy from being posted again. The stored row is marked
    /// separately.
    pub fn strike(&mut self) {
        self.info.struck = true;
    }

    /// The game's leaderboard score, if it qualifies.
    pub fn score(&self, player: PlayerId) -> Option<Score> {
        let info = &self.info;
        let position = self.position();
        if !info.mode.is_on_leaderboard()
            || info.struck
            || position.moves == 0
            || position.score == 0
        {
            return None;
        }
        Some(Score {
            player,
            game: info.id,
            variant: position.variant,
            league: info.league,
            daily: info.mode.day().is_some(),
            day: info.mode.day().unwrap_or(Day::of(info.started_at)),
            points: position.score,
            tile: position.top_value().try_into().unwrap_or(u32::MAX),
            moves: position.moves,
            scored_at: info.scored_at,
        })
    }

    /// The score, if the leaderboard lacks it. From now on it counts as posted.
    pub fn take_score(&mut self, player: PlayerId) -> Option<Score> {
        if !std::mem::take(&mut self.unposted) {
            return None;
        }
        self.score(player)
    }

    /// What the store lacks. From now on it counts as saved.
    pub fn take_save(&mut self, player: PlayerId, held: bool) -> Option<GameSave> {
        let kind = self.unsaved.take()?;
        let log = self.game.log();
        let position = self.game.position();
        let whole_chunks = self.saved_bytes.unwrap_or(0) as usize / LOG_CHUNK_BYTES;
        let log_start = whole_chunks * LOG_CHUNK_BYTES;
        self.saved_bytes = Some(self.game.log_length());
        Some(GameSave {
            game: StoredGame {
                player,
                info: self.info,
                variant: position.variant,
                seed: self.game.seed(),
                opening: self.game.opening(),
                log: log[log_start..].to_vec(),
                splits: self.splits.clone(),
            },
            log_start,
            kind,
            held,
            score: position.score,
            tile: position.top_value(),
            moves: position.moves,
            won: position.won,
        })
    }

    /// A copy that goes on under a new id, so that what this one has scored can stand as it is.
    fn copy(&self, id: GameId) -> Self {
        // A finished game's seed is public already, so its replay need not wait for the copy.
        let seed_is_secret = self.info.status == Status::Playing && self.is_worth_keeping();
        let origin = if seed_is_secret { self.info.origin } else { id };
        let info = GameInfo {
            id,
            origin,
            status: Status::Playing,
            ..self.info
        };
        Self::unstored(self.game.clone(), info, self.splits.clone())
    }

    fn finish(&mut self) {
        self.info.status = Status::Finished;
        self.mark_unsaved(SaveKind::Finish);
    }

    fn mark_unsaved(&mut self, kind: SaveKind) {
        self.unsaved = self.unsaved.max(Some(kind));
        // An undo takes back bytes that the store may have.
        if let Some(saved) = &mut self.saved_bytes {
            *saved = self.game.log_length().min(*saved);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Variant;

    #[test]
    fn a_save_carries_no_more_at_move_50_000_than_a_chunk_and_the_new_moves() {
        let game = Game::new(Variant::default().sized(10).unwrap(), 1);
        let mut tracked = TrackedGame::new(GameId(1), game, Mode::Solo);
        let now = Now::read();
        for direction in Direction::ALL.into_iter().cycle().take(50_000) {
            if tracked.play(direction, Duration::ZERO, now) {
                let save = tracked.take_save(PlayerId(1), true).unwrap();
                assert!(save.game.log.len() <= LOG_CHUNK_BYTES);
            }
        }
        assert!(tracked.position().moves > 49_000);
    }
}
