//! Reading the settings again, on SIGHUP or `admin reload`.

use crate::config::{ConfigError, Source};
use crate::hub::Hub;

/// Applies the settings whole or not at all, and logs which. Returns the keys that need a restart.
pub fn reload(hub: &Hub, source: &Source) -> Result<Vec<&'static str>, ConfigError> {
    let mut config = source
        .load()
        .inspect_err(|error| tracing::error!("the old settings stay: {error}"))?;
    let fixed = config.keep_fixed_keys(&hub.config());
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
