//! Reads, changes and replaces a player's current activity.

use std::any::Any;

use super::activity::Activity;
use super::own_game::OwnGame;
use super::racing::Racing;
use super::watching::Watching;
use crate::clock::Now;
use crate::hub::Seat;
use crate::hub::hall::{Hall, watching};
use crate::model::{PlayerId, Refusal};
use crate::ui::Scene;

/// What the hall keeps for a player. With none, they are at their own game.
type Stored = Box<dyn Activity>;

/// Starts an activity, unless that would give up a race. Between the rounds of
/// a hosted race, the player keeps their place in it.
pub fn begin(seat: &Seat, activity: impl Activity, now: Now) -> Result<(), Refusal> {
    seat.visit(|hall, me| {
        hall.races.check_free(me)?;
        if hall.races.of(me).is_none_or(|race| race.series().is_none()) {
            watching::return_to_own_game(hall, me, now);
        }
        set(hall, me, activity, now);
        Ok(())
    })
}

/// As [`begin`], for a caller that has already moved the player in the hall.
pub fn set(hall: &mut Hall, player: PlayerId, activity: impl Activity, now: Now) {
    hall.update_player(player, now, |it| it.set_activity(Some(activity.noun())));
    store(hall, player, activity);
}

fn store(hall: &mut Hall, player: PlayerId, activity: impl Activity) {
    let stored: Stored = Box::new(activity);
    hall.roster.set_activity(player, Some(Box::new(stored)));
}

/// Drops the player's activity. They return to their race or to watching, if
/// the hall still has them there, and otherwise to their own game.
pub fn end(hall: &mut Hall, me: PlayerId, now: Now) {
    if hall.races.of(me).is_some() {
        set(hall, me, Racing, now);
    } else if hall.audiences.watched_by(me).is_some() {
        set(hall, me, Watching, now);
    } else {
        watching::return_to_own_game(hall, me, now);
    }
}

/// If the player's activity has ended without their doing, this returns its noun, once. They are at
/// their own game then.
pub fn take_ended(seat: &Seat, now: Now) -> Result<Option<Box<str>>, Refusal> {
    seat.visit(|hall, me| {
        let noun = &hall.roster.player(me)?.profile().activity;
        if noun.is_none() || current(hall, me).is_some() {
            return Ok(None);
        }
        let noun = noun.clone();
        end(hall, me, now);
        Ok(noun)
    })
}

/// The stored activity, unless it has ended.
fn current(hall: &Hall, me: PlayerId) -> Option<&dyn Activity> {
    let stored: &Stored = hall.roster.activity(me)?.downcast_ref()?;
    (!stored.has_ended(hall, me)).then_some(&**stored)
}

pub fn scene(seat: &Seat, now: Now) -> Result<Scene, Refusal> {
    read(seat, |activity, hall, me| activity.scene(hall, me, now))
}

pub fn read<T>(
    seat: &Seat,
    read: impl FnOnce(&dyn Activity, &Hall, PlayerId) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    seat.look(|hall, me| match current(hall, me) {
        Some(activity) => read(activity, hall, me),
        None => read(&OwnGame::default(), hall, me),
    })
}

/// Changes the activity. It is taken out of the hall while `change` runs, so
/// that it can change the hall too. It is put back afterwards, so an activity cannot replace itself:
/// it ends through [`Activity::has_ended`].
pub fn change<T>(
    seat: &Seat,
    change: impl FnOnce(&mut dyn Activity, &mut Hall, PlayerId) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    seat.visit(|hall, me| {
        let stored = hall
            .roster
            .set_activity(me, None)
            .and_then(|it| it.downcast::<Stored>().ok());
        if let Some(mut activity) = stored.filter(|activity| !activity.has_ended(hall, me)) {
            let result = change(&mut **activity, hall, me);
            hall.roster.set_activity(me, Some(activity));
            return result;
        }
        let mut own_game = OwnGame::default();
        let result = change(&mut own_game, hall, me);
        if own_game != OwnGame::default() {
            store(hall, me, own_game);
        }
        result
    })
}

/// [`read`] for a command that belongs to one kind of activity. Returns `None`
/// in any other.
pub fn read_as<A: Activity, T>(
    seat: &Seat,
    read_it: impl FnOnce(&A) -> T,
) -> Result<Option<T>, Refusal> {
    read(seat, |activity, _, _| {
        Ok((activity as &dyn Any).downcast_ref().map(read_it))
    })
}

/// The same for [`change`].
pub fn change_as<A: Activity, T>(
    seat: &Seat,
    change_it: impl FnOnce(&mut A) -> T,
) -> Result<Option<T>, Refusal> {
    change(seat, |activity, _, _| {
        Ok((activity as &mut dyn Any).downcast_mut().map(change_it))
    })
}
