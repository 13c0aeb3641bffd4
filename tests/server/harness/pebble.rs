//! Pebble, a certificate authority for tests, with a DNS server that points every name at the hall.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::server::{Server, connect_to, until};
use super::tls::{self, DOMAIN};
use super::tool;
use super::web::Response;

/// The port at which Pebble checks challenges.
const HALL_PORT: u16 = 5001;

pub struct Pebble {
    /// Pebble cannot be given port 0, so each one has a loopback address to itself.
    host: Ipv4Addr,
    folder: TempDir,
    children: Vec<Child>,
}

impl Pebble {
    /// One that is not running yet, and whose certificates will last this long.
    pub fn stopped(lifetime_seconds: u32) -> Option<Self> {
        tool("pebble")?;
        let host = Ipv4Addr::new(127, rand::random_range(1..=254), rand::random(), 1);
        let folder = TempDir::new().unwrap();
        let own = folder.path().join("own.pem");
        fs::write(&own, tls::self_signed(&host.to_string())).unwrap();
        let config = serde_json::json!({ "pebble": {
            "listenAddress": format!("{host}:14000"),
            "managementListenAddress": format!("{host}:15000"),
            "certificate": own,
            "privateKey": own,
            "tlsPort": HALL_PORT,
            "certificateValidityPeriod": lifetime_seconds,
        }});
        fs::write(folder.path().join("config.json"), config.to_string()).unwrap();
        Some(Self {
            host,
            folder,
            children: Vec::new(),
        })
    }

    pub fn start(&mut self) {
        let host = self.host;
        let dns = format!(
            "-dns01={host}:8053 -management={host}:8055 -defaultIPv4={host} -defaultIPv6= -http01= -https01= -tlsalpn01="
        );
        self.spawn("pebble-challtestsrv", &dns, 8055);
        self.spawn(
            "pebble",
            &format!("-config=config.json -dnsserver={host}:8053"),
            14_000,
        );
    }

    fn spawn(&mut self, program: &str, arguments: &str, port: u16) {
        let child = Command::new(program)
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0")])
            .stdout(File::create(self.folder.path().join(program)).unwrap())
            .stderr(Stdio::null())
            .spawn();
        self.children.push(child.unwrap());
        until("it listens", || {
            TcpStream::connect((self.host, port)).is_ok()
        });
    }

    pub fn stop(&mut self) {
        for mut child in self.children.drain(..) {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }

    /// How many orders it has taken since it was last started.
    pub fn count_orders(&self) -> usize {
        let log = fs::read_to_string(self.folder.path().join("pebble")).unwrap();
        log.matches("Added order").count()
    }

    /// The root that it signs with. It makes a new one at each start.
    pub fn root(&self) -> String {
        let own = fs::read_to_string(self.folder.path().join("own.pem")).unwrap();
        let socket = connect_to((self.host, 15_000));
        let stream = tls::handshake(socket, &self.host.to_string(), tls::trusting(&own)).unwrap();
        Response::to(stream, "GET /roots/0 HTTP/1.0\r\n\r\n")
            .text()
            .into()
    }

    /// A stopped server that asks this authority. Unless it `is_reachable`, challenges fail.
    pub fn server(&self, is_reachable: bool) -> Server {
        let (host, port) = (self.host, if is_reachable { HALL_PORT } else { 0 });
        Server::stopped(&format!(
            "web = \"{host}:{port}\"\nacme_directory = \"https://{host}:14000/dir\"\nmetrics = \"127.0.0.1:0\""
        ))
    }

    pub fn launch(&self, server: &mut Server) {
        server.launch(|command| {
            command.args(["--domain", DOMAIN]);
            command.env("SSL_CERT_FILE", self.folder.path().join("own.pem"));
        });
    }
}

impl Drop for Pebble {
    fn drop(&mut self) {
        self.stop();
    }
}
