//! Standard output.

use std::io::{ErrorKind, Write};

use super::failure::Failure;

/// Prints a line. It is not an error if the reader closes the pipe early, as `head` does.
pub fn print(text: &str) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
