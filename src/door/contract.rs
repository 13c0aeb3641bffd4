//! The trait that every door implements.

use std::io;
use std::time::Instant;

use tokio_util::codec::Decoder;

use crate::session::{Session, Turn};

/// The read buffer of each connection. A key is one to three bytes.
pub const READ_BYTES: usize = 128;

/// One connection's protocol, around its session.
///
/// The connection's loop drives the session as [`Session`] describes, but input, deadlines and
/// settling go through the door.
pub trait Door {
    /// One unit of input.
    type Frame;
    /// Cuts the stream into frames.
    type Decoder: Decoder<Item = Self::Frame, Error = io::Error> + Default;

    /// How many frames are read ahead during a long job, to see whether the client has closed.
    const FRAMES_AHEAD: usize = 0;

    /// `None` until the door has identified the client and started a session.
    fn session(&mut self) -> Option<&mut Session>;

    /// While this is false, input waits in the socket.
    fn wants_input(&self) -> bool;

    /// Takes one frame. Call it only while the door wants input.
    fn receive(&mut self, frame: Self::Frame, turn: &mut Turn);

    /// Signals that no more input is buffered for now. Call it only while the
    /// door wants input.
    fn input_drained(&mut self, turn: &mut Turn);

    /// The client has closed its side. Call it only while the door wants input.
    fn end_input(&mut self, turn: &mut Turn);

    /// Whether this frame says that the client is leaving.
    fn is_goodbye(_frame: &Self::Frame) -> bool {
        false
    }

    /// A job is taking long, and behind the input that waits for it the client has said goodbye
    /// or has closed its side.
    fn client_has_closed(&mut self, _turn: &mut Turn) {}

    /// Does what is due, and then settles the session.
    fn finish_turn(&mut self, turn: &mut Turn);

    /// When [`finish_turn`](Self::finish_turn) should next be called, if nothing else happens.
    fn deadline(&self) -> Option<Instant>;

    /// Whether all output has been produced, so that the connection can close.
    fn has_ended(&self) -> bool;

    /// Whether a client that stays connected after the goodbye needs a TCP
    /// reset to notice the end.
    fn needs_reset(&self) -> bool {
        false
    }
}
