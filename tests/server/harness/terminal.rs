//! A person's terminal: an emulator fed by a socket or by a real client in a pty.

use std::io::{Read, Write};
use std::sync::{Arc, mpsc};

use pty_process::Size;
use pty_process::blocking::{Command, Pty};

use super::server::{Deadline, PATIENCE, Server};

pub struct Terminal {
    keyboard: Box<dyn Write>,
    received: mpsc::Receiver<Vec<u8>>,
    pub emulator: vt100::Parser,
    /// Every byte so far, telnet's too.
    pub raw: Vec<u8>,
    /// How much of `raw` the emulator has had.
    shown: usize,
    link: Link,
}

enum Link {
    Socket(std::net::TcpStream),
    Client(Arc<Pty>, std::process::Child),
}

struct Shared(Arc<Pty>);

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (&*self.0).read(buffer)
    }
}

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        (&*self.0).write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Server {
    /// A client that answers nothing, as nc does, with the first board on its screen.
    pub fn nc(&self) -> Terminal {
        let mut terminal = Terminal::over(self.connect());
        terminal.wait_for("+ Enter moves");
        terminal
    }

    /// A client that has agreed to single keys.
    pub fn telnet(&self) -> Terminal {
        let mut terminal = self.nc();
        terminal
            .press(b"\xff\xfd\x01\xff\xfd\x03\xff\xfb\x1f\xff\xfb\x18")
            .wait_for("? help");
        terminal
    }
}

impl Terminal {
    fn new(
        mut reader: impl Read + Send + 'static,
        writer: impl Write + 'static,
        link: Link,
    ) -> Self {
        let (sender, received) = mpsc::channel();
        std::thread::spawn(move || {
            // Large enough that a frame is not seen in part.
            let mut buffer = vec![0; 256 << 10];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let emulator = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        Self {
            keyboard: Box::new(writer),
            received,
            emulator,
            raw: Vec::new(),
            shown: 0,
            link,
        }
    }

    pub fn over(stream: std::net::TcpStream) -> Self {
        let [reader, writer] = [(); 2].map(|()| stream.try_clone().unwrap());
        Self::new(reader, writer, Link::Socket(stream))
    }

    /// Runs a shell command in a pty of 80x24.
    pub fn run(shell: &str, home: &std::path::Path) -> Self {
        let (pty, other_side) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = Command::new("sh")
            .args(["-c", shell])
            .env("TERM", "xterm-256color")
            .env("HOME", home);
        let (child, pty) = (command.spawn(other_side).unwrap(), Arc::new(pty));
        Self::new(
            Shared(pty.clone()),
            Shared(pty.clone()),
            Link::Client(pty, child),
        )
    }

    pub fn press(&mut self, keys: impl AsRef<[u8]>) -> &mut Self {
        self.keyboard.write_all(keys.as_ref()).unwrap();
        self
    }

    /// Types into a terminal that echoes by itself, as a cooked one does. Only a whole line is sent.
    pub fn type_line(&mut self, line: &str) -> &mut Self {
        self.emulator.process(format!("{line}\r\n").as_bytes());
        self.press(format!("{line}\n"))
    }

    pub fn resize(&mut self, columns: u8, rows: u8) -> &mut Self {
        let side = |cells: u8| u16::from(cells).try_into().unwrap();
        self.emulator.set_size(side(rows), side(columns));
        match &self.link {
            Link::Socket(_) => self.press([0xff, 0xfa, 31, 0, columns, 0, rows, 0xff, 0xf0]),
            Link::Client(pty, _) => {
                pty.resize(Size::new(rows.into(), columns.into())).unwrap();
                self
            }
        }
    }

    pub fn text(&self) -> String {
        let screen = self.emulator.screen();
        screen
            .rows(0, screen.size().1.get())
            .map(|row| row.trim_end().to_owned() + "\n")
            .collect()
    }

    /// Says whether more came.
    fn receive(&mut self) -> bool {
        let Ok(bytes) = self.received.recv_timeout(PATIENCE) else {
            return false;
        };
        self.raw.extend(bytes);
        // On a bare socket this plays the telnet client, which keeps commands from the terminal.
        loop {
            let (length, is_text) = match (&self.raw[self.shown..], &self.link) {
                ([], _) | ([0xff] | [0xff, _], Link::Socket(_)) => return true,
                ([0xff, 0xfa, ..], Link::Socket(_)) => (6, false),
                ([0xff, ..], Link::Socket(_)) => (3, false),
                (rest, _) => (
                    1 + rest[1..].iter().take_while(|&&byte| byte != 0xff).count(),
                    true,
                ),
            };
            let Some(bytes) = self.raw.get(self.shown..self.shown + length) else {
                return true;
            };
            self.emulator.process(if is_text { bytes } else { b"" });
            self.shown += length;
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> String {
        let deadline = std::time::Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(
                self.receive() && std::time::Instant::now() < deadline,
                "never saw {what}:\n{}",
                self.text()
            );
        }
        self.text()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        self.wait_until(text, |terminal| terminal.text().contains(text))
    }

    /// The number after a label such as `SCORE`.
    pub fn number(&self, label: &str) -> Option<u64> {
        self.text()
            .split_once(label)?
            .1
            .split_whitespace()
            .next()?
            .replace(',', "")
            .parse()
            .ok()
    }

    #[track_caller]
    pub fn wait_for_number(&mut self, label: &str, number: u64) -> String {
        self.wait_until(&format!("{label} {number}"), |terminal| {
            terminal.number(label) == Some(number)
        })
    }

    pub fn wait_for_the_end(&mut self) -> String {
        let deadline = Deadline::start();
        while self.receive() {
            deadline.check("the connection ends");
        }
        assert_eq!(
            self.received.try_recv(),
            Err(mpsc::TryRecvError::Disconnected),
            "{}",
            self.text()
        );
        self.text()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = match &mut self.link {
            Link::Socket(stream) => stream.shutdown(std::net::Shutdown::Both),
            Link::Client(_, child) => child.kill().and_then(|()| child.wait().map(drop)),
        };
    }
}
