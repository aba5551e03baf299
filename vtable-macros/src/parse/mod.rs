//! Tokens to syntax trees, with the checks that need no other class.

mod method;
mod methods;
mod options;
mod request;
mod structure;

pub use method::{Kind, Method, Signature};
pub use methods::Impl;
pub use options::{ClassOptions, MethodOptions};
pub use request::{Mode, Request};
pub use structure::{Member, Struct};
