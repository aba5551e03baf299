//! Describes class hierarchies, and compares their C++ and Rust objects. See `docs/conformance.md`.
//!
//! Nothing here knows a rule of either ABI, or depends on the crates under test.

mod arena;
mod excuse;
pub mod family;
pub mod hooks;
mod notation;
pub mod object;
pub mod operation;
mod plan;
mod rules;
pub mod run;
mod session;
mod transcript;
