//! The real clients, each in a pty.

use crate::harness::{Server, Terminal, assert_has, tool};

/// The terminal, if the client is installed. `ENDED` is printed once it has exited with the tty as it was.
fn start(server: &Server, client: &str, raw: bool) -> Option<Terminal> {
    let (name, arguments) = client.split_once(' ').unwrap();
    let command = format!(
        "{} {}",
        tool(name)?.display(),
        arguments.replace("PORT", &server.address.port().to_string())
    );
    let command = if raw {
        format!("stty raw -echo; {command}; stty \"$was\"")
    } else {
        command
    };
    let shell =
        format!("was=$(stty -g); {command}; [ \"$was\" = \"$(stty -g)\" ] && echo ENDED; read _");
    Some(Terminal::run(&shell, server.folder.path()))
}

const TELNETS: [&str; 3] = [
    "inetutils-telnet 127.0.0.1 PORT",
    "busybox telnet 127.0.0.1 PORT",
    "plink -telnet -P PORT 127.0.0.1",
];
const NCS: [&str; 5] = [
    "nc.openbsd 127.0.0.1 PORT",
    "nc.traditional 127.0.0.1 PORT",
    "busybox nc 127.0.0.1 PORT",
    "ncat 127.0.0.1 PORT",
    "socat - TCP:127.0.0.1:PORT",
];

#[test]
fn telnet_clients_play_with_single_keys() {
    let server = Server::start();
    for client in TELNETS {
        let Some(mut player) = start(&server, client, false) else {
            continue;
        };
        player.wait_for("? help");
        player.press("/new 1\r").wait_for("seed 1");
        player.press("a").wait_for_number("MOVES", 1);
        player.press("\x1b[B").wait_for_number("MOVES", 2);
        // busybox never reports a resize.
        if !client.starts_with("busybox") {
            player.resize(40, 14).wait_for("  MOVES 2");
        }
        assert_has(player.press("/quit\r").wait_for("ENDED"), "Goodbye");
    }
}

#[test]
fn nc_plays_by_lines() {
    let server = Server::start();
    for client in NCS {
        let Some(mut player) = start(&server, client, false) else {
            continue;
        };
        assert!(
            player
                .wait_for("+ Enter moves")
                .starts_with(" tilehall   2048"),
            "{client}: {}",
            player.text()
        );
        player.press("/new 1\r").wait_for("seed 1");
        player.press("as\x1b[C\r").wait_for_number("MOVES", 3);
        player.press("/quit\r").wait_for("Goodbye");
        // ncat sees the end only when it next writes.
        if !client.starts_with("ncat") {
            player.wait_for("ENDED");
        }
    }
}

#[test]
fn nc_in_a_raw_terminal_plays_with_single_keys() {
    let server = Server::start();
    for client in NCS {
        let Some(mut player) = start(&server, client, true) else {
            continue;
        };
        player.wait_for("SCORE");
        player.press("/").wait_for("Enter runs");
        player.press("new 1\r").wait_for("seed 1");
        player.press("a").wait_for_number("MOVES", 1);
        player.press("\x03").wait_for("Goodbye");
    }
}

#[test]
fn a_pipe_prints_clean_text_and_returns() {
    let server = Server::start();
    std::thread::scope(|scope| {
        for client in NCS
            .into_iter()
            .filter(|client| tool(client.split(' ').next().unwrap()).is_some())
        {
            let shell = format!(
                "echo /top | {}",
                client.replace("PORT", &server.address.port().to_string())
            );
            scope.spawn(move || {
                let output = std::process::Command::new("timeout")
                    .args(["60", "sh", "-c", &shell])
                    .output()
                    .unwrap();
                assert!(output.status.success(), "{shell}");
                assert_eq!(
                    String::from_utf8_lossy(&output.stdout),
                    "Top of 2048, all time\nNo scores yet. Be the first!\n"
                );
            });
        }
    });
}
