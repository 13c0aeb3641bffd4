//! The real SSH clients, with throwaway keys, and never the user's agent, settings or known hosts.

use std::process::{Command, Stdio};

use crate::harness::{Server, Terminal, assert_has, tool};

const KEY_TYPES: [&str; 3] = ["ed25519", "ecdsa", "rsa"];

/// One maker's client and key generator. `KEY` is a key's file, which is named for its `TYPE`.
pub struct Maker {
    program: &'static str,
    generator: &'static str,
    options: &'static str,
    with_key: &'static str,
    without_key: &'static str,
}

pub const OPENSSH: Maker = Maker {
    program: "ssh",
    generator: "ssh-keygen -q -N '' -t TYPE -f KEY",
    options: "-F /dev/null -o IdentityAgent=none -o IdentitiesOnly=yes -o GlobalKnownHostsFile=/dev/null \
        -o UserKnownHostsFile=known_hosts -o StrictHostKeyChecking=accept-new -o LogLevel=ERROR -p PORT",
    with_key: "-i KEY",
    without_key: "-o IdentityFile=none",
};

const DROPBEAR: Maker = Maker {
    program: "dbclient",
    generator: "dropbearkey -t TYPE -f KEY",
    options: "-y -y -p PORT",
    with_key: "-i KEY",
    // Left to itself it would look for a key in the user's home.
    without_key: "-i no-such-key",
};

const PUTTY: Maker = Maker {
    program: "plink",
    generator: "puttygen -q --new-passphrase /dev/null -t TYPE -o KEY",
    options: "-ssh -noagent -noshare -no-antispoof -hostkey HOSTKEY -P PORT",
    with_key: "-i KEY",
    without_key: "",
};

/// What comes before each shell command.
pub const OWN_HOME: &str =
    "cd; unset SSH_AUTH_SOCK; export PUTTYDIR=$HOME PUTTYRANDOMSEED=$HOME/seed;";

/// Runs a shell command in the server's folder. Returns its exit code, output and errors.
fn shell(server: &Server, command: &str) -> (i32, String, String) {
    let output = Command::new("timeout")
        .args(["60", "sh", "-c", &format!("{OWN_HOME} {command}")])
        .env("HOME", server.folder.path())
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (
        output.status.code().unwrap(),
        text(&output.stdout),
        text(&output.stderr),
    )
}

impl Maker {
    pub fn is_installed(&self) -> bool {
        let generator = self.generator.split(' ').next().unwrap();
        tool(self.program).and(tool(generator)).is_some()
    }

    /// The client's command up to its host, with a new key of this type if one is named.
    pub fn command(&self, server: &Server, key_type: Option<&str>) -> String {
        let mut identity = self.without_key.to_owned();
        if let Some(key_type) = key_type {
            let made = shell(
                server,
                &self
                    .generator
                    .replace("TYPE", key_type)
                    .replace("KEY", key_type),
            );
            assert_eq!(made.0, 0, "{made:?}");
            identity = self.with_key.replace("KEY", key_type);
        }
        let options = self
            .options
            .replace("PORT", &server.address.port().to_string())
            .replace("HOSTKEY", &server.logged_after("host key is ED25519 "));
        format!("{} {options} {identity}", self.program)
    }

    fn plays_with_each_key_and_with_none(&self) {
        if !self.is_installed() {
            return;
        }
        let server = Server::start();
        for key_type in KEY_TYPES.map(Some).into_iter().chain([None]) {
            let client = self.command(&server, key_type);
            let visit = format!("{OWN_HOME} {client} anyone@127.0.0.1; echo ENDED $?; read _");
            let mut player = Terminal::run(&visit, server.folder.path());
            player.wait_for("? help");
            player.press("/new 1\r").wait_for("seed 1");
            player.press("a").wait_for_number("MOVES", 1);
            player.press("\x1b[B").wait_for_number("MOVES", 2);
            player.resize(40, 14).wait_for("  MOVES 2");
            assert_has(player.press("/quit\r").wait_for("ENDED 0"), "Goodbye");

            let script = format!("{client} -T anyone@127.0.0.1");
            let (code, board, errors) = shell(&server, &format!("{script} /board"));
            let moves = if key_type.is_some() { 2 } else { 0 };
            assert!(
                code == 0 && board.ends_with(&format!("moves {moves}\n")),
                "{client}: {board}{errors}"
            );
            assert_eq!(shell(&server, &format!("{script} /nonsense")).0, 1);
            let (code, replies, _) = shell(
                &server,
                &format!("printf '/whoami\\n/board\\n' | {script} /json"),
            );
            assert_eq!(
                (code, replies.matches("{\"type\":").count()),
                (0, 3),
                "{client}: {replies}"
            );
        }
    }

