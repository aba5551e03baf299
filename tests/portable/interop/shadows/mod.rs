//! Shadow tables, and RTTI of classes that Rust never declared.

mod host;
mod lifetime;
mod names;
mod numbered;
mod ours;
mod overrides;
mod stacking;
mod tables;
