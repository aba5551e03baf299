//! Shows layouts and live tables.

#[cfg(feature = "alloc")]
mod dump;
mod layout;
#[cfg(feature = "alloc")]
mod name;
#[cfg(feature = "alloc")]
mod vtables;

#[cfg(feature = "alloc")]
pub use dump::dump;
pub use layout::{Layout, layout};
#[cfg(feature = "alloc")]
pub use name::type_name;
#[cfg(feature = "alloc")]
pub use vtables::{Inspect, Slot, Vtable, vtables};
