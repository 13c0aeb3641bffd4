//! Internal entry points for the fuzzers and benchmarks. They are not a stable
//! API.

pub mod fuzz;
pub mod parts;
pub mod reviews;
