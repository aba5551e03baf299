//! Rust classes against C++ compiled for the same target.

mod signatures;
