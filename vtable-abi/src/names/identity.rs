//! The records by which an exported class is recognised outside Windows.

use super::Name;
use crate::{
    Target,
    rtti::{Datum, Kind, Record},
};
use alloc::{format, string::String, vec};

/// The symbols of an exported Itanium class's identity.
#[derive(Clone, Debug)]
pub struct Identity {
    /// The `type_info` that C++ subclasses point to.
    pub type_info: String,
    /// A word that points to our own record. Where several libraries export the class, the dynamic
    /// linker picks this word from the library that it picks the class from.
    pub owner: Record,
}

impl Identity {
    /// For the class whose tables point to the record `label`.
    pub fn new(name: &Name, label: &str, target: Target) -> Self {
        let type_name = name.type_name(target);
        // As a kind of type name, the word is exported wherever those are.
        let owner = Record {
            label: format!("_ZTS{type_name}.owner"),
            kind: Kind::Shared,
            data: vec![Datum::Pointer(label.into(), 0)],
        };
        Self { type_info: format!("_ZTI{type_name}"), owner }
    }
}
