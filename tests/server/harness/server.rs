//! A server process with a folder of its own.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use socket2::{Domain, Socket, Type};
use tempfile::TempDir;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Fails a test whose loop goes on for longer than `PATIENCE`.
pub struct Deadline(Instant);

impl Deadline {
    pub fn start() -> Self {
        Self(Instant::now() + PATIENCE)
    }

    #[track_caller]
    pub fn check(&self, what: &str) {
        assert!(Instant::now() < self.0, "gave up waiting until {what}");
    }
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Deadline::start();
    while !holds() {
        deadline.check(what);
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Like `Command::output`, but it kills a program that does not end, and fails the test.
#[track_caller]
pub fn output_of(command: &mut Command) -> Output {
    let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = piped.spawn().unwrap();
    let pid = Pid::from_child(&child);
    let (sender, ended) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait_with_output()));
    let Ok(output) = ended.recv_timeout(PATIENCE) else {
        let _ = kill_process(pid, Signal::KILL);
        panic!("gave up waiting until {command:?} ends");
    };
    output.unwrap()
}

pub fn program() -> Command {
    command_for(env!("CARGO_BIN_EXE_tilehall").as_ref())
}

fn command_for(program: &Path) -> Command {
    let mut command = Command::new(program);
    for variable in [
        "NOTIFY_SOCKET",
        "RUST_LOG",
        "TILEHALL_LISTEN",
        "TILEHALL_SSH",
        "TILEHALL_WEB",
        "TILEHALL_DOMAIN",
        "TILEHALL_DATA",
        "TILEHALL_CONFIG",
    ] {
        command.env_remove(variable);
    }
    command.stdin(Stdio::null());
    command
}

/// Connects from another loopback address, such as 127.0.0.7.
pub fn connect_from(source: [u8; 4], target: SocketAddr) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from((source, 0)).into()).unwrap();
    socket.connect(&target.into()).unwrap();
    with_timeouts(socket.into())
}

pub fn connect_to(target: impl ToSocketAddrs) -> TcpStream {
    with_timeouts(TcpStream::connect(target).unwrap())
}

fn with_timeouts(stream: TcpStream) -> TcpStream {
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.set_write_timeout(Some(PATIENCE)).unwrap();
    stream
}

pub struct Server {
    /// Another build, to be run in place of this one.
    pub other_program: Option<PathBuf>,
    pub address: SocketAddr,
    pub folder: TempDir,
    child: Option<Child>,
}

impl Server {
    pub fn start() -> Self {
        Self::with("")
    }

    pub fn with(settings: &str) -> Self {
        let mut server = Self::stopped(settings);
        server.launch(|_| ());
        server
    }

    pub fn stopped(settings: &str) -> Self {
        let server = Self {
            other_program: None,
            address: ([127, 0, 0, 1], 0).into(),
            folder: TempDir::new().unwrap(),
            child: None,
        };
        server.write_settings(settings);
        server
    }

    pub fn write_settings(&self, settings: &str) {
        fs::write(self.path("settings.toml"), settings).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn store_path(&self) -> PathBuf {
        self.path("tilehall-data/tilehall.db")
    }

    /// The program, set to this server's folder and settings.
    pub fn command(&self) -> Command {
        let mut command = self
            .other_program
            .as_deref()
            .map_or_else(program, command_for);
        command.current_dir(&self.folder).args([
            "--listen",
            "127.0.0.1:0",
            "--config",
            "settings.toml",
        ]);
        command
    }

    pub fn launch(&mut self, adjust: impl FnOnce(&mut Command)) {
        let mut command = self.command();
        adjust(&mut command);
        self.spawn(command);
    }

    /// Runs a command that ends in a server, and waits until that listens.
    pub fn spawn(&mut self, mut command: Command) {
        self.child = Some(
            command
                .stderr(File::create(self.path("log")).unwrap())
                .spawn()
                .unwrap(),
        );
        until("the server listens", || {
            assert!(
                self.child.as_mut().unwrap().try_wait().unwrap().is_none(),
                "{}",
                self.log()
            );
            self.log().contains("try: telnet")
        });
        self.address.set_port(
            self.logged_after("listening on ")
                .parse::<SocketAddr>()
                .unwrap()
                .port(),
        );
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap()
    }

    pub fn logged_after(&self, prefix: &str) -> String {
        self.log()
            .split_once(prefix)
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap()
            .into()
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(self.child.as_ref().unwrap())
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// Returns the exit code.
    pub fn stop(&mut self, signal: Signal) -> Option<i32> {
        self.signal(signal);
        self.wait()
    }

    /// Waits for the server to exit, and returns its code.
    pub fn wait(&mut self) -> Option<i32> {
        until("the server exits", || {
            self.child.as_mut().unwrap().try_wait().unwrap().is_some()
        });
        self.child.take().unwrap().wait().unwrap().code()
    }

    pub fn restart(&mut self) {
        assert_eq!(self.stop(Signal::TERM), Some(0), "{}", self.log());
        self.launch(|_| ());
    }

    /// Runs a subcommand to its end. Returns the exit code, and all that it printed.
    pub fn run(&self, arguments: &str) -> (i32, String) {
        let output = output_of(self.command().args(arguments.split_whitespace()));
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    /// An admin command that must succeed.
    #[track_caller]
    pub fn admin(&self, arguments: &str) -> Value {
        let (code, output) = self.run(&format!("admin --json {arguments}"));
        assert_eq!(code, 0, "{output}");
        serde_json::from_str(&output).unwrap()
    }

    pub fn connect(&self) -> TcpStream {
        let stream = connect_to(self.address);
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// As `printf INPUT | nc -N` does.
    pub fn script(&self, input: impl AsRef<[u8]>) -> String {
        let (mut stream, mut output) = (self.connect(), Vec::new());
        // A refusal may close the connection before all is written, and is read all the same.
        let _ = stream
            .write_all(input.as_ref())
            .and_then(|()| stream.shutdown(Shutdown::Write));
        let _ = stream.read_to_end(&mut output);
        String::from_utf8(output).unwrap()
    }

    /// The page of metrics, if the settings ask for one.
    pub fn metrics(&self) -> String {
        let address = self
            .logged_after("metrics on http://")
            .replace("/metrics", "");
        let mut stream = connect_to(address);
        stream
            .write_all(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n")
            .unwrap();
        std::io::read_to_string(stream).unwrap()
    }

    /// How many refusals the metrics have counted for this cause.
    pub fn refusals(&self, cause: &str) -> u64 {
        let metrics = self.metrics();
        let series = format!("tilehall_refusals_total{{cause=\"{cause}\"}} ");
        let count = metrics.lines().find_map(|line| line.strip_prefix(&series));
        count.unwrap().parse().unwrap()
    }

    fn proc(&self, name: &str) -> String {
        format!("/proc/{}/{name}", self.pid().as_raw_nonzero())
    }

    pub fn resident_kib(&self) -> u64 {
        let summary = fs::read_to_string(self.proc("smaps_rollup")).unwrap();
        summary
            .split_once("Rss:")
            .unwrap()
            .1
            .split_whitespace()
            .next()
            .unwrap()
            .parse()
            .unwrap()
    }

    pub fn descriptors(&self) -> usize {
        fs::read_dir(self.proc("fd")).unwrap().count()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
