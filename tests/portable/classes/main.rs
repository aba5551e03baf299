//! Classes as Rust alone sees them.

mod allocations;
mod casts;
mod construction;
mod covariance;
mod generics;
mod inheritance;
mod inspection;
mod log;
mod methods;
mod panics;
mod searching_casts;
mod soundness;
mod virtual_bases;
