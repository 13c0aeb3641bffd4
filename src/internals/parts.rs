//! Single parts of the server, set up to be timed.
#![expect(
    clippy::unwrap_used,
    reason = "a benchmark that cannot be set up should stop"
)]

use std::path::Path;

use crate::clock::Now;
use crate::config::Config;
use crate::door_kind::DoorKind;
use crate::game::{Direction, Variant};
use crate::hub::hall::{moves, switching};
use crate::hub::{Entrance, Hub, Seat, SignIn, Viewer};
use crate::model::{Handle, League, Period, PlayerId, Table, TableKind};
use crate::name::Name;

/// Opens the store in `folder`. Each call of the result finds a player's rank and neighbours, and returns the rank.
pub fn rank_finder(folder: &Path) -> impl Fn(u64) -> u32 {
    let now = Now::read();
    let (hub, _writer) = Hub::open(Config::default(), Some(folder), now).unwrap();
    let table = Table {
        kind: TableKind::Scores(Variant::default(), Period::All),
        league: League::People,
    };
    move |player| {
        let viewer = Viewer {
            player: PlayerId(player),
            handle: Handle {
                name: Name::SOLVER,
                guest: true,
            },
            live: None,
        };
        let top = hub.top(table, now.day(), 10, Some(viewer));
        top.you.unwrap().rank
    }
}

/// Plays a 10x10 game to `moves`, with its store in `folder`. Each call of the result makes one more move and
/// waits until that is saved.
pub fn game_saver(folder: &Path, moves: u32) -> impl FnMut() {
    let now = Now::read();
    let (hub, _writer) = Hub::open(Config::default(), Some(folder), now).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .unwrap();
    let address = [127, 0, 0, 1].into();
    let seat = Seat::take(
        hub.clone(),
        Entrance::new(DoorKind::Telnet, address),
        SignIn::Anonymous,
        now,
    )
    .unwrap();
    let largest = Variant::default().sized(10).unwrap();
    seat.act(|hall, me| switching::to_variant(hall, me, largest, now))
        .unwrap();
    let mut directions = Direction::ALL.into_iter().cycle();
    let mut play_and_save = move |moves: usize| {
        let mut made = 0;
        while made < moves {
            let direction = directions.next().unwrap();
            let played = seat
                .act(|hall, me| moves::in_own_game(hall, me, direction, now))
                .unwrap();
            made += usize::from(played.before.is_some());
        }
        runtime.block_on(hub.save_all()).unwrap();
    };
    play_and_save(moves as usize);
    move || play_and_save(1)
}
