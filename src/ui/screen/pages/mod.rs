//! Pages: what each kind of content looks like at a given width.

mod dispatch;
mod menu;
mod players;
mod sheet;
mod table;
mod text;
mod top;

pub use dispatch::sheet;
pub use sheet::Sheet;
