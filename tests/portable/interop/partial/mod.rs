//! Classes of which Rust knows a few slots and offsets.

mod linked;
mod resolved;

const WORD: usize = size_of::<usize>();
const IS_MICROSOFT: bool = cfg!(target_env = "msvc");
/// The slots of a virtual destructor.
const DESTRUCTOR: usize = if IS_MICROSOFT { 1 } else { 2 };
