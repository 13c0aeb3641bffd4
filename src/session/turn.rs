//! What every call into a session is given.

use crate::clock::Now;

/// The moment of one call, and where its output goes.
pub struct Turn<'a> {
    pub now: Now,
    pub out: &'a mut Vec<u8>,
}
