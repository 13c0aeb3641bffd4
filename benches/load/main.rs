//! The release binary under load on loopback, with its store on and default settings, beside a bare
//! mio server.
//!
//!     cargo bench --bench load                    players, large, bots, hall, ssh, handshakes and web
//!     cargo bench --bench load -- players 10000   one of them, at one size
//!     cargo bench --bench load -- against PATH    this build and another, by turns
//!     cargo bench --bench load -- manners 200000  a bystander beside an ill-mannered address
//!     cargo bench --bench load -- soak 20         minutes of mixed traffic

#![expect(
    clippy::unwrap_used,
    reason = "a benchmark that goes wrong should stop"
)]

mod baseline;
#[path = "../../tests/server/harness/bot.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod bot;
mod crowd;
mod manners;
mod scenarios;
#[path = "../../tests/server/harness/server.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod server;
mod soak;
mod ssh;
#[path = "../../tests/server/harness/store.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod store;
#[path = "../../tests/server/harness/web.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod web;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crowd::Kind;

fn main() {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    setrlimit(
        Resource::Nofile,
        Rlimit {
            current: maximum,
            maximum,
        },
    )
    .unwrap();
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|it| it != "--bench")
        .collect();
    let number = || {
        arguments
            .get(1)
            .map(|number| number.parse::<usize>().unwrap())
    };
    let scenarios = match arguments.first() {
        Some(name) => vec![name.as_str()],
        None => vec![
            "players",
            "large",
            "bots",
            "hall",
            "ssh",
            "handshakes",
            "web",
        ],
    };
    for scenario in scenarios {
        match scenario {
            "baseline" => baseline::serve(number().unwrap()),
            "players" => {
                for count in number().map_or(vec![100, 1000, 10_000], |count| vec![count]) {
                    scenarios::players(count, Kind::USUAL, None);
                }
            }
            "large" => scenarios::players(number().unwrap_or(5000), Kind::LARGE, None),
            "web" => scenarios::players(number().unwrap_or(2000), Kind::Browsers, None),
            "against" => scenarios::against(arguments[1].as_ref()),
            "bots" => scenarios::bots(),
            "ssh" => ssh::players(number().unwrap_or(1000)),
            "handshakes" => ssh::handshakes(),
            "hall" => scenarios::hall(),
            "manners" => number()
                .map_or(vec![200_000, 2_000_000], |it| vec![it])
                .into_iter()
                .for_each(manners::run),
            "soak" => soak::run(number().unwrap_or(20)),
            other => panic!("no scenario {other}: see the top of benches/load/main.rs"),
        }
    }
}
