//! The release binary under load on loopback, with its store on and default settings, beside a bare mio server.
//!
//!     cargo bench --bench load                    players, bots and hall: about five minutes
//!     cargo bench --bench load -- players 10000   one of them, at one size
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
mod scenarios;
#[path = "../../tests/server/harness/server.rs"]
#[expect(dead_code, reason = "shared with the tests")]
mod server;
mod soak;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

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
        .filter(|argument| argument != "--bench")
        .collect();
    let number = arguments.get(1).map(|number| number.parse().unwrap());
    match arguments.first().map(String::as_str) {
        Some("baseline") => baseline::serve(number.unwrap()),
        Some("players") => number
            .map_or(vec![100, 1000, 10_000], |count| vec![count])
            .into_iter()
            .for_each(scenarios::players),
        Some("bots") => scenarios::bots(),
        Some("hall") => scenarios::hall(),
        Some("soak") => soak::run(number.unwrap_or(20)),
        Some(other) => panic!("no scenario {other}: there are players, bots, hall and soak"),
        None => {
            [100, 1000, 10_000].into_iter().for_each(scenarios::players);
            scenarios::bots();
            scenarios::hall();
        }
    }
}
