//! Reads, changes and replaces a player's current activity.

use std::any::Any;

use super::activity::Activity;
use super::own_game::OwnGame;
use super::racing::Racing;
use super::watching::Watching;
use crate::clock::Now;
use crate::game::Variant;
use crate::hub::Seat;
use crate::hub::hall::{Hall, StoredActivity, activity, lobbies};
use crate::model::{PlayerId, Refusal};
use crate::ui::Scene;

/// What the hall keeps for a player. With none, they are in their race, watching, or at their own
/// game: the hall itself has the state of those.
type Stored = Box<dyn Activity>;

/// Starts an activity, unless that would give up a race. Between the rounds of
/// a hosted race, the player keeps their place in it.
pub fn begin(seat: &Seat, new: impl Activity, now: Now) -> Result<(), Refusal> {
    seat.visit(|hall, me| {
        hall.races.check_not_racing(me)?;
        let name = new.scene(hall, me, now)?.kind;
        if hall.races.of(me).is_none_or(|race| race.has_ended()) {
            activity::return_to_own_game(hall, me, now);
        }
        hall.set_activity(me, Some(name), Some(to_stored(new)), now);
        Ok(())
    })
}

/// Ends the player's activity. If they began it between the rounds of a hosted race, they are back
/// in that race, and this returns true.
pub fn end(seat: &Seat, now: Now) -> Result<bool, Refusal> {
    seat.visit(|hall, me| {
        let returns_to_race = hall.roster.activity(me).is_some() && hall.races.of(me).is_some();
        if returns_to_race {
            hall.set_activity(me, Some(lobbies::RACE), None, now);
        } else {
            activity::return_to_own_game(hall, me, now);
        }
        Ok(returns_to_race)
    })
}

/// If the player's activity has ended without their doing, this returns its name, once. They are at
/// their own game then.
pub fn take_ended(seat: &Seat, now: Now) -> Result<Option<Box<str>>, Refusal> {
    let name = seat.look(|hall, me| {
        let name = hall.roster.player(me)?.profile().activity.as_ref();
        Ok(name.filter(|_| !activity::has_any(hall, me)).cloned())
    })?;
    if name.is_some() {
        end(seat, now)?;
    }
    Ok(name)
}

fn to_stored(activity: impl Activity) -> StoredActivity {
    Box::new(Box::new(activity) as Stored)
}

pub fn scene(seat: &Seat, now: Now) -> Result<Scene, Refusal> {
    read(seat, |activity, hall, me| activity.scene(hall, me, now))
}

/// The game and size on the board.
pub fn variant(seat: &Seat, now: Now) -> Result<Variant, Refusal> {
    Ok(scene(seat, now)?.state.position.variant)
}

pub fn read<T>(
    seat: &Seat,
    read: impl FnOnce(&dyn Activity, &Hall, PlayerId) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    seat.look(|hall, me| {
        match hall
            .roster
            .activity(me)
            .and_then(|it| it.downcast_ref::<Stored>())
        {
            Some(activity) => read(&**activity, hall, me),
            None if hall.races.of(me).is_some() => read(&Racing, hall, me),
            None if hall.audiences.watched_by(me).is_some() => read(&Watching, hall, me),
            None => read(&OwnGame::default(), hall, me),
        }
    })
}

/// Changes the activity. It is taken out of the hall while `change` runs, so that it can change the
/// hall too. It is put back afterwards, so an activity cannot replace itself.
pub fn change<T>(
    seat: &Seat,
    change: impl FnOnce(&mut dyn Activity, &mut Hall, PlayerId) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    seat.visit(|hall, me| {
        let stored = hall.roster.set_activity(me, None);
        match stored.and_then(|it| it.downcast::<Stored>().ok()) {
            Some(mut activity) => {
                let result = change(&mut **activity, hall, me);
                hall.roster.set_activity(me, Some(activity));
                result
            }
            None if hall.races.of(me).is_some() => change(&mut Racing, hall, me),
            None if hall.audiences.watched_by(me).is_some() => change(&mut Watching, hall, me),
            None => {
                let mut own_game = OwnGame::default();
                let result = change(&mut own_game, hall, me);
                if own_game != OwnGame::default() {
                    hall.roster.set_activity(me, Some(to_stored(own_game)));
                }
                result
            }
        }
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
