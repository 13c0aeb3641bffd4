//! `/screen`: the ANSI board.
//!
//! A connection keeps the view that it last sent, not its cells. For each frame, the widgets that
//! differ between that view and the new one are painted into two scratch grids, which are compared.
//!
//! Each module uses only those before it: `view` says what to show, `layout` where it goes,
//! `widgets` what each piece looks like, `paint` which pieces have changed, and `display` keeps one
//! connection's last view and sends the bytes.

mod display;
mod layout;
mod paint;
mod palette;
mod shape;
mod shared;
mod view;
mod widgets;
mod window;

pub use display::Screen;
pub use shared::Shared;
pub use view::{Animation, Rank, Scene, Texts, View};
pub use window::Window;
