//! Applies the chat policy, mutes, gags and rate limits to everything that a
//! player can put on another player's screen.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::allowances::{Allowances, Spent};
use super::speaker::{LastOrigins, Origin, Speaker};
use crate::clock::Now;
use crate::config::{ChatPolicy, Network};
use crate::hub::gate::Gate;
use crate::limit::{Bucket, Rate};
use crate::model::{Cause, Lobby, PlayerId, Refusal};
use crate::secret::DailyKey;
use crate::store::{Gag, Membership, Profile, Sanction, SanctionKind};

/// The message limit for each player, and for the guests of each address
/// together.
const MESSAGES: Rate = Rate {
    refill: Duration::from_secs(1),
    burst: 10,
};
/// Separate from `MESSAGES`, so that notices about a player do not use up their
/// chat limit.
const MENTIONS: Rate = Rate {
    refill: Duration::from_secs(1),
    burst: 10,
};
/// The shout limit for the whole server, since a flood can come from many
/// addresses.
const SHOUTS: Rate = Rate {
    refill: Duration::from_millis(200),
    burst: 30,
};
/// The limit on feed items for the whole server.
const NEWS: Rate = Rate {
    refill: Duration::from_secs(10),
    burst: 5,
};
/// The limit on announcements of each kind of lobby, for the whole server.
const LOBBIES: Rate = Rate {
    refill: Duration::from_secs(60),
    burst: 1,
};

/// The ways in which a player can put text on other screens. A name can carry a
/// message, so everything that shows a name counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChatKind {
    Shout,
    /// A tell, a say or an invitation.
    Message,
    /// A notice to a lobby, a race or watchers, of what the player has done.
    Mention,
    /// Their win or record, in the feed.
    News,
    /// A feed item that says they have opened a lobby.
    Lobby(Lobby),
}

/// Proof that a speaker has passed the chat checks. An event from a player
/// cannot be sent without one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChatPermit {
    speaker: Speaker,
    /// The hash of the speaker's network, as gags store it.
    network: Option<u64>,
    /// In milliseconds since 1970.
    given_at: i64,
}

impl ChatPermit {
    pub fn given_at(self) -> i64 {
        self.given_at
    }

    pub fn speaker_has_played(self) -> bool {
        self.speaker.has_played
    }

    pub fn speaker(self) -> PlayerId {
        self.speaker.id
    }
}

/// Decides who may speak ([`permit`](Self::permit)) and who hears it ([`reaches`](Self::reaches)).
pub struct Chat {
    gate: Arc<Gate>,
    key: DailyKey,
    last_origins: LastOrigins,
    messages: Allowances,
    mentions: Allowances,
    shouts: Bucket,
    news: Bucket,
    lobbies: HashMap<Lobby, Bucket>,
}

impl Chat {
    pub fn new(gate: Arc<Gate>, key: DailyKey) -> Self {
        Self {
            gate,
            key,
            last_origins: LastOrigins::default(),
            messages: Allowances::new(MESSAGES),
            mentions: Allowances::new(MENTIONS),
            shouts: Bucket::default(),
            news: Bucket::default(),
            lobbies: HashMap::new(),
        }
    }

    /// Counts the message against its limits, or refuses it. Only a limit gives `RateLimited`.
    pub fn permit(
        &mut self,
        speaker: Speaker,
        kind: ChatKind,
        policy: ChatPolicy,
        now: Now,
    ) -> Result<ChatPermit, Refusal> {
        self.check_not_muted(speaker, now)?;
        // Feed items ignore the policy: they only repeat the leaderboard, and a
        // player cannot produce them at will.
        if kind != ChatKind::News {
            check_policy(speaker, policy)?;
        }
        self.count(speaker, kind, now)?;
        self.last_origins.note(speaker);
        Ok(ChatPermit {
            speaker,
            network: self.hash_of(speaker.origin),
            given_at: now.unix_ms,
        })
    }

    /// Whether a reader has chat on, and has not blocked the speaker. A block on another player at the
    /// same address counts too, if the speaker is a guest or a newer account.
    pub fn reaches(&self, permit: ChatPermit, reader: &Profile) -> bool {
        let covers = |gag: &Gag| self.covers(gag, permit.speaker, permit.network);
        reader.settings.chat && !reader.gags.iter().any(covers)
    }

    /// Those of a reader's gags that silence this speaker.
    pub fn gags_on(&self, speaker: Speaker, reader: &Profile) -> Vec<Gag> {
        let network = self.hash_of(speaker.origin);
        reader
            .gags
            .iter()
            .copied()
            .filter(|gag| self.covers(gag, speaker, network))
            .collect()
    }

