//! Who may speak, and how often.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::player::Player;
use crate::config::ChatPolicy;
use crate::limit::{Bucket, Rate};
use crate::model::{Cause, PlayerId, Refusal};

/// For each player. Invitations count too.
const MESSAGES: Rate = Rate {
    refill: Duration::from_secs(1),
    burst: 10,
};
/// For the whole hall, since a new connection has a new allowance.
const SHOUTS: Rate = Rate {
    refill: Duration::from_millis(200),
    burst: 30,
};
/// For the whole hall: wins and records.
const NEWS: Rate = Rate {
    refill: Duration::from_secs(10),
    burst: 5,
};

/// What each player and the hall as a whole may still say.
#[derive(Debug, Default)]
pub struct Chat {
    /// Of those online who have spoken.
    messages: FxHashMap<PlayerId, Bucket>,
    shouts: Bucket,
    news: Bucket,
}

impl Chat {
    /// Counts a shout, tell or say, or refuses it.
    pub fn permit_talk(
        &mut self,
        speaker: &Player,
        policy: ChatPolicy,
        now: Instant,
    ) -> Result<(), Refusal> {
        if policy == ChatPolicy::Off {
            return Cause::NotAllowed.refuse("The operator has turned chat off.");
        }
        if policy == ChatPolicy::Registered && speaker.handle().guest {
            return Cause::NotAllowed.refuse("Chat here is for registered players: see /register.");
        }
        if !speaker.profile().settings.chat {
            return Cause::NotAllowed.refuse("Your chat is off: /set chat on.");
        }
        self.permit_message(speaker.id(), now)
    }

    /// Counts a message or an invitation, or refuses it.
    pub fn permit_message(&mut self, speaker: PlayerId, now: Instant) -> Result<(), Refusal> {
        if !self
            .messages
            .entry(speaker)
            .or_default()
            .try_take(MESSAGES, now)
        {
            return Cause::RateLimited.refuse("Too many messages: ten at once, then one a second.");
        }
        Ok(())
    }

    /// Counts a shout against the whole hall, or refuses it.
    pub fn permit_shout(&mut self, now: Instant) -> Result<(), Refusal> {
        if !self.shouts.try_take(SHOUTS, now) {
            return Cause::RateLimited.refuse("Too many are shouting. Try again in a moment.");
        }
        Ok(())
    }

    /// Counts a piece of news, and says whether there is room for it.
    pub fn permit_news(&mut self, now: Instant) -> bool {
        self.news.try_take(NEWS, now)
    }

    pub fn forget(&mut self, player: PlayerId) {
        self.messages.remove(&player);
    }
}
