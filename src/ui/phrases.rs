//! Parts of sentences that several displays and tables use.

use std::cmp::Ordering;

use super::digits::Digits;
use crate::clock::{DAY_MS, Day};
use crate::game::Variant;
use crate::model::{
    Course, DailyDay, Doing, League, Listing, Mode, Passed, Period, Points, Presence, Rating,
    RatingChange, Standing, Table, Trend, daily_number,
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

/// How a split compares with the best before it, as `0:31 under your best`, and whether that is
/// no worse. `None` for the first time at that tile.
pub fn against_best(passed: Passed) -> Option<(String, bool)> {
    let seconds = passed.ms / 1000;
    let best = passed.best_ms? / 1000;
    let gap = Digits::clock(seconds.abs_diff(best).into());
    Some(match seconds.cmp(&best) {
        Ordering::Less => (format!("{gap} under your best"), true),
        Ordering::Equal => ("level with your best".into(), true),
        Ordering::Greater => (format!("{gap} over your best"), false),
    })
}

/// Such as `512 in 2:31`.
pub fn split(variant: Variant, passed: Passed) -> String {
    format!(
        "{} in {}",
        variant.value(passed.tile),
        clock(passed.ms.into())
    )
}

pub fn split_sentence(variant: Variant, passed: Passed) -> String {
    match against_best(passed) {
        Some((comparison, _)) => format!("{}, {comparison}.", split(variant, passed)),
        None => format!("{}.", split(variant, passed)),
    }
}

/// Such as `Threes! to 384, for 3 minutes`.
pub fn course_words(course: Course) -> String {
    format!(
        "{} to {}, for {}",
        course.variant,
        course.goal,
        time_span(course.seconds.into())
    )
}

/// What a finished game was, such as `2048`, `2048 daily #12` or `Threes! race`.
pub fn game_kind(variant: Variant, mode: Mode) -> String {
    match mode {
        Mode::Daily(day) => format!("{variant} daily #{}", daily_number(day)),
        Mode::Race => format!("{variant} race"),
        Mode::Solo | Mode::Practice => variant.to_string(),
    }
}

/// Such as `today` or `3 days ago`.
pub fn days_ago(unix_ms: i64, today: Day) -> String {
    match today.0.saturating_sub(Day::of(unix_ms).0) {
        ..=0 => "today".into(),
        1 => "yesterday".into(),
        days => format!("{days} days ago"),
    }
}

pub fn streak(days: u32) -> String {
    format!("Daily streak: {}", count(days.into(), "day"))
}

/// Such as `The last 10 games average 5,120, up 12% on the 10 before.`
pub fn trend(trend: Trend) -> String {
    let Trend {
        games,
        latest,
        earlier,
    } = trend;
    let percent = (100.0 * latest.abs_diff(earlier) as f64 / earlier.max(1) as f64).round();
    let change = match latest.cmp(&earlier) {
        _ if percent == 0.0 => "level with".into(),
        Ordering::Less => format!("down {percent}% on"),
        _ => format!("up {percent}% on"),
    };
    format!(
        "The last {games} games average {}, {change} the {games} before.",
        Digits::grouped(latest)
    )
}

/// What a racer can do once a race has ended.
pub fn after_race(standings: &[Standing]) -> &'static str {
    if standings.iter().any(|standing| standing.points.is_some()) {
        "The host's /start begins the next round; /leave returns to your game."
    } else {
        "/rematch races again; /leave returns to your game."
    }
}

/// What there is to say about a racer beside the score, such as `bot, stuck`. It may be empty.
pub fn remarks(standing: &Standing) -> String {
    let mut remarks: Vec<String> = Vec::new();
    if standing.ghost {
        remarks.push("ghost".into());
    }
    if standing.bot {
        remarks.push("bot".into());
    }
    if standing.left {
        remarks.push("left".into());
    } else if standing.stuck {
        remarks.push("stuck".into());
    }
    if let Some(RatingChange { before, after, .. }) = standing.rating {
        let change = after as i64 - before as i64;
        remarks.push(format!("rating {after} ({change:+})"));
    }
    if let Some(Points { total, gained }) = standing.points {
        remarks.push(format!("{total} in all (+{gained})"));
    }
    remarks.join(", ")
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

/// As `1:02:03`.
pub fn duration(milliseconds: u64) -> String {
    let seconds = milliseconds / 1000;
    format!(
        "{}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

/// What someone is doing, such as `playing the daily`.
pub fn occupation(presence: &Presence) -> String {
    match (presence.doing, presence.mode) {
        (Doing::Watching | Doing::Racing, _) => presence.doing.word().into(),
        (_, Mode::Daily(_)) => format!("{} the daily", presence.doing.word()),
        (_, Mode::Practice) => format!("practising {}", presence.variant),
        _ => format!("{} {}", presence.doing.word(), presence.variant),
    }
}

/// Such as `Top of 2048, this week`.
pub fn table_title(table: Table) -> String {
    let mut title = match table.listing {
        Listing::Scores(variant, Period::Today) => format!("Top of {variant}, today"),
        Listing::Scores(variant, Period::Week) => format!("Top of {variant}, this week"),
        Listing::Scores(variant, Period::All) => format!("Top of {variant}, all time"),
        Listing::Daily(variant, day) => {
            let day = match day {
                DailyDay::Today => "the",
                DailyDay::Yesterday => "yesterday's",
            };
            if variant == Variant::default() {
                format!("Top of {day} daily board")
            } else {
                format!("Top of {day} daily {variant}")
            }
        }
        Listing::Ratings => "Top race ratings".into(),
    };
    if table.league.is_bots() {
        title += ", bots";
    }
    title
}

/// What stands in place of a table that has no rows.
pub fn empty_table(table: Table) -> &'static str {
    match table.listing {
        Listing::Ratings => "No ratings yet. They come from /race, between registered players.",
        Listing::Daily(_, DailyDay::Yesterday) => "Nobody played it.",
        _ => "No scores yet. Be the first!",
    }
}

/// Such as `Rating 1138, after 2 races`.
pub fn rating(league: League, rating: &Rating) -> String {
    let among = if league.is_bots() { " among bots" } else { "" };
    let races = count(rating.races.into(), "race");
    format!("Rating {}{among}, after {races}", rating.points())
}

/// What follows a rating that rests on too few races to mean much.
pub fn provisional(is_provisional: bool) -> &'static str {
    if is_provisional { " (provisional)" } else { "" }
}
