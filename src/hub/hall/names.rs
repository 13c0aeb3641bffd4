//! Which player has which name.

use std::collections::HashMap;

use crate::model::{Cause, PlayerId, Refusal};
use crate::name::{Name, NameKey};
use crate::store::{self, Snapshot};

/// How many friendly names are tried for a new guest.
const ATTEMPTS: u32 = 50;

/// The names that are taken: those of everyone online, and of every registered player, here or
/// not. A guest who is away holds no name.
///
/// Players choose their names, so these tables use the standard hash, which they cannot steer.
#[derive(Debug)]
pub struct Names {
    online: HashMap<NameKey, PlayerId>,
    registered: HashMap<NameKey, PlayerId>,
}

/// How one player uses a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NameUse {
    pub name: Name,
    pub online: bool,
    pub registered: bool,
}

impl Names {
    pub fn load(store: Snapshot) -> store::Result<Self> {
        let mut registered = HashMap::new();
        store.players().each(|player, handle| {
            if !handle.guest {
                registered.insert(handle.name.key(), player);
            }
        })?;
        Ok(Self {
            online: HashMap::new(),
            registered,
        })
    }

    /// Who has registered the name.
    pub fn owner(&self, name: Name) -> Option<PlayerId> {
        self.registered.get(&name.key()).copied()
    }

    pub fn online_as(&self, name: Name) -> Result<PlayerId, Refusal> {
        let found = self.online.get(&name.key()).copied();
        found.ok_or_else(|| Cause::NotFound.because(format!("{name} is not online.")))
    }

    pub fn online(&self) -> impl ExactSizeIterator<Item = PlayerId> {
        self.online.values().copied()
    }

    /// Refuses a name that is denied, or held by anyone but `except`.
    pub fn check_free(
        &self,
        name: Name,
        except: Option<PlayerId>,
        denied_words: &[String],
    ) -> Result<(), Refusal> {
        if denied_words
            .iter()
            .any(|word| crate::name::contains(name.as_str(), word))
        {
            return Cause::NotAllowed.refuse("That name is not allowed here.");
        }
        let key = name.key();
        let holders = [self.registered.get(&key), self.online.get(&key)];
        let is_held = holders
            .into_iter()
            .flatten()
            .any(|&holder| Some(holder) != except);
        if is_held || key == Name::SOLVER.key() {
            return Cause::NameTaken.refuse(format!("The name {name} is taken."));
        }
        Ok(())
    }

    /// A free name for a guest who has not chosen one.
    pub fn suggest(&self, denied_words: &[String]) -> Name {
        let mut candidates = (0..ATTEMPTS).map(Name::friendly);
        let free = candidates.find(|&name| self.check_free(name, None, denied_words).is_ok());
        // Only `denied_words` that match every name leave none.
        free.unwrap_or_else(|| Name::friendly(u32::MAX))
    }

    /// Updates the index after a player's use of a name has changed.
    pub fn update(&mut self, player: PlayerId, old: NameUse, new: NameUse) {
        if old.online {
            release(&mut self.online, old.name, player);
        }
        if old.registered {
            release(&mut self.registered, old.name, player);
        }
        if new.online {
            self.online.insert(new.name.key(), player);
        }
        if new.registered {
            self.registered.insert(new.name.key(), player);
        }
    }
}

fn release(holders: &mut HashMap<NameKey, PlayerId>, name: Name, player: PlayerId) {
    if holders.get(&name.key()) == Some(&player) {
        holders.remove(&name.key());
    }
}
