//! Handles a connection arriving, signing in as another player, and leaving.

use std::time::Duration;

use super::contests;
use super::coordinator::Hall;
use super::credentials::set_credentials;
use super::held::HELD_FOR;
use super::race::{Absence, Race};
use super::{activity, naming, racing, saving, store_allowance};
use crate::clock::Now;
use crate::config::Network;
use crate::hub::hall::{Player, Ticket, Visitor};
use crate::model::{Cause, Credential, Credentials, DisconnectReason, League, PlayerId, Refusal};
use crate::name::Name;
use crate::store::Update;

/// A page has reconnected, but its guest had never been stored and is forgotten. This name is recorded
/// as their activity, so that the session tells them that this is a new game.
pub const UNSTORED_VISIT: &str = "unstored visit";

/// The player that a connection signs in as.
#[derive(Clone, Debug)]
pub enum Identity {
    /// A new guest, who can sign in again with this credential.
    NewGuest(Credential),
    /// A player who is in memory. This is valid while `proof` is one of their
    /// credentials.
    Proved { player: PlayerId, proof: Credential },
}

impl Identity {
    fn shows_ownership(&self) -> bool {
        matches!(self, Self::Proved { proof, .. } if proof.shows_ownership())
    }
}

/// Signs a connection in as `identity`, and disconnects that player's previous
/// connection. If their place was held, they are back in it.
pub fn arrive(
    hall: &mut Hall,
    mut visitor: Visitor,
    identity: &Identity,
    now: Now,
) -> Result<Ticket, Refusal> {
    check_identity(hall, identity, now)?;
    visitor.has_shown_ownership = identity.shows_ownership();
    let id = match identity {
        Identity::NewGuest(credential) => {
            let name = if visitor.is_read_only {
                Name::SPECTATOR
            } else {
                hall.roster.names().suggest(&hall.config.denied_words)
            };
            let guest = Player::new_guest(name, credential.clone(), &mut hall.ids, now);
            let id = guest.id();
            hall.roster.add(guest);
            id
        }
        Identity::Proved { player, .. } => *player,
    };
    disconnect(hall, id, DisconnectReason::TakenOver, now);
    hall.mail.open_inbox(id);
    if let Identity::Proved { .. } = identity {
        naming::replace_if_taken(hall, id, now)?;
    }
    if hall.is_closed {
        visitor.notifier.disconnect(DisconnectReason::Shutdown);
    } else {
        saving::warn_newcomer(hall, id);
    }
    set_aside_damaged_games(hall, id)?;
    // Events may have arrived before there was a connection to notify.
    visitor.notifier.notify();
    if let Some(subject) = visitor.reads {
        hall.pin(subject);
    }
    let ticket = hall.roster.seat(id, visitor)?;
    let profile = hall.roster.player(id)?.profile();
    if !profile.handle().guest {
        contests::welcome(hall, id, profile.seen_at, now);
    }
    hall.update_player(id, now, |player| player.note_arrival(now));
    // Connecting again does not end the wait.
    store_allowance::count(&mut hall.roster, &hall.gate, id, 0, now);
    if hall.held.remove(id) {
        hall.unpin(id);
        racing::set_absence(hall, id, None, now);
    }
    hall.wakeups.schedule_refresh();
    Ok(ticket)
}

/// Signs `me`'s connection in as another player. If that is refused, nothing
/// changes.
pub fn switch_identity(
    hall: &mut Hall,
    me: PlayerId,
    identity: &Identity,
    now: Now,
) -> Result<Ticket, Refusal> {
    hall.races.check_not_racing(me)?;
    check_identity(hall, identity, now)?;
    let mut visitor = hall.roster.visitor(me)?.clone();
    if matches!(identity, Identity::Proved { player, .. } if *player == me) {
        visitor.has_shown_ownership |= identity.shows_ownership();
        return hall.roster.seat(me, visitor);
    }
    depart(hall, me, now);
    arrive(hall, visitor, identity, now)
}

/// Signs a read-only connection in as the player whose games it shows, if that
/// player has left.
pub fn promote_reader(hall: &mut Hall, me: PlayerId, now: Now) -> Result<Option<Ticket>, Refusal> {
    let visitor = hall.roster.visitor(me)?;
    let (Some(player), Some(key)) = (visitor.reads, visitor.key) else {
        return Ok(None);
    };
    if hall.roster.is_online(player)
        || visitor.notifier.disconnect_reason().is_some()
        || hall.roster.is_bot_with_persons_key(me, visitor)
    {
        return Ok(None);
    }
    let visitor = Visitor {
        is_read_only: false,
        reads: None,
        ..visitor.clone()
    };
    let proof = Credential::Key(key);
    let ticket = arrive(hall, visitor, &Identity::Proved { player, proof }, now)?;
    depart(hall, me, now);
    Ok(Some(ticket))
}

/// Erases the player and all their data. The caller should then sign their
/// connection in as someone else.
pub fn erase(hall: &mut Hall, me: PlayerId, now: Now) -> Result<(), Refusal> {
    hall.races.check_not_racing(me)?;
    hall.mail.withdraw_broadcasts_of(me);

    hall.update_player(me, now, Player::erase);
    set_credentials(hall, me, Credentials::default(), now);

    Ok(())
}

