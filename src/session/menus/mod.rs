//! The menus, which are the same for terminals and web pages. A new item is one row in one of them.

mod account;
mod command;
mod fit;
mod main;
mod picking;
mod play;
mod races;
mod tables;

pub use account::ways_to_an_account;
pub use command::{command, words};
pub use fit::fit;
pub use picking::{key, line};
