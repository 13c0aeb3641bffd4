//! Words that several of a race's widgets use.

use crate::model::{RaceStatus, RatingChange, Standing};
use crate::ui::digits::Digits;
use crate::ui::screen::RaceScene;
use crate::ui::screen::rich::{Row, Tone};

/// The state of a race in a few words.
pub fn headline(race: &RaceScene) -> String {
    let standings = &race.state.standings;
    let own = standings.iter().find(|standing| standing.is_of(race.racer));
    let place = own.map_or(0, |standing| standing.place);
    let racers = standings.len();
    let seconds = race.seconds_left.unwrap_or(0);
    let is_tied = standings.get(1).is_some_and(|second| second.place == 1);
    match race.state.status {
        RaceStatus::Gathering if race.state.series.is_some() => format!("{racers} IN THE LOBBY"),
        RaceStatus::Over if race.state.is_sitting_out => "THE ROUND IS OVER".into(),
        RaceStatus::Gathering if seconds == 0 => "WAITING".into(),
        RaceStatus::Gathering => format!("LOBBY CLOSES IN {seconds}"),
        RaceStatus::Countdown => format!("GET READY: {seconds}"),
        RaceStatus::Running => {
            format!(
                "{}:{:02}  {place}/{racers}  to {}",
                seconds / 60,
                seconds % 60,
                race.state.course.goal
            )
        }
        RaceStatus::Over if place != 1 => format!("PLACE {place} OF {racers}"),
        RaceStatus::Over if is_tied => "A TIE".into(),
        RaceStatus::Over if race.is_watched => format!("{} WINS", race.racer),
        RaceStatus::Over => "YOU WIN!".into(),
    }
}

/// A racer's name and, if the race `has_started`, their place and score. The name is cut first.
pub fn standing_row(standing: &Standing, is_own: bool, has_started: bool, width: usize) -> Row {
    let mut name = Row::of(
        standing.handle,
        if is_own { Tone::Strong } else { Tone::Text },
    );
    if standing.ghost {
        name = name.and(" (ghost)", Tone::Dim);
    } else if standing.bot {
        name = name.and(" (bot)", Tone::Dim);
    }
    if !has_started {
        return name;
    }
    if standing.left {
        name = name.and(" left", Tone::Dim);
    } else if standing.stuck {
        name = name.and(" stuck", Tone::Dim);
    }
    let mut score = Row::of(
        Digits::grouped(standing.score),
        if is_own { Tone::Strong } else { Tone::Text },
    );
    if let Some(RatingChange { before, after, .. }) = standing.rating {
        let change = after as i64 - before as i64;
        score = score.and(
            format!(" {change:>+4}"),
            if change < 0 { Tone::Bad } else { Tone::Good },
        );
    }
    let place = Row::of(
        standing.place,
        if standing.place == 1 {
            Tone::Accent
        } else {
            Tone::Dim
        },
    );
    place.gap(1).then(name).ending_in(score, width)
}

/// Who has the most points in a hosted race.
pub fn leader(standings: &[Standing]) -> Option<String> {
    let total = |standing: &Standing| standing.points.map(|points| points.total);
    let most = standings.iter().filter_map(total).max()?;
    let leaders: Vec<&Standing> = standings
        .iter()
        .filter(|it| total(it) == Some(most))
        .collect();
    Some(match leaders[..] {
        [leader] => format!("{} leads with {most}", leader.handle),
        _ => format!("{} lead with {most}", leaders.len()),
    })
}
