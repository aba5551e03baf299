//! The output formats.

pub mod changes;
mod declared;
pub mod json;
pub mod rust;
pub mod svg;
pub mod text;
