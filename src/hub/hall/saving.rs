//! The hall's side of saving: handing changes to the writer thread, and telling players when that
//! fails.

use rustc_hash::FxHashSet;

use super::coordinator::Hall;
use super::mail::Envelope;
use crate::clock::Now;
use crate::model::{Event, PlayerId};
use crate::store::Batch;

/// One transaction's worth of changes, and whose they are.
#[derive(Debug, Default)]
pub struct SaveBatch {
    pub batch: Batch,
    pub players: Vec<PlayerId>,
}

/// Queues every change so far for the writer's next pass.
pub fn make_all_ready(hall: &mut Hall, now: Now) {
    hall.save_and_post(&hall.unsaved.scheduled(), now);
}

/// Moves these players' changes into `save`, with the races that have been
/// rated.
pub fn collect_changes(hall: &mut Hall, players: &[PlayerId], save: &mut SaveBatch, now: Now) {
    for &id in players {
        let is_online = hall.roster.is_online(id);
        let _ = hall
            .roster
            .change(id, |player| player.add_to(&mut save.batch, is_online, now));
        save.players.push(id);
    }
    save.batch.updates.extend(hall.unsaved.take_others());
    save.batch.next_ids = hall.ids.next;
}

/// Lets the writer erase a player if they are not in memory, and returns
/// whether it may. Loading that player then waits until `finish_saving`.
pub fn begin_erasing_absent(hall: &mut Hall, id: PlayerId) -> bool {
    let is_absent = !hall.roster.holds(id);
    if is_absent {
        hall.unsaved.begin_writing_absent(id);
    }
    is_absent
}

/// Records that the changes collected from these players are committed.
pub fn finish_saving(hall: &mut Hall, players: &[PlayerId]) {
    for &id in players {
        hall.unsaved.end_writing(id);
        note_if_saved(hall, id);
    }
}

/// Records whether saving fails, and tells everyone when that changes.
pub fn set_saving_fails(hall: &mut Hall, failing: bool, now: Now) {
    if hall.unsaved.is_failing() != failing {
        hall.unsaved.set_failing(failing);
        hall.messenger().broadcast(saving_notice(failing), now);
    }
}

/// Records which players have a change that the store rejects, and tells each
/// player whose status has changed.
pub fn set_rejected(hall: &mut Hall, players: FxHashSet<PlayerId>) {
    for id in hall.unsaved.set_rejected(players) {
        let notice = rejection_notice(hall.unsaved.is_rejected(id));
        hall.messenger().send(&notice, &[id]);
        note_if_saved(hall, id);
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

/// Once a player is saved, this allows their practice moves, and unloads them if they are offline.
fn note_if_saved(hall: &mut Hall, id: PlayerId) {
    if !hall.unsaved.is_pending(id) && !hall.unsaved.is_rejected(id) {
        let _ = hall.roster.change(id, |player| player.note_saved());
    }
    hall.release(id);
}

fn saving_notice(failing: bool) -> Envelope {
    Envelope::from_server(Event::notice(if failing {
        "The server cannot save. You can keep playing, but a restart would lose your latest moves."
    } else {
        "Saving works again."
    }))
}

fn rejection_notice(is_rejected: bool) -> Envelope {
    Envelope::from_server(Event::notice(if is_rejected {
        "Some of your data cannot be saved. The server keeps trying, but a restart would lose it."
    } else {
        "All your data is saved again."
    }))
}
