//! Shows layouts and live tables.

#[cfg(feature = "alloc")]
mod bases;
#[cfg(feature = "alloc")]
mod dump;
#[cfg(feature = "alloc")]
mod error;
#[cfg(feature = "std")]
mod find;
mod layout;
#[cfg(feature = "alloc")]
pub(crate) mod name;
#[cfg(feature = "alloc")]
mod vtables;

#[cfg(feature = "std")]
pub use find::{find_table, find_table_in};
pub use layout::{Layout, layout};
#[cfg(feature = "alloc")]
pub use {
    bases::{BaseClass, bases, cast_by_name},
    dump::dump,
    error::RttiError,
    name::type_name,
    vtables::{Inspect, Slot, Vtable, vtables},
};
