//! Rust classes against C++ compiled for the same target. Each module has its half in `cpp`.

mod calls;
mod casts;
mod deletion;
mod exceptions;
mod externs;
mod journal;
mod layout;
mod signatures;
mod tables;
mod values;
