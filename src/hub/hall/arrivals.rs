//! Connections coming to the hall, becoming another player, and leaving.

use super::coordinator::Hall;
use super::credentials::set_credentials;
use super::{naming, saving, watching};
use crate::clock::Now;
use crate::hub::hall::races::Races;
use crate::hub::hall::{Player, Ticket, Visitor};
use crate::model::{Cause, Credential, Credentials, Farewell, League, PlayerId, Refusal};
use crate::name::Name;
use crate::store::Update;

/// Who a connection is to be.
#[derive(Clone, Debug)]
pub enum Identity {
    /// A new guest, whom this will bring back.
    NewGuest(Credential),
    /// A player who is in memory, for as long as `proof` is one of their ways in.
    Proved { player: PlayerId, proof: Credential },
}

impl Identity {
    fn shows_ownership(&self) -> bool {
        matches!(self, Self::Proved { proof, .. } if proof.shows_ownership())
    }
}

/// Seats a connection as `identity`. Whoever had that player is disconnected.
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
    disconnect(hall, id, Farewell::TakenOver, now);
    hall.mail.open_inbox(id);
    naming::replace_if_taken(hall, id, now)?;
    if hall.is_closed {
        visitor.bell.send_away(Farewell::Shutdown);
    } else {
        saving::warn_newcomer(hall, id);
    }
    set_aside_damaged_games(hall, id)?;
    // Letters may have come before there was a bell to ring.
    visitor.bell.ring();
    if let Some(subject) = visitor.reads {
        hall.pin(subject);
    }
    let ticket = hall.roster.seat(id, visitor)?;
    hall.update_player(id, now, |player| player.come(now));
    hall.wakeups.schedule_refresh();
    Ok(ticket)
}

/// Makes `me`'s connection another player. If that is refused, it stays who it was.
pub fn switch_identity(
    hall: &mut Hall,
    me: PlayerId,
    identity: &Identity,
    now: Now,
) -> Result<Ticket, Refusal> {
    hall.races.check_free(me)?;
    check_identity(hall, identity, now)?;
    let mut visitor = hall.roster.visitor(me)?.clone();
    if matches!(identity, Identity::Proved { player, .. } if *player == me) {
        visitor.has_shown_ownership |= identity.shows_ownership();
        return hall.roster.seat(me, visitor);
    }
    depart(hall, me, now);
    arrive(hall, visitor, identity, now)
}

/// Gives a read-only connection the player that it reads, if they have left.
pub fn promote_reader(hall: &mut Hall, me: PlayerId, now: Now) -> Result<Option<Ticket>, Refusal> {
    let visitor = hall.roster.visitor(me)?;
    let (Some(player), Some(key)) = (visitor.reads, visitor.key) else {
        return Ok(None);
    };
    if hall.roster.is_online(player) || visitor.bell.farewell().is_some() {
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

/// Erases the player and all that is theirs. Their connection should become someone else next.
pub fn erase(hall: &mut Hall, me: PlayerId, now: Now) -> Result<(), Refusal> {
    hall.races.check_free(me)?;
    hall.mail.withdraw_letters_of(me);
    hall.update_player(me, now, Player::erase);
    set_credentials(hall, me, Credentials::default(), now);
    hall.roster
        .change_visitor(me, |visitor| visitor.erased = Some(me));
    Ok(())
}

/// Takes a player offline. They stay in memory until all of theirs is saved.
pub fn depart(hall: &mut Hall, id: PlayerId, now: Now) {
    watching::return_to_own_game(hall, id, now);
    let watchers = hall.audiences.watchers_of(id);
    watching::send_watchers_back(hall, id, watchers, "has left", now);
    // A record is news, and whether that is permitted depends on where they are.
    hall.post_scores(id, now);
    if let Ok(speaker) = hall.messenger().speaker(id) {
        hall.chat.note_departure(speaker, now);
    }
    hall.mail.close_inbox(id);
    if let Some(subject) = hall.roster.unseat(id).and_then(|visitor| visitor.reads) {
        hall.unpin(subject);
    }
    hall.unsaved.take_awaited(id);
    hall.update_player(id, now, |player| player.go(now));
    hall.release(id);
    hall.wakeups.schedule_refresh();
}

/// Ends a player's connection, if they have one. Unless another takes it over, the read-only
/// connections that came with their keys end too.
pub fn disconnect(hall: &mut Hall, id: PlayerId, farewell: Farewell, now: Now) {
    if farewell != Farewell::TakenOver {
        for reader in hall.roster.readers_of(id) {
            disconnect(hall, reader, farewell, now);
        }
    }
    if let Ok(visitor) = hall.roster.visitor(id) {
        visitor.bell.send_away(farewell);
        depart(hall, id, now);
    }
}

/// Calls off every race, so that none is rated, and tells every connection to end.
pub fn close(hall: &mut Hall, now: Now) {
    hall.is_closed = true;
    hall.with_races(now, Races::call_off_all);
    saving::make_all_ready(hall, now);

    for (_, visitor) in hall.roster.visitors() {
        visitor.bell.send_away(Farewell::Shutdown);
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

/// Done when the player comes, and not when they are loaded, so that they are there to be told.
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

/// Moves a connection to the people or to the bots. Nobody changes leagues during a race.
pub fn set_league(hall: &mut Hall, me: PlayerId, league: League) -> Result<(), Refusal> {
    if hall.roster.visitor(me)?.league != league {
        hall.races.check_free(me)?;
        hall.roster
            .change_visitor(me, |visitor| visitor.league = league);
    }
    Ok(())
}
