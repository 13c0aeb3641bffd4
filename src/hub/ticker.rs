//! The task that runs the hall's deadlines and the housekeeping, independently
//! of any player's task.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::hall::racing::{self, SolverTurn};
use super::server::Hub;
use super::workers::Kind;
use crate::clock::Now;
use crate::metrics::RefusalCounts;
use crate::solver;

const HOUSEKEEPING_EVERY: Duration = Duration::from_secs(60);
const COUNT_PLAYERS_EVERY: Duration = Duration::from_secs(3);

/// Runs until it is dropped.
pub async fn run(hub: &Arc<Hub>) {
    let mut housekeeping_at = Instant::now() + HOUSEKEEPING_EVERY;
    let mut count_at = Instant::now();
    let mut most_players = 0;
    let mut logged = hub.metrics.refusals();
    loop {
        #[cfg(debug_assertions)]
        panic_if_asked(hub);
        let now = Now::read();
        let (solver_turns, next_tick) = hub.hall.tick(now);
        for turn in solver_turns {
            let hub = hub.clone();
            tokio::spawn(async move { play_solver(&hub, turn, None).await });
        }
        if now.instant >= housekeeping_at {
            housekeeping_at = now.instant + HOUSEKEEPING_EVERY;
            hub.gate.prune(now.instant);
            let counts = hub.metrics.refusals();
            log_refusals(&logged, &counts);
            logged = counts;
        }
        if now.instant >= count_at {
            count_at = now.instant + COUNT_PLAYERS_EVERY;
            let players = hub
                .hall
                .look(|hall| hall.roster.count_online() + hall.roster.count_away());
            most_players = most_players.max(players);
            if most_players > 2 * players + 100 {
                most_players = players;
                return_memory(hub);
            }
        }
        let deadline = next_tick.map_or(count_at, |next| next.min(count_at));
        if deadline <= now.instant {
            // There is more to do at once, but keys come first.
            tokio::task::yield_now().await;
        } else {
            let _ = tokio::time::timeout_at(deadline.into(), hub.hall.deadline_moved()).await;
        }
    }
}

/// Does what [`run`] does, for a clock that is moved by hand. Returns when to call it again.
#[cfg(any(test, feature = "internals"))]
pub async fn tick(hub: &Hub, now: Now) -> Option<Instant> {
    for turn in hub.hall.tick(now).0 {
        play_solver(hub, turn, Some(now)).await;
    }
    hub.hall.with(|hall| hall.next_tick())
}

/// Panics on request, once there has been another panic, so that a test can
/// check what survives.
#[cfg(debug_assertions)]
fn panic_if_asked(hub: &Hub) {
    let is_asked = || std::env::var_os("TILEHALL_TEST_PANIC").is_some_and(|it| it == "ticker");
    if hub.metrics.panics.get() > 0 && is_asked() {
        panic!("asked for by a test");
    }
}

/// Finds the solver's move and makes it: at `fixed_time` if the clock is moved by hand.
async fn play_solver(hub: &Hub, turn: SolverTurn, fixed_time: Option<Now>) {
    let search = move |_: &mut _| solver::best_move(&turn.position, turn.effort);
    let found = hub
        .workers
        .run(turn.address.into(), Kind::Search, search)
        .await;
    let now = fixed_time.unwrap_or_else(Now::read);
    hub.hall
        .with(|hall| racing::play_solver(hall, turn.race, found.ok().flatten(), now));
}

/// Returns memory to the system after many players have left. The allocator has
/// a heap for each thread, and trims one only when its thread asks.
fn return_memory(hub: &Arc<Hub>) {
    mimalloc::collect(true);
    let hub = hub.clone();
    tokio::spawn(async move {
        mimalloc::collect(true);
        let trim = |_: &mut _| {
            mimalloc::collect(true);
            Ok(())
        };
        hub.writer.run(trim).await
    });
}

/// Logs the refusals in one line a minute, however many there are.
fn log_refusals(before: &RefusalCounts, after: &RefusalCounts) {
    let mut counts = Vec::new();
    for (&(cause, old), &(_, new)) in before.iter().zip(after) {
        if new > old {
            counts.push(format!("{cause} {}", new - old));
        }
    }
    if !counts.is_empty() {
        tracing::warn!(
            "refused in the last minute: {}. To let more in, raise a setting under [limits], or add an address to limits.exempt",
            counts.join(", ")
        );
    }
}
