//! Classes that C++ can construct and derive from.
//!
//! C++ writes the RTTI of its own subclasses, and a name in it is no proof: two libraries can each
//! export a class of that name. [`Export`] asks which of them the C++ code was linked against.

#[cfg(all(target_env = "msvc", feature = "alloc"))]
pub(crate) mod arrays;
pub(crate) mod describe;
#[cfg(not(windows))]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(not(windows))]
pub use unix::Export;
#[cfg(windows)]
pub use windows::{Export, Lineage};
