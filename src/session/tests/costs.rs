//! What a player costs, held by figures that need no clock.

use super::*;

/// 120 moves of the game from seed 1, a key at a time. Going round in a circle moves the most tiles.
fn pinned_game(size: (usize, usize), mut each_key: impl FnMut(&mut Rig, usize, &[u8])) {
    let mut rig = Rig::new(NO_LIMIT);
    let mut ada = Person::new(&mut rig, "ada", size);
    ada.press(&mut rig, "/new 1\rasdw");
    for key in b"asdw".repeat(30).chunks(1) {
        each_key(&mut rig, ada.client, key);
    }
}

#[test]
fn a_move_of_the_pinned_game_stays_under_450_bytes_and_2000_in_a_large_window() {
    for (size, most) in [((80, 24), 450), ((160, 48), 2000)] {
        let mut bytes = 0;
        pinned_game(size, |rig, client, key| {
            rig.send(client, key);
            bytes += rig.receive(client, <[u8]>::len);
        });
        println!("{size:?}: {} bytes a move", bytes / 120);
        assert!(
            (200..most).contains(&(bytes / 120)),
            "{} bytes a move",
            bytes / 120
        );
    }
}

#[test]
fn a_move_wakes_its_watchers_and_nobody_else() {
    let mut rig = Rig::new("");
    let [ada, watcher, bystander] = ["ada", "bob", "cyd"].map(|name| Bot::new(&mut rig, name));
    watcher.ask(&mut rig, "/watch ada");
    let before = rig.notifications.clone();
    ada.ask(&mut rig, "wasd");
    assert_eq!(
        [watcher, bystander].map(|bot| rig.notifications[bot.0] - before[bot.0]),
        [1, 0]
    );
}

#[test]
fn a_storm_of_resizes_makes_two_frames() {
    let mut rig = Rig::new("");
    let ada = Person::new(&mut rig, "ada", (80, 24));
    rig.advance(ms(1000));
    for columns in 1..=200 {
        rig.send(ada.client, &[0xff, 0xfa, 31, 0, columns, 0, 24, 0xff, 0xf0]);
    }
    rig.advance(ms(1000));
    assert_eq!(
        rig.receive(ada.client, |bytes| String::from_utf8_lossy(bytes)
            .matches("\x1b[H")
            .count()),
        2
    );
}
