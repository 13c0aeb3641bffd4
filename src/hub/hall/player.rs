//! One player, and everything that can change them.

use std::time::{Duration, Instant};

use super::ids_and_seeds::IdsAndSeeds;
use super::player_games::PlayerGames;
use super::tracked_game::{Edit, Slot, TrackedGame};
use crate::clock::Now;
use crate::game::{Direction, Game, Variant};
use crate::model::{
    BestSplit, BestSplits, Cause, Credential, Credentials, DailyTries, GameId, Handle, League,
    Mode, PlayerId, PuzzleRecord, Rating, ReachedSplit, Refusal, Settings,
};

use crate::name::Name;

use crate::store::{Batch, FEW_MOVES, Gag, Membership, Profile, Score, Status, Update};

/// A longer pause between two moves is a break, and adds only this to the time played.
const LONGEST_THOUGHT: Duration = Duration::from_secs(30);
const MAX_GAGS: usize = 100;
/// How far a stored time of last visit may lag behind someone who stays online.
const SEEN_PRECISION_MS: u64 = 3_600_000;

/// The kind of change that was made to a player. Every method that changes a
/// player returns one, and `Hall::change_player` uses it to decide what to
/// save, post and show.
#[must_use]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Nothing,
    /// A move or an edit, or a new game after a finished one.
    Board,
    /// Another game has become the current one.
    Game,
    /// A ranked game or a race has ended.
    Result,
    /// Their settings or gags have changed, or they have connected.
    Details,
    /// Their name has changed, or they have left or been erased.
    Identity,
    /// Their credentials have changed.
    Account,
}

/// Whether the store should have a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Storage {
    /// A guest is not stored until their first move.
    NotYet,
    /// The same, for a guest who has chosen a name, a game or a setting, which is worth holding
    /// over a dropped connection.
    HasChosen,
    Stored,
    Erased,
}

/// A player read from the store, with their games played back.
#[derive(Debug)]
pub struct RestoredPlayer {
    pub profile: Profile,
    pub ratings: Vec<(League, Rating)>,
    /// Oldest first.
    pub games: Vec<TrackedGame>,
    /// Their open games that could not be played back.
    pub damaged: Vec<GameId>,
}

/// A player in memory. It tracks which changes have not reached the store and
/// the leaderboard, and knows nothing of connections, races or watchers.
#[derive(Debug)]
pub struct Player {
    profile: Profile,
    profile_is_unsaved: bool,
    storage: Storage,
    /// Among people, and among bots.
    ratings: Box<[(League, Rating)]>,
    games: PlayerGames,
    /// Games that could not be played back, until the player has been told of them.
    damaged: Box<[GameId]>,
    /// When they last moved in a game of their own, during this visit.
    moved_at: Option<Instant>,
    /// A ranked game has become practice, and the store may not know that yet.
    is_ranked_end_unsaved: bool,
}

impl Player {
    /// A guest with a new game.
    pub fn new_guest(name: Name, credential: Credential, ids: &mut IdsAndSeeds, now: Now) -> Self {
        let variant = Variant::default();
        let profile = Profile {
            id: ids.next.take_player(),
            name,
            membership: Membership::Guest,
            credentials: Credentials::only(credential),
            settings: Settings::default(),
            gags: Vec::new(),
            variant,
            daily: None,
            contest: None,
            activity: None,
            daily_tries: DailyTries::default(),
            best_splits: BestSplits::default(),
            last_game: None,
            first_game: None,
            puzzles: None,
            moves: 0,
            is_person: false,
            seen_at: now.unix_ms,
        };
        Self {
            profile,
            profile_is_unsaved: true,
            storage: Storage::NotYet,
            ratings: Box::default(),
            games: PlayerGames::new(new_ranked_game(variant, ids), Vec::new()),
            damaged: Box::default(),
            moved_at: None,
            is_ranked_end_unsaved: false,
        }
    }

