//! Why a question about RTTI has no answer.

use alloc::{string::String, vec::Vec};
use core::fmt;

/// What [`bases`](crate::bases), [`cast_by_name`](crate::cast_by_name) or
/// [`find_table`](crate::find_table) did not find.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum RttiError {
    /// C++ made the object, which Rust sees as a `class`, without RTTI.
    NoRtti { class: String },
    /// The object's `class` is not `base` and does not derive from it.
    NoBase { class: String, base: String },
    /// The object's `class` has `base`, but `dynamic_cast` cannot reach it: it is private or repeated.
    Inaccessible { class: String, base: String },
    /// No loaded module has this file name.
    NoModule { module: String },
    /// The `class` has no table with RTTI in that `module`, or in any.
    NoClass { class: String, module: Option<String> },
    /// The `class` has tables only for the vptrs at other `offsets`.
    NoVptr { class: String, offset: usize, offsets: Vec<usize> },
    /// One module has several `tables` that fit. Classes in anonymous namespaces can share a name,
    /// and an Itanium class with virtual bases has a construction table for each subclass.
    Ambiguous { class: String, tables: Vec<usize> },
}

impl fmt::Display for RttiError {
    #[inline]
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRtti { class } => write!(out, "this `{class}` was compiled without RTTI"),
            Self::NoBase { class, base } => write!(out, "`{class}` has no base `{base}`"),
            Self::Inaccessible { class, base } => {
                write!(out, "`{base}` is a private or ambiguous base of `{class}`")
            }
            Self::NoModule { module } => write!(out, "no module `{module}` is loaded"),
            Self::NoClass { class, module: Some(module) } => {
                write!(out, "`{module}` has no table with RTTI for `{class}`")
            }
            Self::NoClass { class, module: None } => {
                write!(out, "no loaded module has a table with RTTI for `{class}`")
            }
            Self::NoVptr { class, offset, offsets } => {
                write!(out, "`{class}` has no vptr at offset {offset}, only at {offsets:?}")
            }
            Self::Ambiguous { class, tables } => write!(
                out,
                "{} tables fit `{class}`; take the vptr of a live object instead",
                tables.len()
            ),
        }
    }
}

impl core::error::Error for RttiError {}
