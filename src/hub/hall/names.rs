//! Who bears which name, and registering one.

use super::{Hall, Ticket};
use crate::hub::leaderboard::Posting;
use crate::model::{Cause, Event, PlayerId, Refusal};
use crate::name::Name;
use crate::secret::WayIn;

impl Hall {
    pub fn owner(&self, name: Name) -> Option<PlayerId> {
        self.registered.get(&name.key()).copied()
    }

    pub fn online_as(&self, name: Name) -> Result<PlayerId, Refusal> {
        self.online
            .get(&name.key())
            .copied()
            .ok_or_else(|| Cause::NotFound.because(format!("{name} is not online.")))
    }

    /// Whether `taker` may have the name.
    pub fn check_name(&self, name: Name, taker: Option<PlayerId>) -> Result<(), Refusal> {
        if self
            .config
            .denied_words
            .iter()
            .any(|word| name.contains(word))
        {
            return Cause::NotAllowed.refuse("That name is not allowed here (denied_words).");
        }
        let bearers = [
            self.registered.get(&name.key()),
            self.online.get(&name.key()),
        ];
        if name.key() == Name::SOLVER.key()
            || bearers
                .into_iter()
                .flatten()
                .any(|&bearer| Some(bearer) != taker)
        {
            return Cause::NameTaken.refuse(format!("The name {name} is taken."));
        }
        Ok(())
    }

    pub(super) fn free_guest_name(&self) -> Name {
        let allowed = (0..50)
            .map(Name::friendly)
            .find(|&name| self.check_name(name, None).is_ok());
        // Only `denied_words` that match every name come this far.
        allowed.unwrap_or_else(|| Name::friendly(u32::MAX))
    }

    /// Whether this guest may take the name, by `/name` or `/register`.
    pub fn check_guest_name(&self, ticket: &Ticket, name: Name) -> Result<(), Refusal> {
        let handle = self.seated(ticket)?.handle();
        if !handle.guest {
            return Cause::NotAllowed.refuse(format!(
                "You are registered as {handle}, and that name stays."
            ));
        }
        self.check_name(name, Some(ticket.player))
    }

    pub fn name_guest(&mut self, ticket: &Ticket, name: Name) -> Result<(), Refusal> {
        self.check_guest_name(ticket, name)?;
        self.set_name(ticket.player, name);
        Ok(())
    }

    pub fn register(
        &mut self,
        ticket: &Ticket,
        name: Name,
        credential: WayIn,
    ) -> Result<(), Refusal> {
        self.check_guest_name(ticket, name)?;
        self.set_credential(ticket, credential)?;
        self.set_name(ticket.player, name);
        Ok(())
    }

    pub fn set_credential(&mut self, ticket: &Ticket, credential: WayIn) -> Result<(), Refusal> {
        self.seated_mut(ticket)?.seat.awaits_save = true;
        self.amend_profile(ticket.player, |profile| {
            profile.ways_in = vec![credential];
            profile.membership = crate::store::Membership::Registered {
                at: profile.seen_at,
            }
        });
        Ok(())
    }

    /// Unchecked: the caller knows that the name is free.
    pub(super) fn set_name(&mut self, id: PlayerId, name: Name) {
        let Some(player) = self
            .players
            .get_mut(&id)
            .filter(|player| !player.backlog.erased)
        else {
            return;
        };
        let old = std::mem::replace(&mut player.profile.name, name).key();
        player.backlog.profile_changed = true;
        let handle = player.handle();
        for (index, listed) in [
            (&mut self.online, player.is_online()),
            (&mut self.registered, !handle.guest),
        ] {
            if index.get(&old) == Some(&id) {
                index.remove(&old);
            }
            if listed {
                index.insert(name.key(), id);
            }
        }
        self.postings.extend(
            player
                .backlog
                .worth_saving
                .then_some(Posting::Renamed(id, handle)),
        );
        self.races
            .values_mut()
            .for_each(|race| race.rename(id, handle));
        self.save_now(id);
        self.show_change(id);
    }

    /// The operator's rename of one bearer. Guests who are away may share a name; nobody else may.
    pub(in crate::hub) fn rename(&mut self, id: PlayerId, new: Name) -> Result<(), Refusal> {
        if self
            .players
            .get(&id)
            .is_some_and(|player| player.is_online() || !player.handle().guest)
        {
            self.check_name(new, Some(id))?;
        }
        self.set_name(id, new);
        self.notify(
            id,
            Event::notice(format!("The operator has renamed you to {new}.")),
        );
        Ok(())
    }
}