    /// Rebuilds a stored player. They get a new game if the store did not have
    /// their current one.
    pub fn restore(restored: RestoredPlayer, ids: &mut IdsAndSeeds) -> Self {
        let RestoredPlayer {
            mut profile,
            ratings,
            mut games,
            damaged,
        } = restored;
        let own = Slot::Own(profile.variant);
        let slot = profile
            .contest
            .map(Slot::Contest)
            .or(profile.daily.map(Slot::Daily))
            .unwrap_or(own);
        let mut take =
            |slot| Some(games.remove(games.iter().rposition(|game| game.slot() == slot)?));
        let current = take(slot).or_else(|| {
            profile.daily = None;
            profile.contest = None;
            take(own)
        });
        let current = current.unwrap_or_else(|| new_ranked_game(profile.variant, ids));
        Self {
            profile,
            profile_is_unsaved: false,
            storage: Storage::Stored,
            ratings: ratings.into(),
            games: PlayerGames::new(current, games),
            damaged: damaged.into(),
            moved_at: None,
            is_ranked_end_unsaved: false,
        }
    }

    pub fn id(&self) -> PlayerId {
        self.profile.id
    }

    pub fn handle(&self) -> Handle {
        self.profile.handle()
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn games(&self) -> &PlayerGames {
        &self.games
    }

    /// Their current game, not counting races.
    pub fn game(&self) -> &TrackedGame {
        self.games.current()
    }

    pub fn rating(&self, league: League) -> Option<Rating> {
        let mut ratings = self.ratings.iter();
        ratings.find_map(|&(rated_in, rating)| (rated_in == league).then_some(rating))
    }

    /// Whether the store has them, or is about to.
    pub fn is_stored(&self) -> bool {
        self.storage == Storage::Stored
    }

    /// Whether they have chosen something that exists only in memory.
    pub fn has_unstored_choices(&self) -> bool {
        self.storage == Storage::HasChosen
    }

    pub fn is_erased(&self) -> bool {
        self.storage == Storage::Erased
    }

    /// Refuses unless the current game may be given up or turned into practice.
    pub fn check_replaceable(&self) -> Result<(), Refusal> {
        match self.game().slot() {
            Slot::Own(_) => Ok(()),
            Slot::Daily(_) => Cause::NotAllowed.refuse(
                "You get one ranked try at the daily board. /leave returns to your own game.",
            ),
            Slot::Contest(_) => Cause::NotAllowed
                .refuse("A contest's game allows no practice. /leave returns to your own game."),
        }
    }

    /// Refuses unless the current game is practice. Every hint and edit is
    /// checked here.
    pub fn check_practising(&self) -> Result<(), Refusal> {
        self.check_replaceable()?;
        if self.game().info().mode != Mode::Practice {
            return Cause::NotAllowed.refuse(
                "Undo, hints and edits are for practice. /practice makes this game unranked.",
            );
        }
        self.check_ranked_end_is_saved()
    }

    /// Practice shows the tiles to come. If the server restarted before the save, the game would be
    /// ranked again, with those same tiles.
    fn check_ranked_end_is_saved(&self) -> Result<(), Refusal> {
        if self.is_ranked_end_unsaved && self.game().info().mode == Mode::Practice {
            return Cause::Unavailable
                .refuse("The server is still saving this game. Try again in a moment.");
        }
        Ok(())
    }

    /// Makes a move in the current game. `league` is the league of the player's
    /// connection.
    pub fn play(
        &mut self,
        direction: Direction,
        league: League,
        ids: &mut IdsAndSeeds,
        now: Now,
    ) -> Result<Change, Refusal> {
        let info = *self.game().info();

        if info.mode.is_closed_on(now.day()) {
            return Cause::NotAllowed.refuse(
                "This daily board closed at midnight UTC. /leave returns to your own game.",
            );
        }
        if info.status == Status::Finished && !self.game().position().over {
            return Cause::NotAllowed
                .refuse("You have given this game up. /leave returns to your own game.");
        }
        self.check_ranked_end_is_saved()?;
        let goes_to_bots = league.is_bots()
            && !info.league.is_bots()
            && info.mode.is_on_leaderboard()
            && self.game().position().allows(direction);
        if goes_to_bots {
            self.move_to_bots_league(ids);
        }
        let pause = now.instant - self.moved_at.unwrap_or(now.instant);
        let game = self.games.current_mut();
        let split_before = game.latest_split();
        if !game.play(direction, pause.min(LONGEST_THOUGHT), now) {
            return Ok(Change::Nothing);
        }
        let has_ended = game.position().over && info.mode.has_result();
        if game.latest_split() != split_before {
            self.compare_split();
        }
        let variant = self.game().position().variant;
        if let Some(day) = info.mode.day()
            && !self.profile.daily_tries.contains(variant, day)
        {
            self.edit_profile().daily_tries.add(variant, day);
        }
        self.moved_at = Some(now.instant);
        let moved = self.count_move(league);
        if has_ended {
            let id = self.game().info().id;
            let profile = self.edit_profile();
            profile.last_game = Some(id);
            if info.mode == Mode::Solo {
                profile.first_game.get_or_insert(id);
            }
            return Ok(Change::Result);
        }
        Ok(if goes_to_bots { Change::Game } else { moved })
    }

    /// Counts a move, in a race too. The first makes the store keep a guest.
    pub fn count_move(&mut self, league: League) -> Change {
        self.mark_stored();
        if !league.is_bots() && !self.profile.is_person {
            self.edit_profile().is_person = true;
        }
        self.profile.moves = self.profile.moves.saturating_add(1);
        // The store needs the count only to tell who has played, and how long to keep a guest.
        if [1, FEW_MOVES].contains(&self.profile.moves) {
            self.profile_is_unsaved = true;
        }
        Change::Board
    }

    /// Gives up the current game and starts another of the same variant. With a
    /// seed, the new game is practice.
    pub fn start_again(
        &mut self,
        seed: Option<u64>,
        ids: &mut IdsAndSeeds,
    ) -> Result<Change, Refusal> {
        self.check_replaceable()?;
        let variant = self.game().position().variant;
        let game = match seed {
            Some(seed) => TrackedGame::new(
                ids.next.take_game(),
                Game::new(variant, seed),
                Mode::Practice,
            ),
            None => new_ranked_game(variant, ids),
        };
        // A game that is given up must appear in its player's list at once. A
        // finished one is there already.
        let change = match self.game().info().status {
            Status::Finished => Change::Board,
            _ => Change::Game,
        };
        self.make_current(game);
        Ok(change)
    }

    /// Switches to their game of a variant, or starts one.
    pub fn switch_to(&mut self, variant: Variant, ids: &mut IdsAndSeeds) -> Change {
        self.switch_to_game(
            |game| game.slot() == Slot::Own(variant),
            || new_ranked_game(variant, ids),
        )
    }

    /// Finishes their current game at its score, and leaves it on the board.
    pub(super) fn give_up(&mut self, now: Now) -> Change {
        if !self.games.current_mut().give_up(now) {
            return Change::Nothing;
        }
        self.edit_profile().last_game = Some(self.game().info().id);
        Change::Result
    }

    /// Finishes their game in a slot, if they have moved in it. It stays on the board if it is there.
    pub(super) fn close(&mut self, slot: Slot, now: Now) -> Change {
        match self.games.take_aside(|game| game.slot() == slot) {
            Some(game) => {
                self.retire(game);
                Change::Result
            }
            None if self.game().is_worth_keeping() => self.give_up(now),
            None => Change::Nothing,
        }
    }

    /// The ranked game ends with the score that it has, and a copy goes on as practice.
    pub fn practise(&mut self, ids: &mut IdsAndSeeds) -> Result<Change, Refusal> {
        self.check_replaceable()?;
        if self.game().info().mode == Mode::Practice {
            return Ok(Change::Nothing);
        }
        let copy = self.game().copy_for_practice(ids.next.take_game());
        self.make_current(copy);
        self.is_ranked_end_unsaved = self.is_stored();
        Ok(Change::Result)
    }

    /// Notes that the store has all their urgent changes.
    pub fn note_saved(&mut self) {
        self.is_ranked_end_unsaved = false;
    }

    pub fn edit(&mut self, edit: Edit) -> Result<Change, Refusal> {
        self.check_practising()?;
        self.games.current_mut().edit(edit)?;
        Ok(Change::Board)
    }

    /// Records their game from a race that has ended, and their new rating if
    /// it was rated.
    pub fn record_race(&mut self, game: TrackedGame, rating: Option<Rating>) -> Change {
        if let Some(rating) = rating {
            let league = game.info().league;
            let other = self.ratings.iter().copied().filter(|it| it.0 != league);
            self.ratings = other.chain([(league, rating)]).collect();
        }
        self.retire(game);
        Change::Result
    }

    pub fn set_settings(&mut self, settings: Settings) -> Change {
        self.note_choice();
        self.edit_profile().settings = settings;
        Change::Details
    }

    pub fn edit_puzzles(&mut self, edit: impl FnOnce(&mut PuzzleRecord)) -> Change {
        edit(self.edit_profile().puzzles.get_or_insert_default());
        Change::Details
    }

    /// Records the name of their activity, or `None` at their own game.
    pub fn set_activity(&mut self, name: Option<&str>) -> Change {
        if self.profile.activity.as_deref() == name {
            return Change::Nothing;
        }
        self.edit_profile().activity = name.map(Box::from);
        Change::Details
    }

    /// Gags are kept by id, so they follow a change of name.
    pub fn gag(&mut self, gag: Gag) -> Result<Change, Refusal> {
        self.check_is_another(gag.player)?;
        self.note_choice();
        let gags = &mut self.edit_profile().gags;
        if gags.iter().all(|old| old.player != gag.player) {
            // Drop the oldest gag. Its guest may be long gone, and then it
            // could never be lifted by name.
            if gags.len() >= MAX_GAGS {
                gags.remove(0);
            }
            gags.push(gag);
        }
        Ok(Change::Details)
    }

    /// Removes `gags`, which are this player's gags that silence `other`.
    pub fn ungag(&mut self, other: PlayerId, gags: &[Gag]) -> Result<Change, Refusal> {
        self.check_is_another(other)?;
        if gags.is_empty() {
            return Cause::NotFound.refuse("You have not blocked them.");
        }
        self.edit_profile().gags.retain(|gag| !gags.contains(gag));
        Ok(Change::Details)
    }

    /// The caller must check that the name is free.
    pub fn rename(&mut self, name: Name) -> Change {
        self.note_choice();
        self.edit_profile().name = name;
        Change::Identity
    }

    /// Registers the player. The caller must check that the name is free.
    pub fn register(&mut self, name: Name, now: Now) -> Change {
        self.mark_stored();
        let profile = self.edit_profile();
        profile.name = name;
        profile.membership = Membership::Registered { at: now.unix_ms };
        Change::Account
    }

    /// Call this only from `credentials::set_credentials`, which keeps the
    /// roster's index up to date.
    pub(super) fn set_credentials(&mut self, credentials: Credentials) -> Change {
        self.edit_profile().credentials = credentials;
        Change::Account
    }

    /// Has the player stored even if they have not moved. Otherwise a new
    /// player could get the same id after a restart.
    pub fn ensure_stored(&mut self) -> Change {
        self.mark_stored();
        Change::Identity
    }

    pub fn note_arrival(&mut self, now: Now) -> Change {
        self.edit_profile().seen_at = now.unix_ms;
        Change::Details
    }

    pub fn note_departure(&mut self, now: Now) -> Change {
        self.edit_profile().seen_at = now.unix_ms;
        self.moved_at = None;
        Change::Identity
    }

    /// Frees the player's name. If they are stored, the next save erases them.
    pub fn erase(&mut self) -> Change {
        self.storage = if self.is_stored() {
            Storage::Erased
        } else {
            Storage::NotYet
        };
        Change::Identity
    }

    /// Keeps a game from being posted again, if it is one of theirs.
    pub fn strike(&mut self, id: GameId) {
        for game in self.games.all_mut().filter(|game| game.info().id == id) {
            game.strike();
        }
    }

    /// Returns and clears the list of games that could not be played back.
    pub fn take_damaged(&mut self) -> Vec<GameId> {
        std::mem::take(&mut self.damaged).into()
    }

    /// The scores that the leaderboard lacks. From now on they count as posted.
    pub fn take_scores(&mut self) -> Vec<Score> {
        if self.is_erased() {
            return Vec::new();
        }
        let id = self.id();
        self.games
            .all_mut()
            .filter_map(|game| game.take_score(id))
            .collect()
    }

    /// Adds all that the store lacks to `batch`. From now on it counts as saved.
    pub fn add_to(&mut self, batch: &mut Batch, is_online: bool, now: Now) {
        if self.is_erased() {
            batch.updates.push(Update::Erase(self.id()));
            return;
        }
        if is_online && now.unix_ms.abs_diff(self.profile.seen_at) > SEEN_PRECISION_MS {
            self.edit_profile().seen_at = now.unix_ms;
        }
        if std::mem::take(&mut self.profile_is_unsaved) {
            batch.updates.push(Update::Profile(self.profile.clone()));
        }
        self.games.add_to(batch, self.profile.id);
    }

    /// The profile, for a change that must be saved.
    fn edit_profile(&mut self) -> &mut Profile {
        self.profile_is_unsaved = true;
        &mut self.profile
    }

    fn mark_stored(&mut self) {
        if self.storage != Storage::Erased {
            self.storage = Storage::Stored;
        }
    }

    fn note_choice(&mut self) {
        if self.storage == Storage::NotYet {
            self.storage = Storage::HasChosen;
        }
    }

    fn check_is_another(&self, other: PlayerId) -> Result<(), Refusal> {
        if other == self.id() {
            return Cause::BadArgument.refuse("That is you.");
        }
        Ok(())
    }

    /// Compares the current game's latest split with the player's best.
    fn compare_split(&mut self) {
        let game = self.games.current_mut();
        // A bot's time, or one from a daily's head start, is one that the player could never beat.
        let Some(ReachedSplit { tile, ms, .. }) = game
            .latest_split()
            .filter(|_| !game.info().league.is_bots() && game.game().opening().is_none())
        else {
            return;
        };
        let variant = game.position().variant;
        let best = self.profile.best_splits.of(variant, tile);
        game.set_time_to_beat(best);
        if best.is_none_or(|best| ms < best) {
            self.edit_profile()
                .best_splits
                .set(BestSplit { variant, tile, ms });
        }
    }

    /// Moves the current game to the bots' league, at its first move by a bot.
    /// The score that a person had reached stays in the people's league.
    fn move_to_bots_league(&mut self, ids: &mut IdsAndSeeds) {
        if self.game().is_worth_keeping() {
            let copy = self.games.current_mut().hand_over(ids.next.take_game());
            self.make_current(copy);
        }
        self.games.current_mut().count_for_bots();
    }

    /// Makes the `wanted` game current. If the player has no such game, `start`
    /// creates it.
    pub(super) fn switch_to_game(
        &mut self,
        wanted: impl Fn(&TrackedGame) -> bool,
        start: impl FnOnce() -> TrackedGame,
    ) -> Change {
        if wanted(self.game()) {
            return Change::Nothing;
        }
        let game = self.games.take_aside(wanted).unwrap_or_else(start);
        self.make_current(game);
        Change::Game
    }

    fn make_current(&mut self, game: TrackedGame) {
        self.note_choice();
        let (variant, daily, contest) = match game.slot() {
            Slot::Own(variant) => (variant, None, None),
            Slot::Daily(variant) => (self.profile.variant, Some(variant), None),
            Slot::Contest(id) => (self.profile.variant, None, Some(id)),
        };
        if (
            self.profile.variant,
            self.profile.daily,
            self.profile.contest,
        ) != (variant, daily, contest)
        {
            let profile = self.edit_profile();
            (profile.variant, profile.daily, profile.contest) = (variant, daily, contest);
        }
        if let Some(replaced) = self.games.make_current(game) {
            self.retire(replaced);
        }
    }

    fn retire(&mut self, game: TrackedGame) {
        if let Some(replayable) = self.games.retire(game) {
            self.edit_profile().last_game = Some(replayable);
        }
    }
}

fn new_ranked_game(variant: Variant, ids: &mut IdsAndSeeds) -> TrackedGame {
    TrackedGame::new(
        ids.next.take_game(),
        Game::new(variant, ids.take_seed()),
        Mode::Solo,
    )
}
