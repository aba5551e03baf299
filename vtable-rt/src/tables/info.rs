//! What is known of a class at run time.

use super::TableInfo;
use crate::{Class, export::Export, partial::Partial, storage::route::Route};
use core::{any::TypeId, ffi::CStr};
use vtable_abi::{Abi, layout::Record};

/// One static per class, shared by all instances of a generic one. The class's RTTI leads here.
pub struct ClassInfo {
    /// The name to display.
    pub name: &'static str,
    /// The name in RTTI, if C++ defines the class. Only such classes are matched by name.
    pub cpp_type_name: Option<&'static CStr>,
    /// How to recognise it in the RTTI of a C++ subclass, if it can have one.
    pub export: Option<&'static Export>,
    /// The ABI of its tables.
    pub abi: Abi,
    /// A hash that all its declarations share. Casts compare it first, and constants have no other way.
    pub key: u32,
    /// Its direct bases.
    pub bases: &'static [BaseInfo],
    /// Its direct and indirect virtual bases.
    pub virtual_bases: &'static [BaseInfo],
    /// Its tables, in address order.
    pub tables: &'static [TableInfo],
    /// What it states, if it is known only in part.
    pub partial: Option<&'static Partial>,
}

/// A direct or virtual base.
pub struct BaseInfo {
    pub(crate) class: &'static ClassInfo,
    pub(crate) instance: Option<&'static TypeId>,
    pub(crate) route: Route,
}

impl BaseInfo {
    /// The `B` that is subobject number `subobject` of `class`.
    pub const fn of<B: Class>(class: &Record<'_>, subobject: usize) -> Self {
        Self { class: B::INFO, instance: B::INSTANCE, route: Route::to(class, subobject) }
    }
}

impl ClassInfo {
    /// Whether the RTTI of an object that C++ made can mention it.
    pub(crate) const fn is_known_to_cpp(&self) -> bool {
        self.cpp_type_name.is_some() || self.export.is_some()
    }

    /// A base by its position among the direct ones, followed by the virtual ones.
    pub(crate) const fn base(&self, index: u16) -> &'static BaseInfo {
        match (index as usize).checked_sub(self.bases.len()) {
            Some(index) => &self.virtual_bases[index],
            None => &self.bases[index as usize],
        }
    }

    /// To some vptr of a polymorphic class. Microsoft may have none but in a virtual base.
    pub(crate) const fn first_vptr(&self) -> Route {
        match self.tables {
            [first, ..] => first.route,
            [] => Route::HERE,
        }
    }
}
