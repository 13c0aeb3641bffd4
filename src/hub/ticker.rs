//! The hub's own time: race deadlines, paced wake-ups and housekeeping. No player's task keeps these.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use super::Hub;
use crate::clock::Now;
use crate::solver::{self, Effort};

const HOUSEKEEPING: Duration = Duration::from_secs(60);
const LOOK_FOR_SLACK: Duration = Duration::from_secs(3);

impl Hub {
    /// Runs until it is dropped.
    pub async fn keep_time(self: &Arc<Self>) {
        let bell = self.hall(|hall| hall.ticker_bell());
        let (mut housekeeping_at, mut logged) =
            (Now::read().instant + HOUSEKEEPING, self.metrics.refusals());
        let mut slack_at = Now::read().instant;
        loop {
            let now = Now::read();
            let (solver_turns, next) = self.hall(|hall| (hall.tick(now), hall.next_tick()));
            for (race, position) in solver_turns {
                let hub = self.clone();
                tokio::spawn(async move {
                    let direction = hub
                        .workers
                        .games
                        .run(move || solver::best_move(&position, Effort::Casual))
                        .await;
                    hub.hall(|hall| hall.solver_moves(race, direction.ok().flatten(), Now::read()));
                });
            }
            if now.instant >= housekeeping_at {
                housekeeping_at = now.instant + HOUSEKEEPING;
                self.gate(|gate| gate.prune(now.instant));
                let counts = self.metrics.refusals();
                log_refusals(&std::mem::replace(&mut logged, counts), &counts);
            }
            if now.instant >= slack_at {
                slack_at = now.instant + LOOK_FOR_SLACK;
                self.return_memory();
            }
            let deadline = next.map_or(slack_at, |next| next.min(slack_at));
            let _ = tokio::time::timeout_at(
                deadline.into(),
                poll_fn(|context| bell.poll_rung(context)),
            )
            .await;
        }
    }

    /// After a crowd has left. The allocator has a heap for each thread, and trims it only when that thread asks.
    fn return_memory(self: &Arc<Self>) {
        if !self.hall(|hall| hall.shrink()) {
            return;
        }
        let hub = self.clone();
        mimalloc::collect(true);
        tokio::spawn(async move {
            mimalloc::collect(true);
            let trim = |_: &mut _, _: &_| {
                mimalloc::collect(true);
                Ok(())
            };
            hub.ask(trim).await
        });
    }
}

/// One line a minute, however large the flood.
fn log_refusals(before: &[(&str, u64)], after: &[(&str, u64)]) {
    let grown = before
        .iter()
        .zip(after)
        .filter(|(before, after)| after.1 > before.1);
    let counts: Vec<String> = grown
        .map(|(before, after)| format!("{} {}", after.0, after.1 - before.1))
        .collect();
    if !counts.is_empty() {
        tracing::warn!("refused in the last minute: {}", counts.join(", "));
    }
}
