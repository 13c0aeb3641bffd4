//! What someone is shown on arrival, beside their board.

use std::sync::Arc;

use super::context::Context;
use super::turn::Turn;
use crate::clock::DAY_MS;
use crate::model::{Dated, Event, Text};

const RECENT_SHOUTS: usize = 5;

/// Shows the latest shouts, so that a newcomer sees whether people are talking, and then the
/// operator's message of the day.
pub fn greet(context: &mut Context, turn: &mut Turn) {
    let now = turn.now;
    let is_recent_shout = |entry: &Dated| {
        matches!(*entry.event, Event::Chat { .. }) && now.unix_ms.saturating_sub(entry.at) < DAY_MS
    };
    if context.output.shows_scene() {
        let shouts = context.seat.look(|hall, me| {
            let reader = hall.roster.player(me)?;
            Ok(hall
                .mail
                .recent(reader, &hall.chat, RECENT_SHOUTS, is_recent_shout))
        });
        for shout in shouts.unwrap_or_default() {
            context.output.dated_event(shout, turn);
        }
    }
    if let Ok(motd) = Text::new(&context.seat.hub().config().motd) {
        context.output.event(Arc::new(Event::Welcome(motd)), turn);
    }
}
