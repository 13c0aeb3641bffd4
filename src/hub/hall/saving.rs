//! The hall's side of saving: handing changes to the writer thread, and telling players when that
//! fails.

use rustc_hash::FxHashSet;

use super::coordinator::Hall;
use crate::clock::Now;
use crate::hub::hall::mail::Letter;
use crate::model::{Event, PlayerId};
use crate::store::Batch;

/// One transaction's worth of changes, and whose they are.
#[derive(Debug, Default)]
pub struct Checkout {
    pub batch: Batch,
    pub players: Vec<PlayerId>,
}

/// Has every change so far written at the writer's next look.
pub fn make_all_ready(hall: &mut Hall, now: Now) {
    hall.save_and_post(&hall.unsaved.scheduled(), now);
}

/// Moves these players' changes into `checkout`, with the races that have been rated.
pub fn check_out(hall: &mut Hall, players: &[PlayerId], checkout: &mut Checkout, now: Now) {
    for &id in players {
        let is_online = hall.roster.is_online(id);
        let _ = hall.roster.change(id, |player| {
            player.add_to(&mut checkout.batch, is_online, now)
        });
        checkout.players.push(id);
    }
    checkout.batch.updates.extend(hall.unsaved.take_others());
    checkout.batch.next_ids = hall.ids.next;
}

/// Lets the writer erase a player who is not in memory, and says whether that is so. Whoever
/// loads them before `check_in` waits for it.
pub fn check_out_absent(hall: &mut Hall, id: PlayerId) -> bool {
    let is_absent = !hall.roster.holds(id);
    if is_absent {
        hall.unsaved.begin_writing_absent(id);
    }
    is_absent
}

/// What was checked out of these players is committed.
pub fn check_in(hall: &mut Hall, players: &[PlayerId]) {
    for &id in players {
        hall.unsaved.end_writing(id);
        hall.release(id);
    }
}

/// Tells everyone, if this is a change.
pub fn set_saving_fails(hall: &mut Hall, failing: bool, now: Now) {
    if hall.unsaved.is_failing() != failing {
        hall.unsaved.set_failing(failing);
        hall.messenger().broadcast(saving_notice(failing), now);
    }
}

/// Takes the players of whom the store rejects a change, and tells those to whom that is news.
pub fn set_rejected(hall: &mut Hall, players: FxHashSet<PlayerId>) {
    for id in hall.unsaved.set_rejected(players) {
        let notice = rejection_notice(hall.unsaved.is_rejected(id));
        hall.messenger().send(&notice, &[id]);
        hall.release(id);
    }
}

/// Tells someone who has just come if their games cannot be saved.
pub(super) fn warn_newcomer(hall: &mut Hall, id: PlayerId) {
    if hall.unsaved.is_failing() {
        hall.messenger().deliver(&saving_notice(true), id);
    } else if hall.unsaved.is_rejected(id) {
        hall.messenger().deliver(&rejection_notice(true), id);
    }
}

fn saving_notice(failing: bool) -> Letter {
    Letter::from_server(Event::notice(if failing {
        "Saving fails on the server. You can play on, but a restart would lose your latest moves."
    } else {
        "Saving works again."
    }))
}

fn rejection_notice(is_rejected: bool) -> Letter {
    Letter::from_server(Event::notice(if is_rejected {
        "Something of yours cannot be saved. The server keeps trying, but a restart would lose it."
    } else {
        "All of yours is saved again."
    }))
}
