//! Keeps a valid certificate in use for as long as the server runs.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use rustls::ServerConfig;
use tokio::time::{sleep, timeout};

use super::backoff::{self, FailedOrders};
use super::certificate::{AnyError, Certificate};
use super::files::Files;
use super::order;
use super::resolver::Resolver;
use crate::clock::{self, Now};
use crate::config::{AcmeDirectory, Config, excerpt};
use crate::metrics::Metrics;

const FAILED_ORDERS_FILE: &str = "failed-orders.json";
const SIGN_IN_TIMEOUT: Duration = Duration::from_secs(30);
const ORDER_TIMEOUT: Duration = Duration::from_secs(240);
/// The date is read this often, since the machine may have slept or had its clock set.
const CHECK_EVERY: Duration = Duration::from_secs(3600);
const LOGGED_CHARACTERS: usize = 600;

/// Gets the certificate of one domain, and renews it.
pub struct Renewer {
    domain: String,
    directory: AcmeDirectory,
    files: Files,
    resolver: Arc<Resolver>,
    metrics: Arc<Metrics>,
    /// In Unix milliseconds.
    renews_at: i64,
    failed_orders: FailedOrders,
}

/// Why there is no new certificate.
enum Failure {
    /// No order was placed.
    SignIn(AnyError),
    Order(AnyError),
}

impl Renewer {
    /// Puts the stored certificate into use, if there is one.
    pub fn open(domain: &str, config: &Config, metrics: Arc<Metrics>) -> Self {
        let files = Files::new(&config.data, &config.acme_directory);
        let failed_orders = files.read(FAILED_ORDERS_FILE).ok().flatten();
        let mut renewer = Self {
            domain: domain.into(),
            directory: config.acme_directory.clone(),
            files,
            resolver: Resolver::new(),
            metrics,
            renews_at: 0,
            failed_orders: serde_json::from_slice(&failed_orders.unwrap_or_default())
                .unwrap_or_default(),
        };
        if let Err(error) = renewer.load() {
            let path = renewer.files.path(&certificate_file(domain));
            tracing::warn!(
                "cannot use {}, so it will be replaced: {error}",
                path.display()
            );
        }
        renewer
    }

    /// The TLS settings, which always serve the latest certificate.
    pub fn server_config(&self) -> Result<ServerConfig, rustls::Error> {
        self.resolver.clone().server_config()
    }

    /// Runs until it is dropped.
    pub async fn run(mut self) {
        let mut failures = 0;
        loop {
            let left = self.renews_at.saturating_sub(Now::read().unix_ms);
            if left > 0 {
                sleep(milliseconds(left).min(CHECK_EVERY)).await;
                continue;
            }
            self.wait_for_rate_limit().await;
            let wait = match self.renew().await {
                Ok(certificate) => {
                    failures = 0;
                    // If the clock is far ahead, even a new certificate looks due.
                    milliseconds(certificate.lifetime_ms() / 2).min(backoff::BETWEEN_CERTIFICATES)
                }
                Err(failure) => {
                    failures += 1;
                    self.report(&failure, failures)
                }
            };
            sleep(wait).await;
        }
    }

    fn load(&mut self) -> Result<(), AnyError> {
        if let Some(certificate) = stored_certificate(&self.files, &self.domain)? {
            self.install(&certificate, "the stored certificate");
        }
        Ok(())
    }

    fn install(&mut self, certificate: &Certificate, which: &str) {
        let key = certificate.key.clone();
        self.resolver.site.with(|site| *site = Some(key));
        self.renews_at = certificate.renews_at();
        self.metrics
            .certificate_expiry
            .set(certificate.expires_at / 1000);
        let until = clock::utc(certificate.expires_at);
        tracing::info!("serving {which} for {}, valid until {until}", self.domain);
    }

    async fn wait_for_rate_limit(&self) {
        let wait = self.failed_orders.wait(Now::read().unix_ms);
        if !wait.is_zero() {
            tracing::warn!(
                "waiting {} s before ordering a certificate again, to stay within the authority's rate limit",
                wait.as_secs()
            );
            sleep(wait).await;
        }
    }

    async fn renew(&mut self) -> Result<Certificate, Failure> {
        tracing::info!(
            "asking {} for a certificate for {}",
            self.directory,
            self.domain
        );
        let signing_in = order::sign_in(&self.directory, &self.files);
        let account = within(SIGN_IN_TIMEOUT, signing_in)
            .await
            .map_err(Failure::SignIn)?;
        // It counts as failed until it has succeeded, in case the server is stopped meanwhile.
        self.failed_orders.add(Now::read().unix_ms);
        self.save_failed_orders();
        let ordering = order::place(&account, &self.domain, &self.resolver);
        let ordered = within(ORDER_TIMEOUT, ordering).await;
        self.resolver.challenge.with(Option::take);
        let parsed = ordered.and_then(|pem| Ok((Certificate::parse(pem.as_bytes())?, pem)));
        let (certificate, pem) = parsed.map_err(Failure::Order)?;
        self.failed_orders = FailedOrders::default();
        self.save_failed_orders();
        self.save(&certificate_file(&self.domain), &pem);
        self.install(&certificate, "a new certificate");
        Ok(certificate)
    }

    fn save_failed_orders(&self) {
        self.save(
            FAILED_ORDERS_FILE,
            &serde_json::json!(self.failed_orders).to_string(),
        );
    }

    /// A failure is only logged, since what is in memory serves until the next restart.
    fn save(&self, name: &str, text: &str) {
        if let Err(error) = self.files.write(name, text.as_bytes()) {
            tracing::error!("cannot write {}: {error}", self.files.path(name).display());
        }
    }

    /// Logs a failure, and returns how long to wait after it.
    fn report(&self, failure: &Failure, count: u32) -> Duration {
        let domain = &self.domain;
        let (error, advice) = match failure {
            Failure::SignIn(error) => (
                error,
                format!(
                    "It could not sign in to {}. A private authority needs its root in SSL_CERT_FILE",
                    self.directory
                ),
            ),
            Failure::Order(error) => (
                error,
                format!("Check that {domain} points to this server, and that its port 443 is open"),
            ),
        };
        let causes = std::iter::successors(Some(&**error as &dyn Error), |&it| it.source());
        let cause = causes
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(": ");
        let cause = excerpt(&cause, LOGGED_CHARACTERS).replace(char::is_control, " ");
        let wait = backoff::after_failures(count, matches!(failure, Failure::Order(_)));
        tracing::warn!(
            "cannot get a certificate for {domain}: {cause}. {advice}. Trying again in {} s",
            wait.as_secs()
        );
        wait
    }
}

/// When the certificate that the server would start with expires, in Unix milliseconds.
pub fn stored_certificate_expiry(domain: &str, config: &Config) -> Result<Option<i64>, AnyError> {
    let files = Files::new(&config.data, &config.acme_directory);
    Ok(stored_certificate(&files, domain)?.map(|it| it.expires_at))
}

fn stored_certificate(files: &Files, domain: &str) -> Result<Option<Certificate>, AnyError> {
    let pem = files.read(&certificate_file(domain))?;
    pem.map(|pem| Certificate::parse(&pem)).transpose()
}

fn certificate_file(domain: &str) -> String {
    format!("{domain}.pem")
}

async fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, AnyError>>,
) -> Result<T, AnyError> {
    let late = |_| format!("no answer in {} s", limit.as_secs());
    timeout(limit, work).await.map_err(late)?
}

fn milliseconds(count: i64) -> Duration {
    Duration::from_millis(count.max(0).unsigned_abs())
}
