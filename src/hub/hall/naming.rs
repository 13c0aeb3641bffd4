//! Checks and changes players' names.

use super::coordinator::Hall;
use crate::clock::Now;
use crate::model::{Cause, PlayerId, Refusal};
use crate::name::Name;

/// Refuses unless this guest may take the name, by `/name` or `/register`.
pub fn check_guest_name(hall: &Hall, me: PlayerId, name: Name) -> Result<(), Refusal> {
    let handle = hall.roster.player(me)?.handle();
    if !handle.guest {
        return Cause::NotAllowed.refuse(format!(
            "You are registered as {handle}, and that name stays."
        ));
    }
    check_name(hall, name, Some(me))?;
    if name.is_reserved() && name.key() != handle.name.key() {
        return Cause::NotAllowed.refuse(format!(
            "The name {name} is reserved, since it could pass for the server's."
        ));
    }
    Ok(())
}

/// Refuses a name that is denied, or held by anyone but `except`. A guest who is away holds their
/// name only while they have a place in a race, since others join them by it.
pub fn check_name(hall: &Hall, name: Name, except: Option<PlayerId>) -> Result<(), Refusal> {
    if hall.absent_racer(name).is_some_and(|id| Some(id) != except) {
        return Cause::NameTaken.refuse(format!("The name {name} is taken."));
    }
    hall.roster
        .names()
        .check_free(name, except, &hall.config.denied_words)
}

/// The operator's rename of one player in memory. Guests who are away may share a name; nobody
/// else may.
pub fn rename(hall: &mut Hall, id: PlayerId, name: Name, now: Now) -> Result<(), Refusal> {
    if hall.roster.is_online(id) || !hall.roster.player(id)?.handle().guest {
        check_name(hall, name, Some(id))?;
    }
    hall.update_player(id, now, |player| player.rename(name));

    Ok(())
}

/// Renames a returning guest whose name was taken while they were away.
pub(super) fn replace_if_taken(hall: &mut Hall, id: PlayerId, now: Now) -> Result<(), Refusal> {
    let player = hall.roster.player(id)?;
    let old = player.handle();
    if old.guest && check_name(hall, old.name, Some(id)).is_err() {
        let new = hall.roster.names().suggest(&hall.config.denied_words);
        hall.update_player(id, now, |player| player.rename(new));
        hall.messenger().notify(
            id,
            format!(
                "The name {} is taken now, so you are ~{new}. /name changes it.",
                old.name
            ),
        );
    }
    Ok(())
}
