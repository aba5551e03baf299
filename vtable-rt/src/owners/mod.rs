//! What keeps a complete object alive.

pub(crate) mod held;
#[cfg(feature = "alloc")]
pub(crate) mod owned;
pub(crate) mod stack;
