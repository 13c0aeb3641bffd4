//! Telnet's commands and options.

// RFC 854.
pub const EOF: u8 = 236;
pub const SE: u8 = 240;
pub const IP: u8 = 244;
pub const EC: u8 = 247;
pub const EL: u8 = 248;
pub const SB: u8 = 250;
pub const WILL: u8 = 251;
pub const WONT: u8 = 252;
pub const DO: u8 = 253;
pub const DONT: u8 = 254;
pub const IAC: u8 = 255;

// Options: RFC 857, 858, 1091 and 1073.
pub const ECHO: u8 = 1;
pub const SUPPRESS_GO_AHEAD: u8 = 3;
pub const TERMINAL_TYPE: u8 = 24;
pub const WINDOW_SIZE: u8 = 31;
/// RFC 860.
pub const TIMING_MARK: u8 = 6;
