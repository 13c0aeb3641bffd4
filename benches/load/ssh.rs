//! Measures what an SSH player costs, and the latency of keys during a flood of SSH handshakes.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use futures::future::join_all;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use russh::client::{self, Handle, Msg};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{Channel, ChannelMsg};
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout_at;

use crate::compare::{Schedule, Side, alternate, cpu_time};
use crate::crowd::{Crowd, KeyStats, Kind, answers_a_key, shows_game_over};
use crate::server::Server;

const SECONDS: u32 = 20;
const BYSTANDERS: usize = 100;
const FLOODERS: usize = 64;

/// Accepts any host key, since it connects only to the server that the benchmark has started.
struct TrustsAnyHost;

impl client::Handler for TrustsAnyHost {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }
}

async fn handshake(address: SocketAddr) -> Result<Handle<TrustsAnyHost>, russh::Error> {
    let config = client::Config {
        nodelay: true,
        ..client::Config::default()
    };
    client::connect(config.into(), address, TrustsAnyHost).await
}

struct Player {
    _connection: Handle<TrustsAnyHost>,
    channel: Channel<Msg>,
    rng: SmallRng,
    last_key: usize,
    is_over: bool,
}

impl Player {
    /// Logs in with this player's own SSH key, and opens an xterm of 80x24.
    async fn connect(address: SocketAddr, number: usize) -> Self {
        let mut rng = SmallRng::seed_from_u64(number as u64);
        let key = Arc::new(Ed25519Keypair::from_seed(&rng.random()).into());
        let mut connection = handshake(address).await.unwrap();
        let login =
            connection.authenticate_publickey("player", PrivateKeyWithHashAlg::new(key, None));
        assert!(login.await.unwrap().success());
        let mut channel = connection.channel_open_session().await.unwrap();
        channel
            .request_pty(false, "xterm-256color", 80, 24, 0, 0, &[])
            .await
            .unwrap();
        channel.request_shell(false).await.unwrap();
        channel.wait().await.unwrap();
        Self {
            _connection: connection,
            channel,
            rng,
            last_key: 0,
            is_over: false,
        }
    }

    /// Presses a key a second from `start` on, as a telnet player of the crowd does.
    async fn play(&mut self, start: Instant, seconds: u32) -> KeyStats {
        let mut stats = KeyStats::default();
        for second in 0..seconds {
            // Read all that arrives before the key is due, so that none of it is taken for the answer.
            let due = start + Duration::from_secs(second.into());
            while timeout_at(due.into(), self.read_answer(&mut stats))
                .await
                .is_ok()
            {}
            self.last_key = (self.last_key + self.rng.random_range(1..4)) % 4;
            let key = if std::mem::take(&mut self.is_over) {
                b"n"
            } else {
                &b"wasd"[self.last_key..][..1]
            };
            let pressed_at = Instant::now();
            self.channel.data(key).await.unwrap();
            stats.keys += 1;
            let answered =
                tokio::time::timeout(Duration::from_millis(900), self.read_answer(&mut stats))
                    .await;
            stats
                .latencies
                .extend(answered.ok().map(|()| pressed_at.elapsed()));
        }
        stats
    }

    async fn read_answer(&mut self, stats: &mut KeyStats) {
        loop {
            if let ChannelMsg::Data { data } = self.channel.wait().await.unwrap() {
                stats.bytes += data.len() as u64;
                self.is_over |= shows_game_over(&data);
                if answers_a_key(&data) {
                    return;
                }
            }
        }
    }
}

fn runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}

fn connect_all(runtime: &Runtime, address: SocketAddr, count: usize) -> Vec<Player> {
    (0..count)
        .map(|number| runtime.block_on(Player::connect(address, number)))
        .collect()
}

/// Has each player press a key a second. The keys are spread evenly over the second.
fn play_all(runtime: &Runtime, players: &mut Vec<Player>, seconds: u32) -> KeyStats {
    let start = Instant::now();
    let gap = Duration::from_secs(1) / players.len() as u32;
    let tasks = players.drain(..).zip(0..).map(|(mut player, number)| {
        runtime.spawn(async move { (player.play(start + gap * number, seconds).await, player) })
    });
    let mut all = KeyStats::default();
    for played in runtime.block_on(join_all(tasks)) {
        let (stats, player) = played.unwrap();
        all.add(stats);
        players.push(player);
    }
    all
}

/// Runs players for the soak test. They press keys until `end`, and reconnect every minute.
pub fn play_and_reconnect(address: SocketAddr, count: usize, end: Instant) {
    let runtime = runtime();
    while Instant::now() < end {
        let left = end.saturating_duration_since(Instant::now()).as_secs();
        play_all(
            &runtime,
            &mut connect_all(&runtime, address, count),
            left.clamp(1, 60) as u32,
        );
    }
}

/// Compares SSH players with as many telnet players on a second server.
pub fn compare_with_telnet(count: usize, schedule: Schedule) {
    println!("\n{count} SSH players, at a key a second");
    let runtime = runtime();
    let server = Server::start();
    let (empty_kib, cpu_at_start) = (server.resident_kib(), cpu_time(server.pid()));
    let mut players = connect_all(&runtime, server.address, count);
    let cpu_per_login = (cpu_time(server.pid()) - cpu_at_start) / count as u32;
    println!("  CPU a login             {cpu_per_login:.2?}");
    play_all(&runtime, &mut players, schedule.turn);

    let telnet_server = Server::start();
    let mut crowd = Crowd::connect(telnet_server.address, count, Kind::Telnet);
    crowd.play(schedule.turn);
    alternate(
        [
            Side {
                name: "SSH",
                server: server.pid(),
                play: &mut |seconds| play_all(&runtime, &mut players, seconds),
            },
            Side {
                name: "telnet",
                server: telnet_server.pid(),
                play: &mut |seconds| crowd.play(seconds),
            },
        ],
        schedule,
    );
    let kib = (server.resident_kib() - empty_kib) as f64 / count as f64;
    println!("  memory an SSH player    {kib:.1} KiB");
}

/// The flood comes from an address that is exempt from the limits, so it acts like a flood from
/// many addresses.
pub fn handshakes() {
    println!(
        "\n{BYSTANDERS} SSH and {BYSTANDERS} telnet players, while {FLOODERS} clients repeat handshakes"
    );
    let server = Server::start();
    let address = server.address;
    let runtime = runtime();
    let mut by_ssh = connect_all(&runtime, address, BYSTANDERS);
    let mut by_telnet = Crowd::connect(address, BYSTANDERS, Kind::Telnet);
    by_telnet.play(2);
    println!(
        "  telnet, before          {}",
        by_telnet.play(SECONDS / 2).latency_summary()
    );
    let is_done = AtomicBool::new(false);
    let count = AtomicU64::new(0);
    let flood = || async {
        while !is_done.load(Ordering::Relaxed) {
            count.fetch_add(handshake(address).await.is_ok().into(), Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| self::runtime().block_on(join_all((0..FLOODERS).map(|_| flood()))));
        let telnet = scope.spawn(|| by_telnet.play(SECONDS));
        println!(
            "  SSH                     {}",
            play_all(&runtime, &mut by_ssh, SECONDS).latency_summary()
        );
        println!(
            "  telnet                  {}",
            telnet.join().unwrap().latency_summary()
        );
        is_done.store(true, Ordering::Relaxed);
    });
    let count = count.into_inner() / u64::from(SECONDS);
    println!(
        "  handshakes a second     {count}, in {} KiB",
        server.resident_kib()
    );
}
