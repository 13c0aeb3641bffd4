//! Runs a crowd in a child process. Two crowds of 10,000 in one process would exceed a common limit
//! on open files. A child also keeps reading its sockets while the other crowd plays.

use std::io::{BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, TryRecvError};
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::crowd::{Crowd, KeyStats, Kind};

/// The parent sends each request as a line of JSON, and the child answers with a line of `KeyStats`.
#[derive(Serialize, Deserialize)]
enum Request {
    Play { seconds: u32 },
    FastForward { moves: RangeInclusive<usize> },
}

/// The parent's handle on a crowd. Its methods do what those of `Crowd` do.
pub struct CrowdProcess {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl CrowdProcess {
    pub fn connect(address: SocketAddr, count: usize, kind: Kind) -> Self {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["crowd", &address.to_string(), &count.to_string()])
            .arg(kind.to_possible_value().unwrap().get_name())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let mut crowd = Self { child, answers };
        // The child answers its first request once all its clients are connected.
        crowd.fast_forward(0..=0);
        crowd
    }

    pub fn play(&mut self, seconds: u32) -> KeyStats {
        self.ask(&Request::Play { seconds })
    }

    pub fn fast_forward(&mut self, moves: RangeInclusive<usize>) {
        self.ask(&Request::FastForward { moves });
    }

    fn ask(&mut self, request: &Request) -> KeyStats {
        let request = serde_json::to_string(request).unwrap();
        writeln!(self.child.stdin.as_mut().unwrap(), "{request}").unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).unwrap()
    }
}

impl Drop for CrowdProcess {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The child's main function. It returns when the parent closes its standard input.
pub fn serve(address: SocketAddr, count: usize, kind: Kind) {
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        for line in std::io::stdin().lines() {
            let request: Request = serde_json::from_str(&line.unwrap()).unwrap();
            sender.send(request).unwrap();
        }
    });
    let mut crowd = Crowd::connect(address, count, kind);
    loop {
        let stats = match requests.try_recv() {
            Ok(Request::Play { seconds }) => crowd.play(seconds),
            Ok(Request::FastForward { moves }) => {
                crowd.fast_forward(moves);
                KeyStats::default()
            }
            Err(TryRecvError::Empty) => {
                crowd.read_for(Duration::from_millis(10));
                continue;
            }
            Err(TryRecvError::Disconnected) => return,
        };
        println!("{}", serde_json::to_string(&stats).unwrap());
    }
}
