//! The menu of leaderboards. A web page has links between its tables instead.

use crate::session::context::Context;
use crate::ui::MenuItem;

const TABLES: [(&str, &str); 8] = [
    ("Today", "top today"),
    ("This week", "top week"),
    ("All time", "top"),
    ("The daily board", "top daily"),
    ("The daily Threes!", "top daily threes"),
    ("Yesterday's daily", "top daily yesterday"),
    ("Race ratings", "top ratings"),
    ("Bots", "top bots"),
];

pub fn items(_: &Context) -> Vec<MenuItem> {
    let rows = TABLES.into_iter().zip('1'..);
    let items = rows.map(|((label, command), key)| MenuItem::new(label, command).key(key));
    MenuItem::section("Top scores", items)
}
