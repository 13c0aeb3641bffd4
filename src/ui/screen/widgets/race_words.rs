//! Words that several of a race's widgets use.

use crate::model::{RaceStatus, RatingChange, Standing};
use crate::ui::digits::Digits;
use crate::ui::scene::RaceScene;
use crate::ui::screen::rich::{Row, Tone};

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

/// The clock, the racer's place and the goal, while a race runs.
pub fn headline(race: &RaceScene) -> Option<String> {
    let seconds = race
        .seconds_left
        .filter(|_| race.state.status == RaceStatus::Running)?;
    let standings = &race.state.standings;
    let own = standings.iter().find(|standing| standing.is_of(race.racer));
    let place = own.map_or(0, |standing| standing.place);
    let clock = Digits::clock(seconds.into());
    Some(format!(
        "{clock}  {place}/{}  to {}",
        standings.len(),
        race.state.settings.goal
    ))
}
