//! A stored game that has been played back.

use std::sync::Arc;

use crate::game::Recording;
use crate::model::Timeline;

/// Every position of a finished game, and how it went in time.
pub struct Recorded {
    pub recording: Arc<Recording>,
    pub timeline: Timeline,
}
