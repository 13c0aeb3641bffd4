//! Parts of sentences that several displays and tables use.

use crate::clock::DAY_MS;
use crate::model::{
    Doing, League, Listing, Mode, Period, Presence, Rating, RatingChange, Standing, Table,
};

/// Such as `1 move` or `2 moves`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What there is to say about a racer beside the score, such as `bot, stuck`. It may be empty.
pub fn remarks(standing: &Standing) -> String {
    let mut remarks: Vec<String> = Vec::new();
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
        Listing::Daily => "Top of the daily board".into(),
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
