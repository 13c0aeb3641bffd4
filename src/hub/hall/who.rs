//! Who is online, and what they are doing.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use super::coordinator::Hall;
use crate::clock::Now;
use crate::model::{Doing, GameState, Handle, Mode, PlayerId, Presence};

/// With more online than this, their order is reused for `ORDER_LASTS`, so that a flood of `/who`
/// cannot keep the hall locked.
const SORTED_EACH_TIME: usize = 200;
const ORDER_LASTS: Duration = Duration::from_secs(2);

/// `None` for someone who is not online.
pub fn presence(hall: &Hall, id: PlayerId) -> Option<Presence> {
    let league = hall.roster.visitor(id).ok()?.league;
    let player = hall.roster.player(id).ok()?;
    let GameState { position, mode, .. } = hall.game_of(id).ok()?;
    let race = hall.races.of(id);
    let doing = if race.is_some_and(|race| race.viewpoint_of(id) == id) {
        Doing::Racing
    } else if race.is_some() || hall.audiences.watched_by(id).is_some() {
        Doing::Watching
    } else if position.over {
        Doing::Finished
    } else {
        Doing::Playing
    };
    Some(Presence {
        id,
        handle: player.handle(),
        bot: league.is_bots(),
        doing,
        variant: position.variant,
        mode,
        score: position.score,
        tile: position.top_value(),
        moves: position.moves,
        watchers: hall.audiences.count_watchers(id),
    })
}

/// Those online, with games in play first, by score. Practice comes after ranked games, since any
/// score can be set up there.
pub fn best_first(hall: &mut Hall, now: Now) -> Arc<[PlayerId]> {
    if let Some((sorted_at, players)) = &hall.who_order
        && now.instant < *sorted_at + ORDER_LASTS
        && hall.roster.count_online() > SORTED_EACH_TIME
    {
        return players.clone();
    }
    let sort_key = |it: Presence| {
        (
            is_in_play(it),
            it.mode != Mode::Practice,
            it.score,
            it.moves,
        )
    };
    let mut players: Vec<PlayerId> = hall.roster.names().online().collect();
    players.sort_by_cached_key(|&id| (Reverse(presence(hall, id).map(sort_key)), id));
    hall.who_order
        .insert((now.instant, players.into()))
        .1
        .clone()
}

/// Up to `most` of the others online whose names begin with `prefix`, sorted by name.
pub fn others_online(hall: &Hall, me: PlayerId, prefix: &str, most: usize) -> Vec<Handle> {
    let others = hall.roster.names().online().filter(|&id| id != me);
    let handles = others.filter_map(|id| Some(hall.roster.player(id).ok()?.handle()));
    let has_prefix = |handle: &Handle| {
        let start = handle.name.as_str().get(..prefix.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    let mut handles: Vec<Handle> = handles.filter(has_prefix).take(most).collect();
    handles.sort_by(|a, b| a.name.as_str().cmp(b.name.as_str()));
    handles
}

pub(super) fn is_in_play(presence: Presence) -> bool {
    matches!(presence.doing, Doing::Playing | Doing::Racing)
}
