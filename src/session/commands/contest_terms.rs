//! Reading the terms of a new contest.

use super::command::{Args, first_word, number, quoted};
use crate::clock::{self, DAY_MS, Now};
use crate::game::Variant;
use crate::model::{Cause, Contest, ContestId, League, MAX_CONTEST_GAMES, Refusal};
use crate::secret::Code;

pub const USAGE: &str =
    "contest new NAME [GAME [SIZE]] [games N] [in DURATION] [for DURATION] [bots] [private]";
/// One of these in the place of the name means that the name has been left out.
pub const KEYWORDS: [&str; 5] = ["games", "in", "for", "bots", "private"];
const DEFAULT_GAMES: u16 = 5;
const DEFAULT_LENGTH_MS: i64 = 7 * DAY_MS;
/// The longest wait for the start, and the longest contest.
const MAX_DAYS: i64 = 366;

/// The contest has no id and no organiser yet.
pub fn parse(args: Args, now: Now) -> Result<Contest, Refusal> {
    let (name, rest) = first_word(args.text);
    if name.is_empty() {
        return Err(args.misuse());
    }
    let name = name.parse()?;
    let ([games, wait, length], mut words) = args
        .of_subcommand(USAGE, rest)
        .options(["games", "in", "for"])?;
    let mut take_flag = |flag: &str| {
        words
            .extract_if(.., |word| word.eq_ignore_ascii_case(flag))
            .count()
            > 0
    };
    let (is_for_bots, is_private) = (take_flag("bots"), take_flag("private"));
    let starts = now.unix_ms + wait.map_or(Ok(0), duration_ms)?;
    Ok(Contest {
        id: ContestId(0),
        name,
        organiser: None,
        variant: args.variant(&words)?.unwrap_or_else(Variant::default),
        games: games.map_or(Ok(DEFAULT_GAMES), count_of_games)?,
        league: if is_for_bots {
            League::Bots
        } else {
            League::People
        },
        starts,
        ends: starts + length.map_or(Ok(DEFAULT_LENGTH_MS), duration_ms)?,
        code: is_private.then(|| Code::random().reveal().into()),
    })
}

fn count_of_games(word: &str) -> Result<u16, Refusal> {
    match number::<u64>(word, "a number of games")? {
        games @ 1.. if games <= MAX_CONTEST_GAMES.into() => Ok(games as u16),
        games => Cause::BadArgument.refuse(format!(
            "A contest cannot have {games} games: it has from 1 to {MAX_CONTEST_GAMES}."
        )),
    }
}

fn duration_ms(word: &str) -> Result<i64, Refusal> {
    match clock::parse_duration_ms(word) {
        Ok(ms) if ms <= MAX_DAYS * DAY_MS => Ok(ms),
        Ok(_) => Cause::BadArgument.refuse(format!(
            "{} is too long a duration: the limit is {MAX_DAYS}d.",
            quoted(word)
        )),
        Err(rule) => {
            Cause::BadArgument.refuse(format!("{} is not a duration: {rule}.", quoted(word)))
        }
    }
}
