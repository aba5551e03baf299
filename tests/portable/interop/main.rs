//! Rust classes against C++ compiled for the same target. Each module has its half in `cpp`.

mod calls;
mod casts;
mod deletion;
mod exceptions;
mod export;
mod export_values;
mod export_virtual;
mod externs;
mod inherited;
mod journal;
mod layout;
mod ownership;
mod partial;
mod shadows;
mod signatures;
mod tables;
mod undeclared;
mod values;
