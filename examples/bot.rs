//! A bot that plays one game of 2048 and looks at the bots' leaderboard.
//!
//!     cargo run --example bot -- localhost:4321

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    let address = std::env::args().nth(1).unwrap_or("localhost:4321".into());
    println!("{}", play(&address)?);
    Ok(())
}

pub fn play(address: &str) -> Result<String, Box<dyn Error>> {
    let mut server = BufReader::new(TcpStream::connect(address)?);
    ask(&mut server, "/json")?;
    let mut state = ask(&mut server, "/new")?;
    while state["over"] == false {
        // The first of down, left, right and up that changes the board.
        for key in ["s", "a", "d", "w"] {
            state = ask(&mut server, key)?;
            if state["moved"] == true {
                break;
            }
        }
    }
    let top = ask(&mut server, "/top bots")?;
    Ok(format!(
        "scored {} in {} moves, rank {}",
        state["score"], state["moves"], top["you"]["rank"]
    ))
}

/// Sends a line and returns its reply, passing over events and anything that is not JSON.
fn ask(server: &mut BufReader<TcpStream>, line: &str) -> Result<Value, Box<dyn Error>> {
    server.get_mut().write_all(format!("{line}\n").as_bytes())?;
    for line in server.split(b'\n') {
        let line = line?;
        let message: Value = if line.starts_with(b"{") {
            serde_json::from_slice(&line)?
        } else {
            continue;
        };
        match message["type"].as_str() {
            Some("event") => {}
            Some("error") => return Err(message["message"].to_string().into()),
            _ => return Ok(message),
        }
    }
    Err("the server closed the connection".into())
}