    fn loses_none_of_much_piped_input(&self) {
        if !self.is_installed() {
            return;
        }
        let server = Server::with("[limits]\ninputs_per_second = 0");
        let client = format!("{} -T a@127.0.0.1", self.command(&server, None));
        let piped = format!("yes /rules | head -n 15000 | {client} | grep -c '^The rules of'");
        assert_eq!(shell(&server, &piped).1, "15000\n");
    }

    fn shows_why_it_is_refused(&self) {
        if !self.is_installed() {
            return;
        }
        let server = Server::with("[limits]\nconnections = 1");
        let _other = server.bot();
        let (code, _, errors) = shell(
            &server,
            &format!("{} a@127.0.0.1 /top", self.command(&server, None)),
        );
        assert_ne!(code, 0);
        assert_has(errors, "limits.connections");
    }
}

#[test]
fn openssh_plays() {
    OPENSSH.plays_with_each_key_and_with_none();
    OPENSSH.shows_why_it_is_refused();
}

#[test]
fn dbclient_plays() {
    DROPBEAR.plays_with_each_key_and_with_none();
}

#[test]
fn plink_plays() {
    PUTTY.plays_with_each_key_and_with_none();
    PUTTY.shows_why_it_is_refused();
}

#[test]
fn openssh_loses_none_of_much_piped_input() {
    OPENSSH.loses_none_of_much_piped_input();
}

#[test]
fn dropbear_loses_none_of_much_piped_input() {
    DROPBEAR.loses_none_of_much_piped_input();
}

#[test]
fn putty_loses_none_of_much_piped_input() {
    PUTTY.loses_none_of_much_piped_input();
}

#[test]
fn openssh_gets_nothing_by_a_public_key_alone_or_by_sha1_and_no_files() {
    if !OPENSSH.is_installed() {
        return;
    }
    let server = Server::start();
    let owner = OPENSSH.command(&server, Some("rsa"));
    shell(&server, &format!("{owner} 127.0.0.1 /register ada"));
    let whoami = |client: &str| shell(&server, &format!("{client} ada@127.0.0.1 /whoami")).1;
    assert_has(whoami(&owner), "You are ada");
    let listed = shell(&server, &format!("{owner} 127.0.0.1 /sshkeys")).1;
    assert_has(
        listed,
        shell(&server, "ssh-keygen -lf rsa")
            .1
            .split(' ')
            .nth(1)
            .unwrap(),
    );

    shell(&server, "cp rsa.pub stolen.pub; chmod 600 stolen.pub");
    assert_has(whoami(&owner.replace("-i rsa", "-i stolen.pub")), "a guest");
    assert_has(
        whoami(&format!("{owner} -o PubkeyAcceptedAlgorithms=ssh-rsa")),
        "a guest",
    );
    for copier in ["scp", "scp -O"] {
        let copy = owner.replacen("ssh", copier, 1).replace("-p ", "-P ");
        let (code, ..) = shell(&server, &format!("{copy} rsa.pub 127.0.0.1:copied"));
        assert!(
            ![0, 124].contains(&code) && !server.path("copied").exists(),
            "{copier}: {code}"
        );
    }
}

#[test]
fn openssh_runs_one_command_after_another_over_a_shared_connection() {
    if !OPENSSH.is_installed() {
        return;
    }
    let server = Server::start();
    let client = OPENSSH.command(&server, Some("ed25519"))
        + " -o ControlMaster=auto -o ControlPath=shared -o ControlPersist=60 127.0.0.1";
    // The process that keeps the connection would also keep a pipe for errors open.
    shell(&server, &format!("{client} /register ada >first 2>&1"));
    let answers = ["/whoami", "/nonsense"].map(|it| shell(&server, &format!("{client} {it}")));
    let connections = server.admin("status")["ssh_connections"].take();
    shell(&server, &format!("{client} -O exit"));
    assert_has(&answers[0].1, "You are ada");
    let endings = answers.map(|(code, _, errors)| (code, errors));
    assert_eq!(endings, [(0, String::new()), (1, String::new())]);
    assert_eq!(connections, 1);
}

#[test]
fn paramiko_runs_one_command_after_another() {
    // Debian installs paramiko for its own Python only.
    let has_paramiko = tool("/usr/lib/python3/dist-packages/paramiko/client.py").is_some();
    if !has_paramiko {
        return;
    }
    let server = Server::start();
    let script = format!(
        "import paramiko
client = paramiko.SSHClient()
client.set_missing_host_key_policy(paramiko.AutoAddPolicy())
key = paramiko.ECDSAKey.generate()
client.connect('127.0.0.1', {}, 'a', pkey=key, allow_agent=False, look_for_keys=False)
for command in ['/register ada'] + ['/whoami'] * 10:
    print(client.exec_command(command)[1].read().decode())",
        server.address.port()
    );
    let (code, output, errors) = shell(&server, &format!("/usr/bin/python3 -c \"{script}\""));
    assert_eq!(code, 0, "{errors}");
    assert!(output.matches("You are ada").count() >= 10, "{output}");
}
