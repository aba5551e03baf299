//! The symbols of a `#[class(export)]`.

mod identity;

pub use identity::identity;
