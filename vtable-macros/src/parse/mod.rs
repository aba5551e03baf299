//! Tokens to syntax trees, with the checks that need no other class.

mod method;
mod methods;
mod options;
mod receiver;
mod request;
mod signature;
mod stated;
mod structure;

pub use method::{Kind, Method, OPERATOR_DELETE, OPERATOR_NEW};
pub use methods::Impl;
pub use options::{ClassOptions, MethodOptions};
pub use request::{Mode, Request};
pub use signature::{Parameter, Receiver, Signature, by_value};
pub use stated::{PartialOptions, Stated};
pub use structure::{Member, Struct};
