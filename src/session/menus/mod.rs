//! The menus, which are the same for terminals and web pages. A new item is one row in one of them.

mod account;
mod command;
mod fit;
mod main;
mod picking;
mod play;
mod races;
mod tables;

pub use account::account_actions;
pub use command::command;
pub use fit::fit;
pub use picking::{key, line};
