//! What a binary says about its classes. This is also the JSON output.
//!
//! Addresses count from the image base, so that adding a module's load address finds them.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::Serialize;

/// An index into [`Binary::classes`].
pub type ClassId = usize;

#[derive(Serialize)]
pub struct Binary {
    pub format: &'static str,
    pub architecture: &'static str,
    pub pointer_size: u64,
    pub image_base: u64,
    /// Every class comes after its bases.
    #[serde(skip)]
    pub classes: Vec<Class>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Abi {
    Itanium,
    Microsoft,
}

#[derive(Serialize)]
pub struct Class {
    pub id: ClassId,
    pub name: Rc<str>,
    /// The name as RTTI spells it.
    pub type_name: String,
    pub abi: Abi,
    /// The address of its `type_info`, unless another library has that.
    pub type_info: Option<u64>,
    pub size: Option<u64>,
    pub bases: Vec<Base>,
    /// The class itself and then all its bases, depth first, each virtual base once.
    pub parts: Vec<Part>,
    pub tables: Vec<Table>,
    pub construction_tables: Vec<Construction>,
}

#[derive(Clone, Serialize)]
pub struct Base {
    pub class: ClassId,
    pub name: Rc<str>,
    /// Absent for a virtual base, whose place depends on the complete object.
    pub offset: Option<i64>,
    #[serde(rename = "virtual")]
    pub is_virtual: bool,
    #[serde(rename = "public")]
    pub is_public: bool,
    /// Itanium: where a table has this virtual base's offset, in bytes from slot 0.
    #[serde(skip)]
    pub offset_entry: Option<i64>,
}

/// A subobject of a complete object.
#[derive(Serialize)]
pub struct Part {
    pub class: ClassId,
    pub name: Rc<str>,
    pub offset: Option<i64>,
    #[serde(rename = "virtual")]
    pub is_virtual: bool,
    pub depth: usize,
}

#[derive(Serialize)]
pub struct Table {
    /// The address of slot 0, which is what a vptr holds.
    pub address: u64,
    /// Where the object has that vptr.
    pub offset: i64,
    /// The outermost part at that offset.
    pub part: Option<Rc<str>>,
    pub slots: Vec<Slot>,
}

/// The tables that an object has while one of its bases is built or destroyed.
#[derive(Serialize)]
pub struct Construction {
    pub class: ClassId,
    pub base: Rc<str>,
    /// False if the complete class is unknown. The tables are then listed with the base.
    pub in_this_class: bool,
    /// Their offsets count from the base.
    pub tables: Vec<Table>,
}

#[derive(Clone, Default, Serialize)]
pub struct Slot {
    pub kind: SlotKind,
    /// Absent for a null slot, and for a function of another library.
    pub address: Option<u64>,
    #[serde(flatten)]
    pub function: Option<Rc<Function>>,
    /// What a thunk adds to `this`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<i64>,
    #[serde(skip)]
    pub fingerprint: Option<Fingerprint>,
    /// The size that a deleting destructor passes to `operator delete`.
    #[serde(skip)]
    pub freed_size: Option<u64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SlotKind {
    #[default]
    Null,
    Method,
    Pure,
    Deleted,
    Destructor,
    DeletingDestructor,
}

/// A function that has a symbol.
#[derive(Serialize)]
pub struct Function {
    pub symbol: String,
    pub name: String,
    #[serde(skip)]
    pub member: Option<Member>,
}

/// The pieces of a C++ member function's name.
pub struct Member {
    pub class: String,
    pub method: String,
    /// From the opening parenthesis on.
    pub signature: String,
}

/// Hashes of a function's code that do not depend on where anything was linked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint {
    pub exact: u64,
    /// Without displacements, which change when fields or slots move.
    pub loose: u64,
}

impl Binary {
    /// The classes and all their bases, bases first.
    pub fn with_bases(&self, classes: &[&Class]) -> Vec<&Class> {
        let ids: BTreeSet<_> =
            classes.iter().flat_map(|class| &class.parts).map(|part| part.class).collect();
        ids.into_iter().map(|id| &self.classes[id]).collect()
    }
}

impl Class {
    pub fn table_at(&self, offset: i64) -> Option<&Table> {
        self.tables.iter().find(|table| table.offset == offset)
    }

    /// The bases that start at `offset`, outermost first.
    pub fn bases_at(&self, offset: i64) -> impl Iterator<Item = &Part> {
        self.parts[1..].iter().filter(move |part| part.offset == Some(offset))
    }
}

impl Slot {
    pub fn member(&self) -> Option<&Member> {
        self.function.as_ref()?.member.as_ref()
    }

    /// The function's name, or else what is known of it.
    pub fn label(&self) -> String {
        let note = match self.kind {
            SlotKind::Null => return "null".into(),
            SlotKind::Pure => return "pure virtual".into(),
            SlotKind::Deleted => return "deleted".into(),
            SlotKind::Method => None,
            SlotKind::Destructor => self.function.is_none().then_some("destructor"),
            SlotKind::DeletingDestructor => Some("deleting destructor"),
        };
        let name = self.function.as_ref().map(|function| function.name.clone());
        let notes = note.map(String::from).into_iter();
        let notes = notes.chain(self.adjustment.map(|by| format!("thunk, this {by:+}")));
        let words: Vec<_> = name.into_iter().chain(notes.map(|note| format!("[{note}]"))).collect();
        words.join(" ")
    }
}
