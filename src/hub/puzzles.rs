//! Finding a player's next puzzle: one of their own mistakes, or else one that is made for them.
//!
//! All of it is done when they ask, with their address's share of the workers. So an idle server
//! does nothing for puzzles.

use super::archive::Archive;
use super::past_games::PastGames;
use super::reviews::PendingReview;
use super::workers::{Kind, Progress};
use crate::clock::Now;
use crate::game::{Position, Variant};
use crate::model::{GameId, PlayerId, Puzzle, PuzzleRecord, PuzzleSource, Refusal, Review};
use crate::review::{Checked, Difficulty, PuzzleCheck, PuzzleMaker};

/// Only this many of a player's latest games are searched for mistakes.
const LATEST_GAMES: usize = 20;
const MISTAKES_PER_GAME: usize = 4;
/// Two mistakes within this many moves would make nearly the same puzzle.
const MIN_MOVES_APART: u32 = 10;
/// One request waits for the reviews of at most this many moves, which takes a few seconds. A game
/// beyond that is reviewed while the player thinks about a puzzle that was made for them.
const MOVES_TO_WAIT_FOR: u32 = 3000;
/// One request checks at most this many saved positions. Most mistakes are no puzzles, because two
/// moves were fine.
const MAX_CHECKS: usize = 12;

/// What a search has found.
pub struct FoundPuzzle {
    pub puzzle: Puzzle,
    pub source: Option<PuzzleSource>,
    /// The player's record, with what the search has saved in it and taken from it.
    pub record: PuzzleRecord,
    /// The review of the next game to search. Hold it, and it may be finished by the next request.
    pub next_review: Option<PendingReview>,
}

/// One request for a puzzle.
pub struct PuzzleSearch {
    pub archive: Archive,
    pub player: PlayerId,
    pub variant: Variant,
    pub record: PuzzleRecord,
    pub seed: u64,
    pub now: Now,
}

impl PuzzleSearch {
    pub async fn run(mut self) -> Result<FoundPuzzle, Refusal> {
        let past_games = PastGames::new(self.archive.clone(), self.now);
        let mut checks_left = MAX_CHECKS;
        let mut moves_left = MOVES_TO_WAIT_FOR;
        let mut next_review = None;
        let mut saved = self.next_saved(true, &mut checks_left).await?;
        for id in self.unsearched_games().await? {
            // It may still be in play as practice, or be struck or damaged.
            let Ok(replay) = past_games.clone().open(id).await else {
                continue;
            };
            let length = replay.recording().length();
            let pending = past_games.review(&replay);
            if saved.is_some()
                || checks_left == 0
                || (length > moves_left && !pending.latest().is_finished())
            {
                next_review = Some(pending);
                break;
            }
            moves_left = moves_left.saturating_sub(length);
            self.save_mistakes(id, &*pending.finished().await?);
            saved = self.next_saved(true, &mut checks_left).await?;
        }
        if saved.is_none() {
            saved = self.next_saved(false, &mut checks_left).await?;
        }
        let (puzzle, source) = match saved {
            Some(saved) => saved,
            None => (self.make().await?, None),
        };
        Ok(FoundPuzzle {
            puzzle,
            source,
            record: self.record,
            next_review,
        })
    }

    /// The player's latest games whose mistakes have not been saved yet, newest first.
    async fn unsearched_games(&mut self) -> Result<Vec<GameId>, Refusal> {
        let player = self.player;
        self.archive.wait_until_saved(player).await;
        let latest = self
            .archive
            .read(move |store| store.finished().of(player, 0, LATEST_GAMES))
            .await?;
        let searched = &mut self.record.searched;
        searched.retain(|&id| latest.iter().any(|game| game.id == id));
        let wanted = latest
            .iter()
            .filter(|game| game.variant == self.variant && !searched.contains(&game.id));
        Ok(wanted.map(|game| game.id).collect())
    }

    /// Saves the positions of a game's worst mistakes.
    fn save_mistakes(&mut self, id: GameId, review: &Review) {
        let mut chosen: Vec<u32> = Vec::new();
        for mistake in review
            .worst_first()
            .into_iter()
            .filter(|it| it.chances.is_some())
        {
            let number = mistake.number;
            if chosen.len() < MISTAKES_PER_GAME
                && chosen
                    .iter()
                    .all(|it| it.abs_diff(number) >= MIN_MOVES_APART)
            {
                chosen.push(number);
                self.record.save(
                    &mistake.position,
                    Some(PuzzleSource { id, number }),
                    self.now.unix_ms,
                );
            }
        }
        self.record.searched.push(id);
    }

    /// The first saved position that is due and is a puzzle. It is put off, so that it comes back if
    /// it is skipped.
    async fn next_saved(
        &mut self,
        is_own: bool,
        checks_left: &mut usize,
    ) -> Result<Option<(Puzzle, Option<PuzzleSource>)>, Refusal> {
        while *checks_left > 0
            && let Some((position, source)) =
                self.record.take_due(self.variant, is_own, self.now.unix_ms)
        {
            *checks_left -= 1;
            if let Some(puzzle) = puzzle_at(self.archive.clone(), position).await? {
                self.record.postpone(&position, source, self.now.unix_ms);
                return Ok(Some((puzzle, source)));
            }
        }
        Ok(None)
    }

    async fn make(&self) -> Result<Puzzle, Refusal> {
        let difficulty = Difficulty::for_run(self.record.score.run);
        let mut maker = PuzzleMaker::new(
            self.variant,
            difficulty,
            self.seed.is_multiple_of(2),
            self.seed,
        );
        let slice = move |_: &mut _| maker.advance().map_or(Progress::Unfinished, Progress::Done);
        let workers = &self.archive.hub().workers;
        workers
            .run_in_slices(self.archive.payer(), Kind::Puzzle, 0, slice)
            .await
    }
}

/// The position as a puzzle, if one of its moves is clearly best.
pub async fn puzzle_at(archive: Archive, position: Position) -> Result<Option<Puzzle>, Refusal> {
    let mut check = None;
    let slice = move |_: &mut _| {
        let check = check.get_or_insert_with(|| PuzzleCheck::new(&position));
        match check
            .as_mut()
            .map_or(Checked::NoPuzzle, PuzzleCheck::advance)
        {
            Checked::NotYet => Progress::Unfinished,
            Checked::Puzzle(puzzle) => Progress::Done(Some(*puzzle)),
            Checked::NoPuzzle => Progress::Done(None),
        }
    };
    archive
        .hub()
        .workers
        .run_in_slices(archive.payer(), Kind::Puzzle, 0, slice)
        .await
}
