//! The server's Prometheus metrics.

use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::door_kind::DoorKind;

/// Why a client was refused, delayed or disconnected. A limit that has a setting is labelled with
/// that setting's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Connections,
    ConnectionsPerAddress,
    Descriptors,
    Banned,
    ProxyHeader,
    Guests,
    Registrations,
    Guesses,
    Idle,
    Flood,
    SlowReader,
    Inputs,
    Games,
    SshConnections,
    SshHandshakes,
    SshTimeout,
    WebRequests,
    TlsHandshakes,
    TlsTimeout,
    Megabytes,
}

impl Limit {
    /// The metric labels, in the order of the variants.
    const LABELS: [&str; 20] = [
        "connections",
        "connections_per_address",
        "file_descriptors",
        "banned",
        "proxy_header",
        "guests_per_address_per_hour",
        "registrations_per_address_per_hour",
        "wrong_guesses",
        "idle_minutes",
        "input_too_long",
        "slow_reader",
        "inputs_per_second",
        "games_per_address_per_hour",
        "ssh_connections",
        "ssh_handshakes",
        "ssh_timeout",
        "web_requests",
        "tls_handshakes",
        "tls_timeout",
        "megabytes_per_address_per_day",
    ];
}

/// Each cause of a refusal, with how many there have been.
pub type RefusalCounts = [(&'static str, u64); Limit::LABELS.len()];

/// One label and its value.
type Label = [(&'static str, &'static str); 1];

/// The series that each door has.
pub struct DoorMetrics {
    pub connections: Gauge,
    pub sessions: Counter,
    pub moves: Counter,
}

/// Every series of `/metrics`. Any thread may count without a lock.
pub struct Metrics {
    registry: Registry,
    refusals: Family<Label, Counter>,
    doors: [DoorMetrics; DoorKind::ALL.len()],
    pub connections: Gauge,
    pub accepted: Counter,
    pub players: Gauge,
    pub races: Gauge,
    pub moves: Counter,
    pub games: Counter,
    pub key_to_frame: Histogram,
    pub store_queue: Gauge,
    pub store_errors: Counter,
    pub panics: Counter,
    /// In Unix seconds, or 0 while there is no certificate.
    pub certificate_expiry: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("tilehall");
        let into = &mut registry;
        let from_10us_to_3s = Histogram::new(exponential_buckets(1e-5, 4.0, 10));
        let connections: Family<Label, Gauge> = add(
            into,
            "door_connections",
            "Open connections, by door",
            Family::default(),
        );
        let sessions: Family<Label, Counter> = add(
            into,
            "door_sessions",
            "Connections that reached the hall, by door",
            Family::default(),
        );
        let moves: Family<Label, Counter> = add(
            into,
            "door_moves",
            "Moves that changed a board, by door",
            Family::default(),
        );
        let of_door = |door: DoorKind| {
            let label: Label = [("door", door.word())];
            DoorMetrics {
                connections: connections.get_or_create(&label).clone(),
                sessions: sessions.get_or_create(&label).clone(),
                moves: moves.get_or_create(&label).clone(),
            }
        };
        Self {
            doors: DoorKind::ALL.map(of_door),
            refusals: add(
                into,
                "refusals",
                "Clients refused or cut off, by cause",
                Family::default(),
            ),
            connections: add(into, "connections", "Open connections", Gauge::default()),
            accepted: add(
                into,
                "connections_accepted",
                "Connections accepted",
                Counter::default(),
            ),
            players: add(into, "players_online", "Players online", Gauge::default()),
            races: add(
                into,
                "races",
                "Lobbies, races and standings that are open",
                Gauge::default(),
            ),
            moves: add(
                into,
                "moves",
                "Moves that changed a board",
                Counter::default(),
            ),
            games: add(
                into,
                "games",
                "Games played to their end",
                Counter::default(),
            ),
            key_to_frame: add(
                into,
                "key_to_frame_seconds",
                "From reading input to writing its answer",
                from_10us_to_3s,
            ),
            store_queue: add(
                into,
                "store_queue",
                "Players with changes that are not saved yet",
                Gauge::default(),
            ),
            store_errors: add(
                into,
                "store_errors",
                "Reads and writes of the store that failed",
                Counter::default(),
            ),
            panics: add(
                into,
                "panics",
                "Connections ended by a bug",
                Counter::default(),
            ),
            certificate_expiry: add(
                into,
                "certificate_expiry_timestamp_seconds",
                "When the HTTPS certificate expires, or 0 if there is none",
                Gauge::default(),
            ),
            registry,
        }
    }
}

impl Metrics {
    pub fn door(&self, door: DoorKind) -> &DoorMetrics {
        &self.doors[door as usize]
    }

    /// Counts one refusal.
    pub fn refused(&self, limit: Limit) {
        self.refusals
            .get_or_create(&[("cause", Limit::LABELS[limit as usize])])
            .inc();
    }

    /// Every cause with its count, zeros too.
    pub fn refusals(&self) -> RefusalCounts {
        Limit::LABELS.map(|cause| {
            (
                cause,
                self.refusals.get_or_create(&[("cause", cause)]).get(),
            )
        })
    }

    /// Encodes all metrics in Prometheus's text format.
    pub fn encode(&self) -> String {
        // Reading the counters creates every series at 0, so that Prometheus sees its first
        // increase.
        self.refusals();
        let mut text = String::new();
        let _ = prometheus_text::encode(&mut text, &self.registry);
        text
    }
}
