//! Measures the latency of keys while many players watch one game and others shout.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::crowd::{Crowd, Kind};
use crate::players::SAVE_DELAY;
use crate::server::{Server, until};

const SECONDS: u32 = 20;

pub fn run() {
    println!("\n5000 online: 1000 watch a game of 10 keys a second, 9 shout, and the others play");
    let server = Server::start();
    println!("  memory when empty       {} KiB", server.resident_kib());
    for round in 1..=2 {
        let (mut star, mut shouters) = (server.bot_named("star"), [(); 9].map(|()| server.bot()));
        let mut players = Crowd::connect(server.address, 3990, Kind::Telnet);
        let mut watchers = Crowd::connect(server.address, 1000, Kind::Telnet);
        players.read_for(Duration::from_secs(1));
        (0..1000).for_each(|watcher| watchers.send(watcher, b"/watch star\r"));
        until("all are watching", || {
            star.ok("/whois star")["playing"]["watchers"] == 1000
        });
        let (done, mut shouts) = (AtomicBool::new(false), 0);
        let mut stats = std::thread::scope(|scope| {
            scope.spawn(|| {
                for tick in (0..).take_while(|_| !done.load(Ordering::Relaxed)) {
                    if star.ok(&"wasd"[tick % 4..][..1])["over"] == true {
                        star.ok("/new");
                    }
                    let shout =
                        format!("/shout This is shout number {tick}, of an ordinary length");
                    shouts +=
                        usize::from(shouters[tick % 9].try_ask(&shout).unwrap()["type"] == "ok");
                    watchers.read_for(Duration::from_millis(100));
                }
            });
            players.play(4);
            let stats = players.play(SECONDS);
            done.store(true, Ordering::Relaxed);
            stats
        });
        println!(
            "  round {round}: key to frame   {}, with {shouts} shouts",
            stats.latency_summary()
        );
        let full = server.resident_kib();
        drop((star, shouters, players, watchers));
        until("all have left", || {
            server.admin("status")["players_in_memory"] == 0
        });
        std::thread::sleep(2 * SAVE_DELAY);
        println!(
            "           memory         {full} KiB, and {} KiB after all have left",
            server.resident_kib()
        );
    }
}