    pub fn check_not_muted(&self, speaker: Speaker, now: Now) -> Result<(), Refusal> {
        let sanctions = self.gate.sanctions();
        sanctions.check(SanctionKind::Mute, speaker.id, now)?;
        let is_from_its_origin = |mute: &Sanction| {
            let last = mute.player.and_then(|muted| self.last_origins.of(muted));
            speaker.origin.is_some_and(|origin| {
                mute.network.map(Origin::Network) == Some(origin) || last == Some(origin)
            })
        };
        let is_inherited =
            |mute: &Sanction| speaker.is_new_since(mute.given_at) && is_from_its_origin(mute);
        match sanctions.longest(SanctionKind::Mute, now, is_inherited) {
            Some(term) => Cause::NotAllowed.refuse(format!(
                "The operator has muted guests and new accounts from your address {term}."
            )),
            None => Ok(()),
        }
    }

    /// Makes a gag on a player, who may be away.
    pub fn new_gag(&mut self, gagged: Speaker, now: Now) -> Gag {
        self.last_origins.note(gagged);
        Gag {
            player: gagged.id,
            network: self.hash_of(self.last_origins.of(gagged.id)),
            since: now.unix_ms,
        }
    }

    /// Records the address of a muted or gagged player who leaves, since they
    /// may return from it as a new guest.
    pub fn note_departure(&mut self, speaker: Speaker, now: Now) {
        let mute = self
            .gate
            .sanctions()
            .check(SanctionKind::Mute, speaker.id, now);
        if mute.is_err() || self.last_origins.of(speaker.id).is_some() {
            self.last_origins.note(speaker);
        }
    }

    /// The network that a player last spoke from, unless it is exempt or forgotten.
    pub fn last_network(&self, player: PlayerId) -> Option<Network> {
        self.last_origins.of(player)?.network()
    }

    fn covers(&self, gag: &Gag, speaker: Speaker, network: Option<u64>) -> bool {
        let same_network_when_blocked = network.is_some() && network == gag.network;
        let same_network_now =
            speaker.origin.is_some() && speaker.origin == self.last_origins.of(gag.player);
        gag.player == speaker.id
            || ((same_network_when_blocked || same_network_now) && speaker.is_new_since(gag.since))
    }

    fn hash_of(&self, origin: Option<Origin>) -> Option<u64> {
        Some(self.key.hash(&origin?.network()?.to_string()))
    }

    fn count(&mut self, speaker: Speaker, kind: ChatKind, now: Now) -> Result<(), Refusal> {
        match kind {
            ChatKind::Message => {
                let taken = self.messages.take(speaker, now);
                taken.map_err(|spent| too_many("messages", spent))
            }
            ChatKind::Mention => {
                let taken = self.mentions.take(speaker, now);
                taken.map_err(|spent| too_many("notices", spent))
            }
            ChatKind::Shout => {
                self.count(speaker, ChatKind::Message, now)?;
                if !self.shouts.try_take(SHOUTS, now.instant) {
                    return Cause::RateLimited
                        .refuse("Too many players are shouting. Try again in a moment.");
                }
                Ok(())
            }
            ChatKind::News if self.news.try_take(NEWS, now.instant) => Ok(()),
            ChatKind::News => Cause::RateLimited.refuse("There is too much news."),
            ChatKind::Lobby(lobby) => {
                let bucket = self.lobbies.entry(lobby).or_default();
                if !bucket.try_take(LOBBIES, now.instant) {
                    return Cause::RateLimited.refuse("A lobby was announced a moment ago.");
                }
                Ok(())
            }
        }
    }
}

fn check_policy(speaker: Speaker, policy: ChatPolicy) -> Result<(), Refusal> {
    match policy {
        ChatPolicy::Off => Cause::NotAllowed.refuse("The operator has turned chat off."),
        ChatPolicy::Registered if speaker.membership == Membership::Guest => Cause::NotAllowed
            .refuse("Chat here is for registered players. /register makes an account."),
        ChatPolicy::Registered | ChatPolicy::Everyone => Ok(()),
    }
}

fn too_many(things: &str, spent: Spent) -> Refusal {
    let whose = match spent {
        Spent::Own => "",
        Spent::Shared => " from your address",
    };
    Cause::RateLimited.because(format!(
        "Too many {things}{whose}: ten at once, then one a second."
    ))
}
