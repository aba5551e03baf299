//! The output formats.

pub mod changes;
pub mod json;
pub mod rust;
pub mod svg;
pub mod text;
