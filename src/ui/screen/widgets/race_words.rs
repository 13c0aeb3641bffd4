//! Words that several of a race's widgets use.

use crate::model::{Handle, RaceState, RaceStatus, Standing};

/// The state of a race in a few words, as the racer `me` sees it.
pub fn headline(race: &RaceState, seconds_left: Option<u32>, me: Handle) -> String {
    let own = race.standings.iter().find(|standing| standing.handle == me);
    let place = own.map_or(0, |standing| standing.place);
    let racers = race.standings.len();
    let seconds = seconds_left.unwrap_or(0);
    let is_tied = race
        .standings
        .get(1)
        .is_some_and(|second| second.place == 1);
    match race.status {
        RaceStatus::Gathering if seconds == 0 => "WAITING".into(),
        RaceStatus::Gathering => format!("LOBBY CLOSES IN {seconds}"),
        RaceStatus::Countdown => format!("GET READY: {seconds}"),
        RaceStatus::Running => format!(
            "{}:{:02}  {place}/{racers}  to {}",
            seconds / 60,
            seconds % 60,
            race.goal
        ),
        RaceStatus::Over if place != 1 => format!("PLACE {place} OF {racers}"),
        RaceStatus::Over if is_tied => "A TIE".into(),
        RaceStatus::Over => "YOU WIN!".into(),
    }
}

/// What follows the name of a racer who is a bot.
pub fn bot_mark(standing: &Standing) -> &'static str {
    if standing.bot { " (bot)" } else { "" }
}
