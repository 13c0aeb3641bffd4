//! The real telnet and ssh, whose link is cut in the middle of each activity.

use serde_json::Value;

use crate::harness::{Bot, Relay, Server, Terminal, assert_has, tool, until};
use crate::ssh_clients::{OPENSSH, OWN_HOME};

/// The race has no countdown, and neither it nor a held place runs out during a test.
const SETTINGS: &str = "[limits]\ninputs_per_second = 0\n\
    [race]\ncountdown_seconds = 0\nseconds = 600\ngoal = 2048\ngrace_seconds = 300";

/// A person called ada, who plays through a relay, and a bot called bob, who looks on.
struct Scene {
    server: Server,
    relay: Relay,
    /// The shell command that connects.
    client: String,
    /// What ada types in order to come back, unless her key does that.
    resume: Option<String>,
    ada: Terminal,
    bob: Bot,
}

impl Scene {
    fn start(client: impl FnOnce(&Server, u16) -> String) -> Self {
        let server = Server::with(SETTINGS);
        let relay = Relay::to(server.address);
        let client = format!("{OWN_HOME} {}", client(&server, relay.port));
        let mut ada = Terminal::run(&client, server.folder.path());
        ada.wait_for("? help");
        ada.press("/name ada\r").wait_for("~ada");
        let mut scene = Self {
            bob: server.bot_named("bob"),
            resume: None,
            server,
            relay,
            client,
            ada,
        };
        scene.make_a_move();
        scene
    }

    /// Each arrow is tried, so that at least one moves.
    fn make_a_move(&mut self) {
        let before = self.ada.number("MOVES");
        self.ada.press("\x1b[A\x1b[D\x1b[B\x1b[C");
        self.ada
            .wait_until("a move", |ada| ada.number("MOVES") > before);
        // Once this command has its answer, all four arrows have had theirs.
        self.ada.press("/whoami\r").wait_for("You are");
    }

    /// What bob is told of ada's own game.
    fn own_game(&mut self) -> [Value; 2] {
        let mut playing = self.bob.ok("/whois ada")["playing"].take();
        ["moves", "score"].map(|key| playing[key].take())
    }

    fn is_away(&mut self) -> bool {
        let reply = self.bob.ok("/standings");
        let mut standings = reply["standings"].as_array().unwrap().iter();
        let ada = standings.find(|it| it["name"] == "ada").unwrap();
        assert_eq!(ada["left"], false);
        ada["away"] == true
    }

    fn cut(&mut self) {
        self.relay.cut();
        self.ada.wait_for_the_end();
        until("ada is offline", || self.bob.ok("/who")["online"] == 1);
    }

    /// `label` is what the screen shows of the activity.
    fn come_back(&mut self, label: &str) {
        self.ada = Terminal::run(&self.client, self.server.folder.path());
        if let Some(resume) = &self.resume {
            self.ada.wait_for("? help");
            self.ada.press(format!("{resume}\r"));
        }
        self.ada.wait_for(label);
    }

    /// Moves, loses the link, comes back to the same board, and moves again.
    fn play_across_a_cut(&mut self, label: &str, while_away: impl FnOnce(&mut Self)) {
        self.ada.wait_for(label);
        self.make_a_move();
        let figures = |ada: &Terminal| ["MOVES", "SCORE"].map(|it| ada.number(it));
        let before = figures(&self.ada);
        self.cut();
        while_away(self);
        self.come_back(label);
        self.ada
            .wait_until("the same board", |ada| figures(ada) == before);
        self.make_a_move();
    }

    fn give_up_the_race(&mut self) {
        self.ada.press("/leave\r").wait_for("Give up the race?");
        // A yes that comes before the question could have been read is ignored.
        until("ada has left the race", || {
            self.ada.press("y");
            self.bob.ok("/whois ada")["playing"]["mode"] == "solo"
        });
    }

    fn survives_a_cut_in_each_activity(mut self) {
        let own_game = self.own_game();
        self.bob.play_to_the_end();
        let id = self.bob.ok("/games")["games"][0]["id"].take();
        let id = id.as_str().unwrap();

        self.ada.press(format!("/retry {id} 5\r"));
        self.play_across_a_cut("RETRY OF MOVE 5", |_| ());
        self.ada.press("/leave\r").wait_for("own game");
        assert_eq!(self.own_game(), own_game);

        self.ada.press(format!("/race {id}\r"));
        self.ada.wait_for("Go!");
        self.play_across_a_cut("ghost", |_| ());
        self.give_up_the_race();
        assert_eq!(self.own_game(), own_game);

        self.ada.press("/host\r").wait_for("ada hosts");
        self.bob.ok("/join ada");
        self.cut();
        assert!(self.is_away());
        self.come_back("ada hosts");
        assert!(!self.is_away());

        self.ada.press("/start\r").wait_for("Go!");
        self.bob.event("race_start");
        self.play_across_a_cut("ROUND 1", |scene| {
            assert!(scene.is_away());
            let notice = scene.bob.event("notice");
            assert_has(notice.to_string(), "ada has lost their connection");
        });
        assert_has(self.bob.event("notice").to_string(), "ada is back");
        assert!(!self.is_away());
        self.give_up_the_race();
        assert_eq!(self.own_game(), own_game);
    }
}

#[test]
fn telnet_comes_back_by_its_resume_code() {
    let Some(telnet) = tool("inetutils-telnet") else {
        return;
    };
    let mut scene = Scene::start(|_, port| format!("{} 127.0.0.1 {port}", telnet.display()));
    let screen = scene.ada.wait_for("code is ");
    let code = screen.split_once("code is ").unwrap().1;
    scene.resume = Some(format!("/resume {}", &code[.."aaaa-aaaa-aaaa-aaaa".len()]));
    scene.survives_a_cut_in_each_activity();
}

#[test]
fn ssh_comes_back_by_its_key() {
    if !OPENSSH.is_installed() {
        return;
    }
    let scene = Scene::start(|server, port| {
        let direct = format!("-p {}", server.address.port());
        let client = OPENSSH.command(server, Some("ed25519"));
        client.replace(&direct, &format!("-p {port}")) + " 127.0.0.1"
    });
    scene.survives_a_cut_in_each_activity();
}
