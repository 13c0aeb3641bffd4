//! Encodes a session's output lines as WebSocket messages.

use tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tungstenite::protocol::frame::{CloseFrame, Frame, FrameHeader};

/// Makes each line one text message. A long line may come in parts, over several turns.
#[derive(Default)]
pub struct LineFramer {
    is_mid_line: bool,
}

impl LineFramer {
    /// Replaces the lines in `output` with WebSocket frames.
    pub fn frame(&mut self, output: &mut Vec<u8>) {
        let lines = output.split_off(0);
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            let whole = line.strip_suffix(b"\n");
            let payload = whole.unwrap_or(line);
            let header = FrameHeader {
                is_final: whole.is_some(),
                opcode: OpCode::Data(if self.is_mid_line {
                    Data::Continue
                } else {
                    Data::Text
                }),
                ..FrameHeader::default()
            };
            // Writing to a vector cannot fail.
            let _ = header.format(payload.len() as u64, output);
            output.extend_from_slice(payload);
            self.is_mid_line = whole.is_none();
        }
    }
}

pub fn write_ping(output: &mut Vec<u8>) {
    let _ = Frame::ping(Vec::new()).format(output);
}

pub fn write_close(code: CloseCode, reason: &'static str, output: &mut Vec<u8>) {
    let _ = Frame::close(Some(CloseFrame {
        code,
        reason: reason.into(),
    }))
    .format(output);
}
