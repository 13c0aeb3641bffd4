//! Pages: what each kind of content looks like at a given width.

mod dispatch;
mod games;
mod menu;
mod players;
mod sheet;
mod standings;
mod table;
mod text;
mod top;

pub use dispatch::sheet;
pub use sheet::Sheet;
