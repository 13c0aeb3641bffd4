//! Being in a race, from its lobby to its standings.

use std::cmp::Ordering;
use std::time::Duration;

use super::activity::Activity;
use super::results::{LEAVE, review_action};
use crate::clock::Now;
use crate::game::Direction;
use crate::hub::hall::Hall;
use crate::hub::hall::moves::{self, Played};
use crate::model::{
    Cause, GameState, Handle, PlayerId, RaceState, RaceStatus, Refusal, SeriesState,
};
use crate::term::Key;
use crate::ui::document::{Block, Document, Emphasis, Text};
use crate::ui::reports::standings;
use crate::ui::scene::{Best, Label, Mood, MoveKeys, RaceScene};
use crate::ui::{Action, Digits, Scene, phrases};

/// In a narrower window the title needs its room for the race's clock.
const LEAST_COLUMNS_FOR_MODE: usize = 41;

/// The race itself is in the hall's `Races`, since the racers share it.
pub struct Racing;

impl Activity for Racing {
    fn scene(&self, hall: &Hall, me: PlayerId, now: Now) -> Result<Scene, Refusal> {
        let mut scene = race_scene(hall, me, me, now)?;
        if let Some(race) = &scene.race {
            let me = hall.roster.player(me)?.handle();
            scene.actions = actions(&race.state, me, &scene.state).into();
        }
        Ok(scene)
    }

    fn play(
        &mut self,
        hall: &mut Hall,
        me: PlayerId,
        direction: Direction,
        now: Now,
    ) -> Result<Played, Refusal> {
        moves::in_race(hall, me, direction, now)
    }

    fn refusal(&self) -> Refusal {
        Cause::NotAllowed.because("That is not possible in a race. /leave returns to your game.")
    }

    fn commentary(&self, hall: &Hall, me: PlayerId, now: Now) -> Vec<String> {
        let race = race_scene(hall, me, me, now)
            .ok()
            .and_then(|scene| scene.race);
        Vec::from_iter(race.and_then(|race| place_in_words(&race)))
    }
}

/// The scene that `me` sees of the race that `member` is in. The two are the
/// same player unless `me` watches `member`.
pub(super) fn race_scene(
    hall: &Hall,
    me: PlayerId,
    member: PlayerId,
    now: Now,
) -> Result<Scene, Refusal> {
    let race = hall.races.of(member).ok_or_else(|| Racing.refusal())?;
    let racer_id = race.viewpoint_of(member);
    let racer = hall.roster.player(racer_id)?.handle();
    let mut state = race.seen_by(racer_id);
    state.is_sitting_out = me == member && race.is_sitting_out(me);
    let mut scene = Scene::new("race", hall.game_of(racer_id)?, racer);
    scene.best = Best::OnLeaderboard(racer_id);

    let round = state.series.as_ref().map_or(0, |series| series.rounds);
    let mode = if round > 0 {
        format!("Round {round}")
    } else {
        "Race".into()
    };
    scene
        .labels
        .push(Label::mode(mode).min_columns(LEAST_COLUMNS_FOR_MODE));
    if state.is_sitting_out && racer_id != me {
        scene.move_keys = MoveKeys::Nothing;
        scene.labels.push(Label::new("Watching").detail(racer));
        let is_sitting = race.series().is_some_and(|series| series.is_sitting(me));
        scene.labels.push(
            Label::new(if is_sitting {
                "Sitting out"
            } else {
                "In the next round"
            })
            .min_columns(100),
        );
    }

    let left = state
        .until
        .map(|until| until.saturating_duration_since(now.instant));
    scene.changes_at = left
        .filter(|left| !left.is_zero())
        .map(|left| now.instant + Duration::new(0, left.subsec_nanos()) + Duration::from_millis(1));
    let race = RaceScene {
        seconds_left: left.map(|left| left.as_millis().div_ceil(1000) as u32),
        racer,
        state,
    };
    let my_handle = hall.roster.player(me)?.handle();
    let card = match race.state.status {
        RaceStatus::Gathering | RaceStatus::Countdown => {
            Some((Mood::Neutral, before_start(&race, my_handle)))
        }
        RaceStatus::Running if scene.state.position.over && racer_id == me => {
            let mut document = Document::titled("Stuck");
            document.paragraph("Your score counts unless you leave.");
            Some((Mood::Neutral, document))
        }
        RaceStatus::Running => None,
        RaceStatus::Over => {
            let mut standings = race.state.standings.iter();
            let has_won = standings.any(|it| it.place == 1 && it.is_of(my_handle));
            let mood = if has_won { Mood::Good } else { Mood::Neutral };
            Some((mood, result(&race, my_handle)))
        }
    };
    if let Some((mood, document)) = card {
        scene.show_card(mood, document);
    }
    scene.race = Some(Box::new(race));
    Ok(scene)
}

