//! Parts of sentences that several displays and tables use.

use std::cmp::Ordering;

use super::digits::Digits;
use crate::clock::{DAY_MS, Day};
use crate::game::Variant;
use crate::model::{
    Doing, GameState, Mode, Presence, RaceSettings, ReachedSplit, Standing, daily_number,
};

/// Such as `1 move` or `2 moves`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// As `count`, with commas in the number.
pub fn grouped_count(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        Digits::grouped(number),
        if number == 1 { "" } else { "s" }
    )
}

/// A game's clock, as `5:58` or `1:02:03`.
pub fn clock(milliseconds: u64) -> String {
    Digits::clock(milliseconds / 1000).to_string()
}

/// How a split compares with the best before it, in a long form such as `0:31 under your best` and
/// a short one, and whether it is no worse. `None` for the first time at that tile.
pub fn against_best(passed: ReachedSplit) -> Option<([String; 2], bool)> {
    let seconds = passed.ms / 1000;
    let best = passed.best_ms? / 1000;
    let gap = Digits::clock(seconds.abs_diff(best).into());
    let (short, rest) = match seconds.cmp(&best) {
        Ordering::Less => (format!("{gap} under"), "your best"),
        Ordering::Equal => ("level".into(), "with your best"),
        Ordering::Greater => (format!("{gap} over"), "your best"),
    };
    Some(([format!("{short} {rest}"), short], seconds <= best))
}

/// Such as `512 in 2:31`.
pub fn split(variant: Variant, passed: ReachedSplit) -> String {
    format!(
        "{} in {}",
        variant.value(passed.tile),
        clock(passed.ms.into())
    )
}

pub fn split_sentence(variant: Variant, passed: ReachedSplit) -> String {
    match against_best(passed) {
        Some(([comparison, _], _)) => format!("{}, {comparison}.", split(variant, passed)),
        None => format!("{}.", split(variant, passed)),
    }
}

/// Such as `Threes! to 384, for 3 minutes`.
pub fn race_settings(settings: RaceSettings) -> String {
    format!(
        "{} to {}, for {}",
        settings.variant,
        settings.goal,
        time_span(settings.seconds.into())
    )
}

/// What a finished game was, such as `2048`, `2048 daily #12` or `Threes! race`.
pub fn game_kind(variant: Variant, mode: Mode) -> String {
    match mode {
        Mode::Daily(day) => format!("{variant} daily #{}", daily_number(day)),
        Mode::Race => format!("{variant} race"),
        Mode::Contest { number, .. } => format!("{variant} contest {number}"),
        Mode::Solo | Mode::Practice | Mode::Puzzle => variant.to_string(),
    }
}

/// Such as `6 days`: a span in its largest unit that it has two of, rounded.
pub fn rough_span(seconds: u64) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let (length, unit) = units
        .into_iter()
        .find(|(length, _)| seconds >= 2 * length)
        .unwrap_or((1, "second"));
    count((seconds + length / 2) / length, unit)
}

/// Such as `2026-12-25 14:30 UTC`.
pub fn date_and_time(unix_ms: i64) -> String {
    let stamp = crate::clock::utc(unix_ms).replace('T', " ");
    format!(
        "{} UTC",
        stamp
            .rsplit_once(':')
            .map_or(&*stamp, |(minutes, _)| minutes)
    )
}

/// Such as `today` or `3 days ago`.
pub fn days_ago(unix_ms: i64, today: Day) -> String {
    match today.0.saturating_sub(Day::of(unix_ms).0) {
        ..=0 => "today".into(),
        1 => "yesterday".into(),
        days => format!("{days} days ago"),
    }
}

/// What a racer can do once a race has ended.
pub fn after_race(standings: &[Standing]) -> &'static str {
    if standings.iter().any(|standing| standing.points.is_some()) {
        "The host's /start begins the next round; /leave returns to your game."
    } else {
        "/rematch races again; /leave returns to your game."
    }
}

/// Such as `5 hours and 2 minutes`, or `45 seconds`: the two largest units.
pub fn time_span(seconds: u64) -> String {
    let (large, small) = match seconds {
        ..60 => return count(seconds, "second"),
        60..3600 => ((seconds / 60, "minute"), (seconds % 60, "second")),
        _ => ((seconds / 3600, "hour"), (seconds / 60 % 60, "minute")),
    };
    if small.0 == 0 {
        return count(large.0, large.1);
    }
    format!(
        "{} and {}",
        count(large.0, large.1),
        count(small.0, small.1)
    )
}

/// The time of day in UTC, as `14:02`.
pub fn time_of_day(unix_ms: i64) -> String {
    let minutes = unix_ms.rem_euclid(DAY_MS) / 60_000;
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

/// What someone is doing, such as `playing the daily`.
pub fn occupation(presence: &Presence) -> String {
    match (presence.doing, presence.mode) {
        (Doing::Watching | Doing::Racing, _) => presence.doing.word().into(),
        (_, Mode::Daily(_)) => format!("{} the daily", presence.doing.word()),
        (_, Mode::Contest { .. }) => format!("{} a contest's game", presence.doing.word()),
        (_, Mode::Practice) => format!("practising {}", presence.variant),
        _ => format!("{} {}", presence.doing.word(), presence.variant),
    }
}

/// The suffix for a provisional rating.
pub fn provisional(is_provisional: bool) -> &'static str {
    if is_provisional { " (provisional)" } else { "" }
}

/// The last line of a connection. `reason` is empty if the player quit, and `code` is a guest's
/// resume code.
pub fn goodbye(reason: &str, code: Option<&str>) -> String {
    let hint = code.map(resume_hint).unwrap_or_default();
    format!("{reason} Goodbye! {hint}").trim().into()
}

/// How to resume. The command comes first, so that even the narrowest window
/// shows it.
pub fn resume_hint(code: &str) -> String {
    format!("/resume {code} brings your games back. Keep it secret.")
}

/// The split that the game's last move has passed, if it has passed one.
pub fn split_just_passed(state: &GameState) -> Option<String> {
    let timing = state.timing?;
    let passed = timing
        .latest
        .filter(|passed| passed.ms == timing.played_ms)?;
    Some(split_sentence(state.position.variant, passed))
}
