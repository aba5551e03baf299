//! Classes as Rust alone sees them.