fn actions(race: &RaceState, me: Handle, game: &GameState) -> Vec<Action> {
    let is_waiting = matches!(race.status, RaceStatus::Gathering | RaceStatus::Over);
    let mut actions = Vec::new();
    match &race.series {
        Some(series) if is_waiting && series.host == me => {
            let label = if series.rounds == 0 {
                "Start"
            } else {
                "Next round"
            };
            actions.push(Action::new(label, "start").key(Key::Char('g')));
        }
        None if race.status == RaceStatus::Over => {
            actions.push(Action::new("Rematch", "rematch").key(Key::Char('r')));
        }
        _ => {}
    }
    if race.status == RaceStatus::Over && game.position.moves > 0 {
        actions.push(review_action(game.id));
    }
    let is_racing = race.status == RaceStatus::Running && !race.is_sitting_out;
    actions.push(if is_racing {
        Action::new("Give up", "leave")
    } else {
        LEAVE
    });
    if let Some(series) = &race.series {
        if is_waiting {
            actions.extend([
                Action::new("Invite", "invite"),
                Action::new("Standings", "standings"),
            ]);
        } else if series.sitting.contains(&me) {
            actions.push(Action::new("Standings", "standings"));
        }
    }
    actions
}

/// The card of a lobby or a countdown.
fn before_start(race: &RaceScene, me: Handle) -> Document {
    let state = &race.state;
    let mut document = Document::titled(match (state.status, &state.series, race.seconds_left) {
        (RaceStatus::Countdown, ..) => "Get ready".into(),
        (_, Some(series), _) => format!(
            "{} in the lobby",
            state.standings.len() + series.sitting.len()
        ),
        (_, None, Some(seconds @ 1..)) => format!("Lobby closes in {seconds}"),
        _ => "Waiting".into(),
    });
    if let (RaceStatus::Countdown, Some(seconds)) = (state.status, race.seconds_left) {
        document.add(Block::LargeNumber(seconds.into(), ""));
    }
    if let Some(series) = &state.series {
        document.paragraph(format!("{} hosts", series.host));
    }
    document.paragraph(Text::dim(phrases::race_settings(state.settings)));
    let racers = state.standings.iter().map(|standing| {
        let emphasis = if standing.is_of(me) {
            Emphasis::Strong
        } else {
            Emphasis::Normal
        };
        if standing.away {
            return Text::dim(format!("{}, away", standing.name()));
        }
        Text::new(standing.name(), emphasis)
    });
    let invited = state
        .invited
        .iter()
        .map(|it| Text::dim(format!("{it}, invited")));
    let sitting = state
        .series
        .iter()
        .flat_map(|series| &series.sitting)
        .map(|it| Text::dim(format!("{it}, sits out")));
    document.list(racers.chain(invited).chain(sitting));
    if let Some(series) = state
        .series
        .as_ref()
        .filter(|_| state.status == RaceStatus::Gathering)
    {
        document.tip = format!("To enter: /join {}", series.host.name);
        add_who_starts(&mut document, series, me);
    }
    document
}

/// The card of a race or a round that has ended.
fn result(race: &RaceScene, me: Handle) -> Document {
    let standings = &race.state.standings;
    let own = standings.iter().find(|standing| standing.is_of(race.racer));
    let is_tied = standings.get(1).is_some_and(|second| second.place == 1);
    let mut document = Document::titled(match own.map_or(0, |own| own.place) {
        _ if race.state.is_sitting_out => "The round is over".into(),
        1 if is_tied => "A tie".into(),
        1 if race.racer == me => "You win!".into(),
        1 => format!("{} wins", race.racer),
        place => format!("Place {place} of {}", standings.len()),
    });
    let reader = if race.state.is_sitting_out {
        me
    } else {
        race.racer
    };
    document.add(Block::Table(standings::table(standings, Some(reader))));
    if let Some(change) = own.and_then(|own| own.rating) {
        let rating = Text::dim("rating ").and(Text::number(change.after, Emphasis::Strong));
        document.paragraph(rating.and(Text::dim(phrases::provisional(change.provisional))));
    }
    if let Some(series) = &race.state.series {
        add_who_starts(&mut document, series, me);
    }
    document
}

fn add_who_starts(document: &mut Document, series: &SeriesState, me: Handle) {
    if series.host != me {
        document.paragraph(format!(
            "{} starts round {}",
            series.host,
            series.rounds + 1
        ));
    }
}

/// The clock, the racer's place, and the rival just ahead or else just behind.
fn place_in_words(race: &RaceScene) -> Option<String> {
    let standings = &race.state.standings;
    let seconds = race
        .seconds_left
        .filter(|_| race.state.status == RaceStatus::Running)?;
    let index = standings.iter().position(|it| it.is_of(race.racer))?;
    let own = &standings[index];
    let rival = standings.get(if index == 0 { 1 } else { index - 1 })?;
    let gap = Digits::grouped(own.score.abs_diff(rival.score));
    let comparison = match own.score.cmp(&rival.score) {
        Ordering::Less => format!("{gap} behind"),
        Ordering::Equal => "level with".into(),
        Ordering::Greater => format!("{gap} ahead of"),
    };
    Some(format!(
        "Place {} of {}, {comparison} {}. {} left.",
        own.place,
        standings.len(),
        rival.name(),
        phrases::time_span(seconds.into())
    ))
}
