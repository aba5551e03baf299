//! What is known of a class at run time.

use crate::{Class, cast::index::CastIndex, export::Export, tables::TableInfo};
use core::{any::TypeId, ffi::CStr};
use vtable_abi::Abi;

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
    /// Its hash in every [`CastIndex`].
    pub key: u32,
    /// Its direct bases.
    pub bases: &'static [BaseInfo],
    /// Its tables, in address order.
    pub tables: &'static [TableInfo],
    /// Where each of its classes lies.
    pub casts: &'static CastIndex,
}

/// A direct base.
pub struct BaseInfo {
    pub(crate) class: &'static ClassInfo,
    pub(crate) instance: Option<&'static TypeId>,
    pub(crate) offset: usize,
}

impl BaseInfo {
    /// A `B` at `offset`.
    pub const fn of<B: Class>(offset: usize) -> Self {
        Self { class: B::INFO, instance: B::INSTANCE, offset }
    }
}

impl ClassInfo {
    /// The offset of a table's vptr.
    pub(crate) const fn vptr_offset(&self, mut table: usize) -> usize {
        let (mut class, mut offset) = (self, 0);
        while let (1.., Some((base, inherited))) = (table, class.tables[table].origin) {
            let base = &class.bases[base as usize];
            (class, table, offset) = (base.class, inherited as usize, offset + base.offset);
        }
        offset
    }
}
