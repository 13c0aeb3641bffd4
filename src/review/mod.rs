//! Finding where a finished game went wrong. `docs/review.md` has the method.

mod judge;
mod reviewer;
#[cfg(any(test, feature = "internals"))]
pub mod sample;
#[cfg(test)]
mod tests;

pub use reviewer::Reviewer;