/// Takes a player offline who has chosen to leave, or must. That ends their activity.
pub fn depart(hall: &mut Hall, id: PlayerId, now: Now) {
    activity::return_to_own_game(hall, id, now);
    go_offline(hall, id, now);
}

/// Takes a player offline whose connection has dropped, and holds their place in what they were
/// doing.
pub fn drop_out(hall: &mut Hall, id: PlayerId, now: Now) {
    let (Ok(visitor), Ok(player)) = (hall.roster.visitor(id), hall.roster.player(id)) else {
        return;
    };
    if visitor.is_read_only {
        return depart(hall, id, now);
    }
    let comes_back_by_itself = visitor.key.is_some() || visitor.browser.is_some();
    let is_invited = || {
        hall.races
            .all()
            .any(|race| race.invitations.has(id, now.instant))
    };
    let has_something_to_lose =
        || player.has_unstored_choices() || (!player.is_stored() && is_invited());
    let has_place =
        activity::has_any(hall, id) || (comes_back_by_itself && has_something_to_lose());
    if !has_place {
        return go_offline(hall, id, now);
    }
    let (address, league) = (visitor.entrance.address, visitor.league);
    if hall.races.of(id).is_some_and(Race::has_ended) {
        // They have seen how it ended, so there is nothing to tell them later.
        hall.update_player(id, now, |player| player.set_activity(None));
    }
    hall.pin(id);
    let limits = &hall.config.limits;
    let network = (!limits.exempts(address)).then(|| Network::of(address));
    let grace = Duration::from_secs(hall.config.race.grace_seconds.into());
    let until = now.instant + HELD_FOR.max(grace);
    if let Some(displaced) = hall.held.add(id, network, until, limits) {
        activity::drop_held_place(hall, displaced, now);
    }
    let absence = Absence {
        player: id,
        since: now.instant,
        address,
        league,
    };
    racing::set_absence(hall, id, Some(absence), now);
    go_offline(hall, id, now);
}

/// The player stays in memory until their changes are saved.
fn go_offline(hall: &mut Hall, id: PlayerId, now: Now) {
    if hall.races.of(id).is_none() {
        hall.send_watchers_back(id, hall.audiences.watchers_of(id), "has left", now);
    }
    // Post the scores while the address is known: a new record is announced
    // only if that address is not muted.
    hall.post_scores(id, now);
    if let Ok(speaker) = hall.messenger().speaker(id) {
        hall.chat.note_departure(speaker, now);
    }
    hall.mail.close_inbox(id);
    if let Some(subject) = hall.roster.unseat(id).and_then(|visitor| visitor.reads) {
        hall.unpin(subject);
    }

    hall.update_player(id, now, |player| player.note_departure(now));
    hall.release(id);
    hall.wakeups.schedule_refresh();
}

/// Ends a player's connection, if they have one. Unless another connection is
/// taking over, this also ends the read-only connections that use their keys.
pub fn disconnect(hall: &mut Hall, id: PlayerId, reason: DisconnectReason, now: Now) {
    if reason != DisconnectReason::TakenOver {
        for reader in hall.roster.readers_of(id) {
            disconnect(hall, reader, reason, now);
        }
    }
    if let Ok(visitor) = hall.roster.visitor(id) {
        visitor.notifier.disconnect(reason);
    }
    if reason == DisconnectReason::TakenOver {
        drop_out(hall, id, now);
    } else if hall.roster.visitor(id).is_ok() {
        depart(hall, id, now);
    } else {
        activity::drop_held_place(hall, id, now);
    }
}

/// Calls off every race, so that none is rated, and tells every connection to end.
pub fn close(hall: &mut Hall, now: Now) {
    hall.is_closed = true;
    racing::call_off_all(hall, now);
    saving::make_all_ready(hall, now);

    for (_, visitor) in hall.roster.visitors() {
        visitor.notifier.disconnect(DisconnectReason::Shutdown);
    }
}

fn check_identity(hall: &Hall, identity: &Identity, now: Now) -> Result<(), Refusal> {
    let Identity::Proved { player, proof } = identity else {
        return Ok(());
    };
    let player = hall.roster.player(*player);
    if !player.is_ok_and(|player| player.profile().credentials.contains(proof)) {
        return Cause::NotFound.refuse("That code or password no longer works.");
    }
    if proof.has_expired(now.unix_ms) {
        return Cause::NotFound.refuse("That link has expired: each lasts ten minutes.");
    }
    Ok(())
}

/// Runs when the player connects, not when they are loaded, so that they see
/// the notice.
fn set_aside_damaged_games(hall: &mut Hall, player: PlayerId) -> Result<(), Refusal> {
    for game in hall.roster.change(player, Player::take_damaged)? {
        hall.unsaved.add(Update::SetAside { player, game });
        let text = format!(
            "Your saved game {} cannot be read, so it was set aside. The rest is as you left it.",
            game.0
        );
        hall.messenger().notify(player, text);
    }
    Ok(())
}

/// Moves a connection to the people's or the bots' league. This is refused
/// during a race, except to the league that the player entered it in.
pub fn set_league(hall: &mut Hall, me: PlayerId, league: League) -> Result<(), Refusal> {
    if hall.roster.visitor(me)?.league != league {
        if hall.races.league_of(me) != Some(league) {
            hall.races.check_not_racing(me)?;
        }
        hall.roster
            .change_visitor(me, |visitor| visitor.league = league);
    }
    Ok(())
}
