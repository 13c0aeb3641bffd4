//! Reading the settings again, on SIGHUP or `admin reload`.

use crate::config::{ConfigError, Source};
use crate::hub::Hub;

/// Applies all of the settings or none, and logs the outcome. Returns the keys that need a restart.
pub fn reload(hub: &Hub, source: &Source) -> Result<Vec<&'static str>, ConfigError> {
    let mut config = source
        .load()
        .inspect_err(|error| tracing::error!("the old settings stay: {error}"))?;
    let fixed = config.keep_restart_only_keys(&hub.config());
    hub.reconfigure(config);
    if fixed.is_empty() {
        tracing::info!("settings reloaded");
    } else {
        tracing::warn!(
            "settings reloaded; these need a restart: {}",
            fixed.join(", ")
        );
    }
    Ok(fixed)
}
