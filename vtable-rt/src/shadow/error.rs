//! Why an object cannot be shadowed.

use crate::Missing;
use core::fmt;

/// What stopped [`Shadow::attach`](crate::Shadow::attach).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum ShadowError {
    /// The object already has a shadow whose `state` is of this type.
    Repeated { state: &'static str },
    /// A table of this `class` lies in no loaded module, so its length is unknown. Another library
    /// may have replaced it.
    UnknownTable { class: &'static str },
    /// The object's table ends before the `slot` that this `class` declares for `method`.
    NoSlot { class: &'static str, method: &'static str, slot: usize },
    /// The resolver of a slot that the shadow needs has failed.
    Unresolved(Missing),
    /// A vptr of this `class` is not aligned, so it cannot be replaced in one step.
    Misaligned { class: &'static str },
    /// This `class` lies among the constants of a module, as a `static const` object may.
    ReadOnly { class: &'static str },
}

impl fmt::Display for ShadowError {
    #[inline]
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Repeated { state } => write!(out, "the object already has a shadow `{state}`"),
            Self::UnknownTable { class } => {
                write!(out, "the table of this `{class}` lies in no loaded module")
            }
            Self::NoSlot { class, method, slot } => {
                write!(out, "the object's table has no slot {slot} for `{class}::{method}`")
            }
            Self::Unresolved(missing) => write!(out, "cannot resolve {missing}"),
            Self::Misaligned { class } => write!(out, "a vptr of this `{class}` is not aligned"),
            Self::ReadOnly { class } => write!(out, "this `{class}` lies in read-only memory"),
        }
    }
}

impl core::error::Error for ShadowError {}
