//! `/screen`: the ANSI board.
//!
//! A connection keeps the view that it last sent, not its cells. For each frame, the widgets that
//! differ between that view and the new one are painted into two scratch grids, which are compared.
//!
//! Each module uses only those before it: `view` says what to show; `canvas` and `layout` where it
//! goes; `rich`, `document` and `widgets` what each piece looks like; `paint` which pieces have
//! changed; and `display` keeps one connection's last view and sends the bytes.

mod canvas;
mod chart;
mod display;
mod document;
mod feed;
mod layout;
mod paint;
pub(super) mod palette;
mod race_layout;
mod rich;
mod shape;
mod side_layout;
mod talk;
mod view;
mod widgets;
mod window;

pub use canvas::Canvas;
pub use display::{Screen, Scroll};
pub use view::{Animation, Input, InputKind, View};
pub use window::Window;
