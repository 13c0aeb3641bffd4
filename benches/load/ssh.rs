//! Players at the SSH door, and bystanders beside a flood of handshakes.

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

use crate::crowd::{Crowd, Kind, Tally, answers_a_key, shows_the_end};
use crate::scenarios::{SECONDS, cpu_during, waits};
use crate::server::Server;

const BYSTANDERS: usize = 100;
const FLOODERS: usize = 64;

/// It talks only to the server that the benchmark has started.
struct TrustsAnyHost;

impl client::Handler for TrustsAnyHost {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }
}

async fn shake_hands(address: SocketAddr) -> Result<Handle<TrustsAnyHost>, russh::Error> {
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
    /// With a key of their own, in an xterm of 80x24.
    async fn connect(address: SocketAddr, number: usize) -> Self {
        let mut rng = SmallRng::seed_from_u64(number as u64);
        let key = Arc::new(Ed25519Keypair::from_seed(&rng.random()).into());
        let mut connection = shake_hands(address).await.unwrap();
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
    async fn play(&mut self, start: Instant, seconds: u32) -> Tally {
        let mut tally = Tally::default();
        for second in 0..seconds {
            // Whatever comes until then is read, so that it cannot pass for the answer.
            let due = start + Duration::from_secs(second.into());
            while timeout_at(due.into(), self.read_answer(&mut tally))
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
            tally.keys += 1;
            let answered =
                tokio::time::timeout(Duration::from_millis(900), self.read_answer(&mut tally))
                    .await;
            tally
                .waits
                .extend(answered.ok().map(|()| pressed_at.elapsed()));
        }
        tally
    }

    async fn read_answer(&mut self, tally: &mut Tally) {
        loop {
            if let ChannelMsg::Data { data } = self.channel.wait().await.unwrap() {
                tally.bytes += data.len() as u64;
                self.is_over |= shows_the_end(&data);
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

/// Their keys are spread evenly over each second.
fn play_all(runtime: &Runtime, players: &mut Vec<Player>, seconds: u32) -> Tally {
    let start = Instant::now();
    let gap = Duration::from_secs(1) / players.len() as u32;
    let tasks = players.drain(..).zip(0..).map(|(mut player, number)| {
        runtime.spawn(async move { (player.play(start + gap * number, seconds).await, player) })
    });
    let mut all = Tally::default();
    for played in runtime.block_on(join_all(tasks)) {
        let (tally, player) = played.unwrap();
        all.keys += tally.keys;
        all.bytes += tally.bytes;
        all.waits.extend(tally.waits);
        players.push(player);
    }
    all
}

/// For the soak: players who press keys until `end`, and all come anew every minute.
pub fn come_and_go(address: SocketAddr, count: usize, end: Instant) {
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

/// The baseline is as many telnet players, on another server.
pub fn players(count: usize) {
    println!("\n{count} SSH players, a key a second each for {SECONDS} s");
    let runtime = runtime();
    let server = Server::start();
    let empty = server.resident_kib();
    let (mut players, cpu) = cpu_during(server.pid(), || {
        connect_all(&runtime, server.address, count)
    });
    println!("  CPU to come in          {:.2?}", cpu / count as u32);
    play_all(&runtime, &mut players, SECONDS);
    let (mut tally, cpu) = cpu_during(server.pid(), || play_all(&runtime, &mut players, SECONDS));
    let each = (server.resident_kib() - empty) as f64 / count as f64;
    println!("  memory a player         {each:.1} KiB some 40 moves in");
    drop((players, server));

    let server = Server::start();
    let mut crowd = Crowd::connect(server.address, count, Kind::USUAL);
    crowd.play(2);
    let (mut telnet, telnet_cpu) = cpu_during(server.pid(), || crowd.play(SECONDS));
    let [cpu, telnet_cpu] = [cpu / tally.keys as u32, telnet_cpu / telnet.keys as u32];
    println!(
        "  CPU a key               {cpu:.1?}; by telnet {telnet_cpu:.1?}; {:.2}x",
        cpu.div_duration_f64(telnet_cpu)
    );
    println!("  key to frame            {}", waits(&mut tally));
    println!("  by telnet               {}", waits(&mut telnet));
}

/// The flood is from an exempt address, so it stands for one from many.
pub fn handshakes() {
    println!(
        "\n{BYSTANDERS} players at each door, beside {FLOODERS} clients that shake hands without end"
    );
    let server = Server::start();
    let address = server.address;
    let runtime = runtime();
    let mut by_ssh = connect_all(&runtime, address, BYSTANDERS);
    let mut by_telnet = Crowd::connect(address, BYSTANDERS, Kind::USUAL);
    by_telnet.play(2);
    println!(
        "  telnet, before          {}",
        waits(&mut by_telnet.play(SECONDS / 2))
    );
    let is_done = AtomicBool::new(false);
    let count = AtomicU64::new(0);
    let flood = || async {
        while !is_done.load(Ordering::Relaxed) {
            count.fetch_add(shake_hands(address).await.is_ok().into(), Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| self::runtime().block_on(join_all((0..FLOODERS).map(|_| flood()))));
        let telnet = scope.spawn(|| by_telnet.play(SECONDS));
        println!(
            "  SSH                     {}",
            waits(&mut play_all(&runtime, &mut by_ssh, SECONDS))
        );
        println!(
            "  telnet                  {}",
            waits(&mut telnet.join().unwrap())
        );
        is_done.store(true, Ordering::Relaxed);
    });
    let count = count.into_inner() / u64::from(SECONDS);
    println!(
        "  handshakes a second     {count}, in {} KiB",
        server.resident_kib()
    );
}
