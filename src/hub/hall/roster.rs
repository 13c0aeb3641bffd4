//! Who is in memory, and who of them is online.

use std::any::Any;
use std::collections::HashMap;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{NameUse, Names};
use super::player::Player;
use super::visitor::Visitor;
use crate::hub::notifier::Notifier;
use crate::model::{Cause, Credential, Fingerprint, PlayerId, Refusal, Token};
use crate::name::Name;

use crate::store::{self, Snapshot};

const BOT_WITH_PERSONS_KEY: &str = "This SSH key belongs to someone who plays as a person, so /json may only look. \
    Give the bot a key of its own: ssh -i BOTKEY -o IdentitiesOnly=yes HOST /json";

/// A connection's right to act as a player. It lapses when the player leaves or is taken over by
/// another connection.
#[derive(Clone, Debug)]
pub struct Ticket {
    player: PlayerId,
    notifier: Arc<Notifier>,
}

impl Ticket {
    pub fn player(&self) -> PlayerId {
        self.player
    }

    pub fn notifier(&self) -> &Notifier {
        &self.notifier
    }
}

/// What a player is doing. The hall only keeps it for them: `session::activities` says what it can
/// be, and is the only code that looks inside.
pub type StoredActivity = Box<dyn Any + Send>;

#[derive(Debug)]
struct Member {
    player: Player,
    /// The player's connection, while they are online.
    visitor: Option<Visitor>,
    activity: Option<StoredActivity>,
}

impl Member {
    fn name_use(&self) -> NameUse {
        let handle = self.player.handle();
        NameUse {
            name: handle.name,
            online: self.visitor.as_ref().is_some_and(|it| !it.is_read_only),
            registered: !handle.guest && !self.player.is_erased(),
        }
    }
}

/// The players in memory: those online, and those who are away but still
/// needed. It keeps the index of names up to date through every change.
#[derive(Debug)]
pub struct Roster {
    /// Ids are the server's own, so a fast hash is safe for them.
    members: FxHashMap<PlayerId, Box<Member>>,
    /// The members who are not online.
    away: FxHashSet<PlayerId>,
    /// The placeholder players of the read-only connections that show another
    /// player's games.
    readers: FxHashSet<PlayerId>,
    /// The members' codes and keys. The store may not have them yet.
    tokens: HashMap<Token, PlayerId>,
    /// Who must stay in memory though they may have left, and for how many reasons.
    pins: FxHashMap<PlayerId, u32>,
    names: Names,
}

