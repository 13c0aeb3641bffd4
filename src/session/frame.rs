//! Gathering a view for the screen, and knowing when one is needed.

use std::time::{Duration, Instant};

use super::output::Display;
use super::pastime::Pastime;
use super::{Session, Turn};
use crate::clock::Now;
use crate::game::Position;
use crate::hub::{Hub, PlayerView, Stage};
use crate::model::{GameId, Listing, Mode, Period, Row, Table, Theme};
use crate::ui::screen::{Animation, Rank, Scene, Screen, Shared, View, Window};

const ANIMATION_FRAME: Duration = Duration::from_millis(35);
/// The rows of the ranks beside the board, and how many of them go to the leaders once the player is further down.
const RANK_ROWS: usize = 5;
const LEADER_ROWS: u32 = 2;
/// Below this rank nearly every move passes someone, so the rows stand still for some moves at a time.
const CROWDED_FROM_RANK: u32 = 100;
const CROWDED_MOVES: u32 = 20;

#[derive(Default)]
pub struct Framer {
    screen: Screen,
    ranks: Option<Ranks>,
    animation: Option<Box<Animation>>,
    /// When the screen changes by itself: an animation's next frame, or a race clock's next second.
    due: Option<Instant>,
}

/// The ranks change for a player only when they pass someone or hear news, so they are not looked up each move.
struct Ranks {
    game: GameId,
    /// The score, and the number of moves, up to which these rows are good.
    good_up_to: (u64, u32),
    stale: bool,
    best: u64,
    rows: Shared<[Rank]>,
}

impl Framer {
    pub fn screen(&mut self) -> &mut Screen {
        &mut self.screen
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.due
    }

    pub fn expect_news(&mut self) {
        self.ranks.iter_mut().for_each(|ranks| ranks.stale = true);
    }

    /// Starts the animation of a move from `before`, or with `None` cuts one short.
    pub fn animate(&mut self, before: Option<Position>, now: Instant) {
        self.animation = before.map(|before| Box::new(Animation { before, frame: 1 }));
        self.due = before.map(|_| now + ANIMATION_FRAME);
    }

    fn advance(&mut self, now: Instant) {
        if self.due.take_if(|due| *due <= now).is_some()
            && let Some(animation) = self
                .animation
                .take()
                .filter(|animation| animation.frame < Animation::FRAMES)
        {
            self.animation = Some(Box::new(Animation {
                frame: animation.frame + 1,
                ..*animation
            }));
            self.due = Some(now + ANIMATION_FRAME);
        }
    }

    fn ranks(&mut self, hub: &Hub, view: &PlayerView, now: Now) -> &Ranks {
        let state = &view.state;
        let score = if state.mode.has_table() {
            state.position.score
        } else {
            0
        };
        let fresh = |ranks: &Ranks| {
            !ranks.stale
                && ranks.game == state.id
                && (score <= ranks.good_up_to.0 || state.position.moves < ranks.good_up_to.1)
                && !state.position.over
        };
        let ranks = match self.ranks.take() {
            Some(ranks) if fresh(&ranks) => ranks,
            old => {
                let new = look_up_ranks(hub, view, now);
                let same = old.map(|old| old.rows).filter(|old| old.0 == new.rows.0);
                Ranks {
                    rows: same.unwrap_or(new.rows),
                    ..new
                }
            }
        };
        self.ranks.insert(ranks)
    }
}

