//! What the fuzzers and benchmarks reach in for. It promises nothing.

pub mod fuzz;
pub mod parts;
pub mod reviews;
