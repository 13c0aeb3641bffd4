//! Tells the operator, in the log, why browsers are refused, and what to change.

use std::time::{Duration, Instant};

use crate::limit::{Bucket, Rate};
use crate::lock::Lock;

const RATE: Rate = Rate {
    refill: Duration::from_secs(600),
    burst: 1,
};

pub const NAME_THE_CLIENT: &str = "a request came through a proxy that does not name its client, so all such \
    clients share one address's limits. Have the proxy add X-Forwarded-For (in nginx: proxy_set_header \
    X-Forwarded-For $proxy_add_x_forwarded_for;), and keep its address in web_proxies";
pub const PASS_THE_HOST: &str = "a browser was refused because its Origin is not the request's Host. If that \
    was this hall's own page, have the proxy pass the Host header on (in nginx: proxy_set_header Host \
    $http_host;), or set web_url";

pub const RAISE_THE_LIMIT: &str = "a browser was refused because its address has too many connections. If many \
    people share that address, raise limits.connections_per_address. If it is a proxy, add it to web_proxies";

/// A warning that is logged at most once in ten minutes, however often its cause occurs.
pub struct ThrottledWarning {
    text: &'static str,
    logged: Lock<Bucket>,
}

impl ThrottledWarning {
    pub fn new(text: &'static str) -> Self {
        Self {
            text,
            logged: Lock::new(Bucket::default()),
        }
    }

    pub fn give(&self, now: Instant) {
        if self.logged.with(|logged| logged.try_take(RATE, now)) {
            tracing::warn!("{}", self.text);
        }
    }
}