fn look_up_ranks(
    hub: &Hub,
    PlayerView {
        state,
        league,
        shown_player,
        ..
    }: &PlayerView,
    now: Now,
) -> Ranks {
    let table = |period| Table {
        listing: Listing::Scores(state.position.variant, period),
        league: *league,
    };
    let (shown, day) = match state.mode {
        Mode::Daily(day) => (
            Table {
                listing: Listing::Daily,
                league: *league,
            },
            day,
        ),
        _ => (table(Period::Today), now.day()),
    };
    let top = hub.top(shown, day, RANK_ROWS, Some(*shown_player));
    let best = hub.best_score(
        if shown.listing == Listing::Daily {
            shown
        } else {
            table(Period::All)
        },
        day,
        shown_player.player,
    );
    let own = top.you.map(|row| row.rank);
    let is_shown = |row: &&Row| match own {
        Some(own) if own >= RANK_ROWS as u32 => {
            row.rank <= LEADER_ROWS || row.rank.abs_diff(own) <= 1
        }
        _ => row.rank <= RANK_ROWS as u32,
    };
    let rows = top.first.iter().chain(&top.near).filter(is_shown);
    let rows: Vec<_> = rows
        .map(
            |&Row {
                 rank,
                 handle,
                 merit,
             }| Rank {
                rank,
                handle,
                score: merit.points(),
                own: own == Some(rank),
            },
        )
        .collect();
    let above = rows
        .windows(2)
        .find(|pair| pair[1].own)
        .map(|pair| pair[0].score);
    let crowded = own > Some(CROWDED_FROM_RANK) && state.mode.has_table();
    let good_up_to = match own {
        Some(_) if crowded => (0, state.position.moves + CROWDED_MOVES),
        Some(_) => (above.unwrap_or(u64::MAX), 0),
        None => (0, 0),
    };
    Ranks {
        game: state.id,
        good_up_to,
        stale: false,
        best: best.unwrap_or(0),
        rows: Shared::from(rows),
    }
}

impl Session {
    pub(super) fn window(&self, theme: Option<Theme>) -> Window {
        let colour = theme.map_or(self.keyboard.has_colour(), |theme| theme == Theme::Color);
        Window::new(self.keyboard.window_size(), colour, self.has_single_keys())
    }

    pub(super) fn draw(&mut self, turn: &mut Turn) {
        if self.display.screen().is_none() {
            return;
        }
        let Ok(view) = self.seat.view() else {
            return;
        };
        let (window, prompt, now) = (
            self.window(view.settings.theme),
            self.prompt(),
            turn.now.instant,
        );
        let Display::Screen(framer) = &mut self.display else {
            return;
        };
        framer.advance(now);

        let (mut state, mut best, mut ranks, mut own_score) = (view.state, 0, None, 0);
        if let Some(Pastime::Replay(replay)) = self.pastime.as_deref() {
            (state, best) = (replay.state(), replay.final_score());
        } else if state.mode != Mode::Race {
            let found = framer.ranks(self.seat.hub(), &view, turn.now);
            best = found.best.max(if state.mode.has_table() {
                state.position.score
            } else {
                0
            });
            ranks = Some(found.rows.clone());
            own_score = Some(state.position.score)
                .filter(|&score| state.mode.has_table() && score <= found.good_up_to.0)
                .unwrap_or(0);
        }
        let scene = match (view.stage, self.pastime.as_deref()) {
            (_, Some(pastime)) => pastime.scene(),
            (Stage::Own, None) if self.paused == Some(state.id) => Scene::Won,
            (Stage::Own, None) => Scene::Playing,
            (Stage::Watching, None) => Scene::Watching(view.shown_player.handle),
            (Stage::Race(race), None) => {
                let left = race.until.map(|until| until.saturating_duration_since(now));
                let next_second = left.map(|left| {
                    now + Duration::new(0, left.subsec_nanos()) + Duration::from_millis(1)
                });
                framer.due = framer
                    .due
                    .or(next_second.filter(|_| left != Some(Duration::ZERO)));
                Scene::Race {
                    race,
                    seconds_left: left.map(|left| left.as_millis().div_ceil(1000) as u32),
                }
            }
        };
        let view = View {
            window,
            keys: view.settings.keys,
            me: view.me,
            online: view.online as u32,
            saving: view.saving,
            scene,
            state,
            best,
            watchers: view.watchers as u32,
            ranks,
            own_score,
            animation: framer.animation.clone(),
            texts: framer.screen.texts(),
            prompt: prompt.into(),
        };
        framer
            .screen
            .draw(view, self.keyboard.erases_in_colour(), turn.out);
    }
}
