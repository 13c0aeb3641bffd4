//! The simplest possible server: one thread on epoll, which answers each read with a fixed number
//! of bytes.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};

use mio::net::TcpListener;
use mio::{Events, Interest, Poll, Token};
use rustix::process::Pid;

const LISTENER: Token = Token(usize::MAX);

/// The baseline server. It runs in a child process, so that its CPU time can be measured.
pub struct Baseline {
    child: Child,
    pub address: SocketAddr,
}

impl Baseline {
    pub fn start(answer_bytes: usize) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let mut child = command
            .args(["baseline", &answer_bytes.to_string()])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let address = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .parse()
            .unwrap();
        Self { child, address }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }
}

impl Drop for Baseline {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The child's main function. It prints the address that it listens on.
pub fn serve(answer_bytes: usize) {
    let mut listener = TcpListener::bind(([127, 0, 0, 1], 0).into()).unwrap();
    socket2::SockRef::from(&listener).listen(16_384).unwrap();
    println!("{}", listener.local_addr().unwrap());
    // A telnet client takes this for a frame, and a bot takes it for a line.
    let answer = format!("{:1$}\n", "48;5;", answer_bytes - 1).into_bytes();
    let (mut poll, mut events, mut streams) = (
        Poll::new().unwrap(),
        Events::with_capacity(1024),
        Vec::new(),
    );
    poll.registry()
        .register(&mut listener, LISTENER, Interest::READABLE)
        .unwrap();
    loop {
        let _ = poll.poll(&mut events, None);
        for event in &events {
            if event.token() == LISTENER {
                while let Ok((mut stream, _)) = listener.accept() {
                    stream.set_nodelay(true).unwrap();
                    poll.registry()
                        .register(&mut stream, Token(streams.len()), Interest::READABLE)
                        .unwrap();
                    let _ = stream.write(&answer);
                    streams.push(stream);
                }
            } else if let Ok(1..) = streams[event.token().0].read(&mut [0; 128]) {
                let _ = streams[event.token().0].write(&answer);
            }
        }
    }
}
