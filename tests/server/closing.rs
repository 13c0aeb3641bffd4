//! Clients that close their side while the server works for them.

use std::io::Write;
use std::net::Shutdown;

use serde_json::Value;
use tungstenite::Message;

use crate::harness::{Bot, Server, assert_has, until};

/// Wrong guesses at a code delay the next one by three seconds, on a machine of any speed.
fn server_with_a_slow_command() -> (Server, Bot, String) {
    let server = Server::with("[limits]\nexempt = []");
    let mut owner = server.bot_named("ada");
    for _ in 0..5 {
        owner.refused("/resume aaaa-aaaa-aaaa-aaaa", "not_found");
    }
    let takeover = format!("/resume {}", owner.code());
    (server, owner, takeover)
}

/// Fails if the slow command has run to its end, and so has taken the owner's seat.
fn assert_is_dropped(server: &Server, mut owner: Bot) {
    until("one is gone", || server.admin("status")["connections"] == 1);
    owner.score_some();
}

#[test]
fn a_job_is_dropped_when_a_telnet_client_closes_cleanly() {
    let (server, owner, takeover) = server_with_a_slow_command();
    let mut leaver = server.bot();
    writeln!(leaver.stream.get_mut(), "{takeover}\n/whoami").unwrap();
    drop(leaver);
    assert_is_dropped(&server, owner);
}

#[test]
fn a_job_is_dropped_when_a_plain_script_closes_cleanly() {
    let (server, owner, takeover) = server_with_a_slow_command();
    let mut leaver = server.connect();
    writeln!(leaver, "{takeover}").unwrap();
    until("it has arrived", || server.admin("status")["online"] == 2);
    drop(leaver);
    assert_is_dropped(&server, owner);
}

#[test]
fn a_job_is_dropped_when_a_websocket_sends_its_closing_frame() {
    let (server, owner, takeover) = server_with_a_slow_command();
    let mut leaver = server.tab();
    leaver.socket.send(Message::text(takeover)).unwrap();
    leaver.socket.send(Message::text("/whoami")).unwrap();
    leaver.socket.close(None).unwrap();
    assert_eq!(leaver.closing_code(), 1000);
    drop(leaver);
    assert_is_dropped(&server, owner);
}

#[test]
fn a_job_is_dropped_when_a_websocket_ends_without_a_closing_frame() {
    let (server, owner, takeover) = server_with_a_slow_command();
    let mut leaver = server.tab();
    leaver.socket.send(Message::text(takeover)).unwrap();
    leaver.socket.get_ref().shutdown(Shutdown::Write).unwrap();
    leaver.closing_code();
    assert_is_dropped(&server, owner);
}

#[test]
fn a_script_that_has_closed_only_its_own_side_gets_every_answer_in_order() {
    let (server, _owner, takeover) = server_with_a_slow_command();
    let output = server.script(format!("{takeover}\n{}/rules", "/whoami\n".repeat(20)));
    assert!(output.matches("You are ~ada").count() >= 20, "{output}");
    assert_has(output.rsplit("You are").next().unwrap(), "The rules of");
}

#[test]
fn a_bot_that_has_closed_only_its_own_side_gets_its_replies_and_nothing_else() {
    let (server, _owner, takeover) = server_with_a_slow_command();
    let output = server.script(format!("/json\n{takeover}\n/board\n"));
    let kind = |line| serde_json::from_str::<Value>(line).unwrap()["type"].take();
    let kinds: Vec<Value> = output.lines().map(kind).collect();
    assert_eq!(kinds, ["hello", "hello", "state"]);
}
