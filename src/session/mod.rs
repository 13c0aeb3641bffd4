//! One connection's player, as a state machine: keys, lines and the time go in, and bytes come out.
//! It has no socket, reads no clock, and does not know which door (telnet, SSH
//! or WebSocket) its player uses.
//!
//! Start at [`Session`], which a door drives. It gives each key to its `Focus`, and from there a key
//! becomes a move or a command. Both act on a `Context`, and give back an `Answer`.

mod activities;
mod answer;
mod ask;
mod autoplay;
mod board;
mod board_reply;
mod commands;
mod context;
mod drawing;
mod focus;
mod greeting;
mod history;
mod machine;
mod menus;
mod move_guard;
mod moves;
mod output;
mod screen_view;
mod surroundings;
mod web_view;

mod idle;
mod ranks;
mod refresh;
mod throttle;

mod row_picker;

#[cfg(test)]
mod tests;
mod turn;
mod typed_line;
mod typing;

pub use commands::unmasked_commands;
pub use machine::Session;
pub use output::Client;

pub use turn::Turn;
