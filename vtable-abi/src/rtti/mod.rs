//! Run-time type information, as labelled data for an assembler.

mod itanium;
mod microsoft;

use crate::{
    Abi, ClassId, Hierarchy, Object, Target,
    names::Name,
    tables::{Group, Table, Tables},
};
use alloc::{format, string::String, vec::Vec};

/// The RTTI of one class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rtti {
    /// Its records. They refer to the records of its bases.
    pub records: Vec<Record>,
    /// For each table, the label of the record that slot -1 points to.
    pub table_records: Vec<String>,
    /// The same for the tables of each of [`Request::groups`]. These describe the group's class.
    pub group_records: Vec<Vec<String>>,
}

/// A run of data with a symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The symbol, as C would spell it.
    pub label: String,
    /// How it is linked.
    pub kind: Kind,
    /// Its contents.
    pub data: Vec<Datum>,
}

/// How a record is linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Read-only, and defined nowhere else.
    Unique,
    /// As `Unique`, but the C++ runtime writes to it.
    Writable,
    /// Read-only, and C++ may define it too. The linker keeps one copy.
    Shared,
}

/// One value in a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    /// The address of a record plus a number of bytes.
    Pointer(String, u64),
    /// The address of a C++ runtime symbol plus a number of bytes. A program without that runtime
    /// must still link.
    RuntimePointer(&'static str, u64),
    /// The 32-bit distance of a record from the start of the image.
    ImageRelative(String),
    /// A pointer-sized number.
    Word(Number),
    /// A 32-bit number.
    Int(Number),
    /// A string and its terminator.
    Text(String),
}

/// A number that may depend on layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// Known from the declarations.
    Fixed(i64),
    /// The offset of Microsoft's vbptr.
    Vbptr,
    /// `(offset << shift) + flags`, for the offset of a subobject in a complete object.
    Offset {
        /// The subobject's number.
        subobject: usize,
        /// The subobject that the offset counts from.
        from: usize,
        /// How many bits the offset is shifted left.
        shift: u32,
        /// What is added afterwards.
        flags: u8,
    },
}

/// Who holds the definition of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definer {
    /// We do, so C++ code may look to us for its RTTI symbols.
    Us,
    /// A C++ library does.
    Cpp {
        /// Whether some virtual method is neither pure nor inline.
        has_key_function: bool,
    },
}

/// The class to describe.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The class and its ancestors.
    pub hierarchy: &'a Hierarchy,
    /// The class.
    pub class: ClassId,
    /// Its tables.
    pub tables: &'a Tables,
    /// Its construction tables.
    pub groups: &'a [Group],
    /// Who defines it.
    pub definer: Definer,
    /// For each class, a program-wide unique prefix for the labels of its records.
    pub label: &'a dyn Fn(ClassId) -> String,
    /// The platform.
    pub target: Target,
}

/// Describes a class as the target's C++ runtime expects.
pub fn build(request: Request<'_>) -> Rtti {
    match request.target.abi {
        Abi::Itanium => itanium::build(request),
        Abi::Microsoft => microsoft::build(request),
    }
}

/// The symbol of the class's `type_info`, if its construction tables must point to the very record
/// that its own tables have.
///
/// A base under construction takes some vptrs from the VTT and others from its own tables, and
/// libstdc++ casts only between vptrs that lead to one record.
pub fn record_for_construction(name: &Name, tables: &Tables, target: Target) -> Option<String> {
    let is_in_vtt = |table: &Table| tables.vtt_entries.iter().any(|it| it.0 == table.subobject);
    let mixes_tables = !tables.virtual_bases.is_empty() && !tables.tables.iter().all(is_in_vtt);
    (target.abi == Abi::Itanium && name.private.is_none() && mixes_tables)
        .then(|| format!("_ZTI{}", name.type_name(target)))
}

fn int(value: usize) -> Datum {
    Datum::Int(Number::Fixed(value as i64))
}

fn has_repeated_base(object: &Object<'_>) -> bool {
    object.occurrences().iter().any(|&count| count > 1)
}
