//! The real programs around a server: HAProxy, Prometheus's promtool and systemd.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::process::{Child, Command, Stdio};

use crate::harness::{
    Bot, Server, assert_has, connect_from, connect_to, output_of, program, tool, until,
};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn address_of(server: &Server, bot: &Bot) -> String {
    let who = server.admin("who");
    who["players"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == bot.hello["name"])
        .unwrap()["address"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn haproxy_passes_on_its_clients_address_in_both_versions() {
    let Some(haproxy) = tool("haproxy") else {
        return;
    };
    let server = Server::with("trusted_proxies = [\"127.0.0.1\"]\n[limits]\nexempt = []");
    for version in ["send-proxy", "send-proxy-v2"] {
        // HAProxy takes the listening socket as its standard input, so nobody else can get the port.
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let front = socket.local_addr().unwrap();
        let settings = format!(
            "global\n maxconn 50\nlisten tilehall\n mode tcp\n bind fd@0\n timeout connect 60s\n timeout client 60s\n timeout server 60s\n server one {} {version}\n",
            server.address
        );
        std::fs::write(server.path("haproxy.cfg"), settings).unwrap();
        let mut command = Command::new(&haproxy);
        let _proxy = Running(
            command
                .arg("-db")
                .arg("-f")
                .arg(server.path("haproxy.cfg"))
                .stdin(std::os::fd::OwnedFd::from(socket))
                .spawn()
                .unwrap(),
        );
        let mut bot = Bot::over(connect_from([127, 0, 0, 7], front));
        assert_eq!(address_of(&server, &bot), "127.0.0.7");
        server.admin("ban 127.0.0.7");
        bot.event("bye");
        let mut refusal = String::new();
        let _ = connect_from([127, 0, 0, 7], front).read_to_string(&mut refusal);
        assert_has(refusal, "banned");
        Bot::over(connect_from([127, 0, 0, 8], front)).score_some();
        server.admin("unban 127.0.0.7");
    }
}

#[test]
fn a_header_counts_only_from_a_trusted_proxy_and_there_it_is_required() {
    let server = Server::with("trusted_proxies = [\"127.0.0.1\"]");
    let header = b"PROXY TCP4 127.0.0.99 127.0.0.1 1 2\r\n";
    let mut stranger = connect_from([127, 0, 0, 5], server.address);
    stranger.write_all(header).unwrap();
    assert_eq!(address_of(&server, &Bot::over(stranger)), "127.0.0.5");
    let mut proxy = server.connect();
    header
        .iter()
        .for_each(|&byte| proxy.write_all(&[byte]).unwrap());
    assert_eq!(address_of(&server, &Bot::over(proxy)), "127.0.0.99");
    assert_has(server.script("/top and no header at all\n"), "PROXY header");
}

fn get(address: &str, request: &str) -> String {
    let (mut stream, mut response) = (connect_to(address), String::new());
    stream
        .write_all(format!("{request} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())
        .unwrap();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn metrics_count_what_happens_and_pass_promtool() {
    assert!(!Server::start().log().contains("metrics"));
    let server = Server::with("metrics = \"127.0.0.1:0\"\n[limits]\nconnections = 1");
    let address = server
        .logged_after("metrics on http://")
        .replace("/metrics", "");
    let mut bot = server.bot();
    let moves = bot.play_to_the_end()["moves"].take();
    server.script("");
    assert!(
        get(&address, "GET /healthz").starts_with("HTTP/1.1 200")
            && get(&address, "GET /").starts_with("HTTP/1.1 404")
    );
    assert!(get(&address, "NOT HTTP AT ALL").starts_with("HTTP/1.1 400"));
    until("the refusal is over", || {
        get(&address, "GET /metrics").contains("\ntilehall_connections 1\n")
    });
    let response = get(&address, "GET /metrics");
    let metrics = response.split_once("\r\n\r\n").unwrap().1;
    let moves = format!("moves_total {moves}\n");
    let series = [
        "refusals_total{cause=\"connections\"} 1\n",
        &moves,
        "games_total 1\n",
        "key_to_frame_seconds_count",
        "store_queue 0\n",
        "store_errors_total 0\n",
    ];
    series
        .iter()
        .for_each(|line| assert_has(metrics, &format!("\ntilehall_{line}")));

    let Some(promtool) = tool("promtool") else {
        return;
    };
    let mut check = Command::new(promtool)
        .args(["check", "metrics"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    check
        .stdin
        .take()
        .unwrap()
        .write_all(metrics.as_bytes())
        .unwrap();
    assert!(check.wait().unwrap().success());
}

#[test]
fn the_systemd_unit_verifies() {
    let Some(analyze) = tool("systemd-analyze") else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let unit = include_str!("../../config/tilehall.service")
        .replace("/usr/local/bin/tilehall", env!("CARGO_BIN_EXE_tilehall"));
    std::fs::write(folder.path().join("tilehall.service"), unit).unwrap();
    let output = output_of(
        Command::new(analyze)
            .arg("verify")
            .arg(folder.path().join("tilehall.service")),
    );
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && !complaints.contains("tilehall.service"),
        "{complaints}"
    );
}

#[test]
fn systemd_is_told_of_a_start_only_once_the_server_listens() {
    assert_has(
        include_str!("../../config/tilehall.service"),
        "\nType=notify\n",
    );
    let mut server = Server::stopped("");
    let path = server.path("notify").display().to_string();
    let addresses = [
        (SocketAddr::from_pathname(&path), path.clone()),
        (SocketAddr::from_abstract_name(&path), format!("@{path}")),
    ];
    for (address, variable) in addresses {
        let manager = UnixDatagram::bind_addr(&address.unwrap()).unwrap();
        manager.set_nonblocking(true).unwrap();
        server.launch(|command| {
            command.env("NOTIFY_SOCKET", &variable);
        });
        let mut message = [0; 7];
        until("it says so", || manager.recv(&mut message).is_ok());
        assert_eq!(&message, b"READY=1");

        let mut second = program();
        second.args(["--no-data", "--listen", &server.address.to_string()]);
        let output = output_of(second.env("NOTIFY_SOCKET", &variable));
        assert_eq!(output.status.code(), Some(1));
        assert!(manager.recv(&mut message).is_err());
        server.stop(rustix::process::Signal::TERM);
    }
}
