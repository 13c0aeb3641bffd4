//! The real program, driven through sockets and terminals on loopback. A file for each feature.
#![expect(clippy::unwrap_used, reason = "in a test, a panic is the report")]

mod accounts;
mod admin;
mod clients;
mod closing;
mod contests;
mod credentials;
mod cut_links;
mod durability;
mod faults;
mod hall;
mod harness;
mod https;
mod json;
mod leaderboard;
mod limits;
mod moderation;
mod neighbours;
mod play;
mod practice;
mod program;
mod races;
mod reports;
mod saving;
mod simulate;
mod ssh;
mod ssh_clients;
mod ssh_limits;
mod tidy;
mod web_identity;
mod web_limits;
mod web_pages;
mod web_socket;
mod wire;
