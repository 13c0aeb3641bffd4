//! Telling a page what stands around its board.

use std::time::{Duration, Instant};

use super::context::Context;
use super::turn::Turn;
use crate::clock::Now;
use crate::hub::Stage;
use crate::model::{
    DailyDay, GameState, Listing, Merit, Mode, Period, RaceStatus, Refusal, Table, daily_number,
};
use crate::ui::{DailyFacts, Overview, PageStage, json};

/// Every racer's every move changes a race, so a page is told of it only this often.
const RACE_EVERY: Duration = Duration::from_millis(200);

/// Sends a page its [`Overview`] when that has changed. It is to a page what the `Framer` is to a
/// screen.
#[derive(Default)]
pub struct Overviews {
    last: Option<Overview>,
    /// None is gathered before then.
    quiet_until: Option<Instant>,
    /// Whether one was wanted meanwhile.
    is_owed: bool,
}

impl Overviews {
    pub fn deadline(&self) -> Option<Instant> {
        self.quiet_until.filter(|_| self.is_owed)
    }

    pub(super) fn update(&mut self, context: &Context, turn: &mut Turn) {
        let now = turn.now.instant;
        self.is_owed = self.quiet_until.is_some_and(|until| now < until);
        if self.is_owed {
            return;
        }
        let Ok((overview, state)) = gather(context, turn.now) else {
            return;
        };
        if self.last.as_ref() == Some(&overview) {
            return;
        }
        let shown = |it: &Overview| (it.stage, it.game, it.watched_turn);
        let has_state = self.last.as_ref().map(shown) == Some(shown(&overview));
        json::write_overview(
            &overview,
            (!has_state).then_some(&state),
            now,
            &mut context.output.lines(turn),
        );
        let is_running = overview
            .race
            .as_ref()
            .is_some_and(|race| race.status == RaceStatus::Running);
        self.quiet_until = is_running.then(|| now + RACE_EVERY);
        self.last = Some(overview);
    }
}

fn gather(context: &Context, now: Now) -> Result<(Overview, GameState), Refusal> {
    let hall = context.seat.view()?;
    let shown = hall.shown_player;
    let is_watching = shown.player != context.seat.player();
    let mut overview = Overview {
        me: hall.me,
        is_kept: context.seat.is_kept(),
        online: hall.online,
        stage: PageStage::Retry,
        game: hall.state.id,
        player: hall.me,
        watched_turn: None,
        best: 0,
        daily: None,
        race: None,
    };
    if let Some(retry) = &context.retry {
        overview.game = retry.source();
        overview.best = retry.score_to_beat();
        return Ok((overview, retry.state()));
    }
    let GameState { position, mode, .. } = hall.state;
    let listing = match mode {
        Mode::Daily(_) => Listing::Daily(position.variant, DailyDay::Today),
        _ => Listing::Scores(position.variant, Period::All),
    };
    let table = Table {
        listing,
        league: hall.league,
    };
    let best = context.seat.hub().best(table, now.day(), shown.player);
    overview.best = best.map_or(0, Merit::points);
    overview.player = shown.handle;
    overview.watched_turn = is_watching.then_some(position.turn);
    overview.daily = mode.day().map(|day| DailyFacts {
        number: daily_number(day),
        streak: hall.streak.map_or(0, |streak| streak.days_on(now.day())),
        minutes_left: now.minutes_left_today(),
    });
    overview.stage = match &hall.stage {
        Stage::Own => PageStage::Own,
        Stage::Race(race) if race.is_sitting_out || !is_watching => PageStage::Race,
        Stage::Race(_) | Stage::Watching => PageStage::Watching,
    };
    if let Stage::Race(race) = hall.stage {
        overview.race = Some(race);
    }
    Ok((overview, hall.state))
}
