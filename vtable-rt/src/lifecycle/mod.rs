//! Construction and destruction, a level at a time.

mod bases;
pub(crate) mod construct;
pub(crate) mod destroy;
pub(crate) mod guard;
pub(crate) mod level;
pub(crate) mod member;