impl Roster {
    pub fn load(store: Snapshot) -> store::Result<Self> {
        Ok(Self {
            members: FxHashMap::default(),
            away: FxHashSet::default(),
            readers: FxHashSet::default(),
            tokens: HashMap::new(),
            pins: FxHashMap::default(),
            names: Names::load(store)?,
        })
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn count_online(&self) -> usize {
        self.names.online().len()
    }

    pub fn count_away(&self) -> usize {
        self.away.len()
    }

    /// Every connection that has a player, read-only ones too.
    pub fn visitors(&self) -> impl Iterator<Item = (PlayerId, &Visitor)> {
        let members = self.members.iter();
        members.filter_map(|(&id, member)| Some((id, member.visitor.as_ref()?)))
    }

    /// The player whom a ticket stands for, unless it has lapsed.
    pub fn check(&self, ticket: &Ticket) -> Result<PlayerId, Refusal> {
        match self.visitor(ticket.player) {
            Ok(visitor) if Arc::ptr_eq(&visitor.notifier, &ticket.notifier) => Ok(ticket.player),
            _ => Cause::NotAllowed.refuse("This connection is no longer signed in."),
        }
    }

    pub fn player(&self, id: PlayerId) -> Result<&Player, Refusal> {
        Ok(&self
            .members
            .get(&id)
            .ok_or_else(Refusal::player_gone)?
            .player)
    }

    /// A player's connection. Refuses if the player is not online.
    pub fn visitor(&self, id: PlayerId) -> Result<&Visitor, Refusal> {
        let member = self.members.get(&id);
        member
            .and_then(|member| member.visitor.as_ref())
            .ok_or_else(Refusal::player_gone)
    }

    /// Refuses a read-only connection, and a bot that has come with a person's key.
    pub fn check_may_change(&self, id: PlayerId) -> Result<&Visitor, Refusal> {
        let visitor = self.visitor(id)?;
        if self.is_bot_with_persons_key(id, visitor) {
            return Cause::NotAllowed.refuse(BOT_WITH_PERSONS_KEY);
        }
        if !visitor.is_read_only {
            return Ok(visitor);
        }
        Cause::NotAllowed.refuse(match visitor.reads {
            Some(_) => "You are signed in on another connection, so this one is read-only.",
            None => "This connection is read-only.",
        })
    }

    /// `ssh -i` offers the agent's keys first, so a bot easily comes with its owner's. It would then play
    /// their games, and move those to the bots' table.
    pub fn is_bot_with_persons_key(&self, id: PlayerId, visitor: &Visitor) -> bool {
        let is_persons = |key| {
            self.subject_of(id)
                .map(Player::profile)
                .is_ok_and(|it| it.is_person && it.credentials.has_key(key))
        };
        visitor.league.is_bots() && visitor.key.is_some_and(is_persons)
    }

    /// The player whose name and games a connection is shown: its own, unless it reads another.
    pub fn subject_of(&self, id: PlayerId) -> Result<&Player, Refusal> {
        self.player(self.visitor(id)?.reads.unwrap_or(id))
    }

    /// The placeholder players of the read-only connections that show this
    /// player's games.
    pub fn readers_of(&self, id: PlayerId) -> Vec<PlayerId> {
        let reads = |reader: &PlayerId| self.visitor(*reader).is_ok_and(|it| it.reads == Some(id));
        self.readers.iter().copied().filter(reads).collect()
    }

    pub fn is_online(&self, id: PlayerId) -> bool {
        self.visitor(id).is_ok()
    }

    /// Someone online who is not `me`.
    pub fn other_online(&self, me: PlayerId, name: Name) -> Result<&Player, Refusal> {
        let id = self.names.online_as(name)?;
        if id == me {
            return Cause::BadArgument.refuse("That is you.");
        }
        self.player(id)
    }

    /// The member who has a credential with this token.
    pub fn with_token(&self, token: Token) -> Option<PlayerId> {
        self.tokens.get(&token).copied()
    }

    /// The member who has this credential. Passwords cannot be looked up.
    pub fn with_credential(&self, credential: &Credential) -> Option<&Player> {
        let player = self.player(self.with_token(credential.token()?)?).ok()?;
        player
            .profile()
            .credentials
            .contains(credential)
            .then_some(player)
    }

    pub fn with_key(&self, key: Fingerprint) -> Option<&Player> {
        self.with_credential(&Credential::Key(key))
    }

    /// The players with this name who are offline but in memory.
    pub fn away_as(&self, name: Name) -> impl Iterator<Item = &Player> {
        let away = self.away.iter().filter_map(|&id| self.player(id).ok());
        away.filter(move |player| player.handle().name.key() == name.key())
    }

    /// Wakes a player's connection, if they are online.
    pub fn notify(&self, id: PlayerId) {
        if let Ok(visitor) = self.visitor(id) {
            visitor.notifier.notify();
        }
    }

    /// Adds a player to memory, offline. If they are in memory already, that
    /// copy stays.
    pub fn add(&mut self, player: Player) {
        let id = player.id();
        if self.members.contains_key(&id) {
            return;
        }
        self.away.insert(id);
        self.members.insert(
            id,
            Box::new(Member {
                player,
                visitor: None,
                activity: None,
            }),
        );
        self.index_credentials(id);
    }

    /// Drops a player from memory, unless they are online or pinned. Says whether it did.
    pub fn remove_if_unneeded(&mut self, id: PlayerId) -> bool {
        if self.pins.contains_key(&id) || !self.away.remove(&id) {
            return false;
        }
        self.unindex_credentials(id);
        self.members.remove(&id);
        true
    }

    /// The only way to change a player.
    pub(in crate::hub) fn change<T>(
        &mut self,
        id: PlayerId,
        change: impl FnOnce(&mut Player) -> T,
    ) -> Result<T, Refusal> {
        self.change_member(id, |member| change(&mut member.player))
    }

    /// Attaches a connection to a player.
    pub fn seat(&mut self, id: PlayerId, visitor: Visitor) -> Result<Ticket, Refusal> {
        let ticket = Ticket {
            player: id,
            notifier: visitor.notifier.clone(),
        };
        if visitor.reads.is_some() {
            self.readers.insert(id);
        }
        self.change_member(id, |member| member.visitor = Some(visitor))?;
        self.away.remove(&id);
        Ok(ticket)
    }

    /// Detaches a player's connection, which invalidates its ticket.
    pub fn unseat(&mut self, id: PlayerId) -> Option<Visitor> {
        let visitor = self
            .change_member(id, |member| member.visitor.take())
            .ok()?;
        self.readers.remove(&id);
        self.away.insert(id);
        visitor
    }

    pub fn activity(&self, id: PlayerId) -> Option<&StoredActivity> {
        self.members.get(&id)?.activity.as_ref()
    }

    /// Returns the activity that the player had.
    pub fn set_activity(
        &mut self,
        id: PlayerId,
        activity: Option<StoredActivity>,
    ) -> Option<StoredActivity> {
        std::mem::replace(&mut self.members.get_mut(&id)?.activity, activity)
    }

    /// Changes what is known of a player's connection, if they have one.
    pub fn change_visitor(&mut self, id: PlayerId, change: impl FnOnce(&mut Visitor)) {
        let member = self.members.get_mut(&id);
        if let Some(visitor) = member.and_then(|member| member.visitor.as_mut()) {
            change(visitor);
        }
    }

    /// Call this before a player's credentials change, and `index_credentials`
    /// after.
    pub fn unindex_credentials(&mut self, id: PlayerId) {
        if let Some(member) = self.members.get(&id) {
            for token in tokens_of(&member.player) {
                self.tokens.remove(&token);
            }
        }
    }

    pub fn index_credentials(&mut self, id: PlayerId) {
        if let Some(member) = self.members.get(&id) {
            let tokens = tokens_of(&member.player);
            self.tokens.extend(tokens.map(|token| (token, id)));
        }
    }

    /// Keeps a player in memory until `unpin`, from now or from when they are added.
    pub fn pin(&mut self, id: PlayerId) {
        *self.pins.entry(id).or_default() += 1;
    }

    pub fn unpin(&mut self, id: PlayerId) {
        match self.pins.get_mut(&id) {
            Some(count @ 2..) => *count -= 1,
            _ => {
                self.pins.remove(&id);
            }
        }
    }

    /// Whether a player is in memory, or is being loaded.
    pub fn holds(&self, id: PlayerId) -> bool {
        self.members.contains_key(&id) || self.pins.contains_key(&id)
    }

    fn change_member<T>(
        &mut self,
        id: PlayerId,
        change: impl FnOnce(&mut Member) -> T,
    ) -> Result<T, Refusal> {
        let member = self.members.get_mut(&id).ok_or_else(Refusal::player_gone)?;
        let old = member.name_use();
        let result = change(member);
        let new = member.name_use();
        if new != old {
            self.names.update(id, old, new);
        }
        Ok(result)
    }
}

fn tokens_of(player: &Player) -> impl Iterator<Item = Token> {
    player
        .profile()
        .credentials
        .iter()
        .filter_map(Credential::token)
}
