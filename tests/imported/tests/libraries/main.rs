//! Debian's libraries through imported declarations. The C++ that drives the subclasses is that of
//! `tests/libraries`, where they derive from hand-written ones.

// Only the host has the libraries.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod box2d;
mod leveldb;
mod snappy;
mod standard;
mod tinyxml2;
mod xerces;

use vtable_imported as _;
