//! Virtual tables: which there are, and what each slot holds.

mod builder;
mod construction;
mod itanium;
mod lost_slots;
mod microsoft;
mod overriders;
mod thunks;

pub use construction::{Construction, Group, VttEntry, add_detached, construction};
pub use lost_slots::{LostSlot, lost_slots};
pub use thunks::thunks;

use crate::{Abi, ClassId, Hierarchy};
use alloc::vec::Vec;

/// The table behind one vptr.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// The outermost subobject that starts with this vptr.
    pub subobject: usize,
    /// The table that this one was copied from before overriding and appending.
    pub origin: Option<Origin>,
    /// Itanium's vbase and vcall offsets, from word -3 downwards. Each is the distance from
    /// [`Self::subobject`] to the subobject given here.
    pub offsets: Vec<usize>,
    /// The slots, counted from the address that the vptr holds.
    pub slots: Vec<Slot>,
}

/// A table of a direct or virtual base or, for a construction table, of the class itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The base.
    pub subobject: usize,
    /// Its class.
    pub class: ClassId,
    /// The table's position among that class's tables.
    pub table: usize,
}

/// A method of one subobject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// The subobject.
    pub subobject: usize,
    /// Its class.
    pub class: ClassId,
    /// The method's position among that class's methods.
    pub method: usize,
}

/// One function pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The method that runs.
    pub overrider: Member,
    /// The method that callers of this slot have in mind. The overrider's result is converted to
    /// this one's.
    pub declared: Member,
    /// Which function of the method it is.
    pub role: Role,
    /// How it gets from the table's subobject to the overrider's.
    pub thunk: Thunk,
    /// Set if the slot exists only for a covariant result, and so perhaps not at all: the slot that
    /// `declared` would otherwise have taken over, in Microsoft always the method's first. See
    /// [`crate::covariance`].
    pub merges_with: Option<usize>,
    /// Whether the [`Table::origin`] has the same function here.
    pub is_inherited: bool,
}

impl Slot {
    /// The class and method that it is for, which are the same in each occurrence of that class.
    pub fn identity(&self) -> (ClassId, usize) {
        (self.declared.class, self.declared.method)
    }
}

/// The way from a table's subobject to that of an overrider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thunk {
    /// The distance that they have in a complete object, which may be 0.
    Fixed,
    /// Itanium: a fixed distance to the virtual base `base`, and then its vcall offset.
    Virtual {
        /// The virtual base or, if that is a lost primary base, the table's own subobject.
        base: usize,
        /// The position of that offset in the table of `base`; negative.
        word: isize,
    },
    /// Microsoft: the fixed distance, less the vtordisp that precedes the table's virtual base.
    Vtordisp,
    /// Microsoft: the same to the class itself, and from there through its vbtable, because the
    /// overrider lies in another virtual base.
    VtordispEx,
    /// Itanium: the slot came from a primary base that lies elsewhere in this object, and nothing
    /// calls it.
    Unused,
}

/// The functions that a virtual method can put in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An ordinary method.
    Method,
    /// Itanium's D1: destroys the object.
    CompleteDestructor,
    /// Itanium's D0: destroys the object and frees it.
    DeletingDestructor,
    /// Microsoft's only destructor slot: frees the object if its flags say so.
    ScalarDeletingDestructor,
}

/// A slot's place among the tables of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The table.
    pub table: usize,
    /// The slot in it.
    pub slot: usize,
}

/// How a class holds one of its virtual bases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VirtualBase {
    /// Its class.
    pub class: ClassId,
    /// Its subobject.
    pub subobject: usize,
    /// Where an object has its offset: a negative word of Itanium's first table, or a positive
    /// entry of Microsoft's first vbtable.
    pub entry: isize,
    /// Itanium: the subobject whose primary base it is, and whose address it has.
    pub shares: Option<usize>,
    /// Microsoft: whether a vtordisp precedes it.
    pub has_vtordisp: bool,
}

/// One of Microsoft's vbtables. Entry 0 leads from the vbptr back to `subobject`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vbtable {
    /// The innermost subobject that has this vbptr.
    pub subobject: usize,
    /// The virtual bases whose distances from the vbptr are the entries from 1 on.
    pub bases: Vec<usize>,
}

/// The tables of one class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tables {
    /// One per vptr, in address order.
    pub tables: Vec<Table>,
    /// For each method of the class, the slot that a call through this class uses, if it is
    /// virtual. For an Itanium destructor it is the first of the two.
    pub call_sites: Vec<Option<Position>>,
    /// The base that shares the class's vptr. In Itanium it may be virtual.
    pub primary_base: Option<usize>,
    /// Itanium: the virtual bases that were considered for the primary base, each with whether it
    /// is nearly empty. Clang goes by [size](crate::layout::Metrics::is_only_vptr) instead, and
    /// may choose another primary base where the two differ.
    pub primary_candidates: Vec<(ClassId, bool)>,
    /// Its virtual bases, in the order of their numbers.
    pub virtual_bases: Vec<VirtualBase>,
    /// Microsoft: one per vbptr.
    pub vbtables: Vec<Vbtable>,
    /// The subobjects whose vptrs a constructor or destructor takes from the VTT when the class is
    /// a base, each with its index there. The other vptrs get the class's own tables.
    pub vtt_entries: Vec<(usize, usize)>,
    /// Where the VTT of each direct or virtual base with virtual bases starts in this class's.
    pub sub_vtts: Vec<(usize, usize)>,
    /// The length of the VTT without the parts for virtual bases.
    pub base_vtt_len: usize,
    /// Pairs of methods that override one method of a virtual base, where neither is final. C++
    /// refuses such a class.
    pub ambiguities: Vec<(Member, Member)>,
    /// Microsoft: pairs of covariant slots that two paths to a virtual base have added. The ABI
    /// cannot express the class if both exist.
    pub conflicts: Vec<(Position, Position)>,
}

/// With the tables back to back: the word at which each has slot 0, and the number of words.
/// Covariant slots that may not exist are counted.
pub fn address_points<'a>(
    tables: impl IntoIterator<Item = &'a Table>,
    abi: Abi,
) -> (Vec<usize>, usize) {
    let mut end = 0;
    let point = |table: &Table| {
        let point = end + table.offsets.len() + abi.table_prefix();
        end = point + table.slots.len();
        point
    };
    (tables.into_iter().map(point).collect(), end)
}

impl Tables {
    /// The [`address_points`] of these tables.
    pub fn address_points(&self, abi: Abi) -> (Vec<usize>, usize) {
        address_points(&self.tables, abi)
    }

    /// The virtual base that is this subobject.
    pub fn virtual_base(&self, subobject: usize) -> Option<&VirtualBase> {
        let index = self.virtual_bases.binary_search_by_key(&subobject, |base| base.subobject);
        Some(&self.virtual_bases[index.ok()?])
    }

    fn virtual_base_mut(&mut self, subobject: usize) -> Option<&mut VirtualBase> {
        let index = self.virtual_bases.binary_search_by_key(&subobject, |base| base.subobject);
        Some(&mut self.virtual_bases[index.ok()?])
    }

    /// The subobject that a method's own code takes as `this`. Microsoft's is the base whose table
    /// it is called through, at the offset that it has in a complete object. A destructor goes by
    /// whole virtual bases.
    pub fn this_of(&self, method: usize, abi: Abi) -> usize {
        let Some(site) = self.call_sites[method].filter(|_| abi == Abi::Microsoft) else {
            return 0;
        };
        let table = &self.tables[site.table];
        if table.slots[site.slot].role == Role::Method {
            return table.subobject;
        }
        let roots = self.virtual_bases.iter().map(|base| base.subobject);
        roots.rev().find(|&root| root <= table.subobject).unwrap_or(0)
    }
}

/// The tables of every class in `hierarchy`, by [`ClassId`].
pub fn build(hierarchy: &Hierarchy, abi: Abi) -> Vec<Tables> {
    let mut built: Vec<Tables> = Vec::new();
    for class in hierarchy.ids() {
        let mut builder = builder::Builder::new(hierarchy, class, &built);
        match abi {
            Abi::Itanium => itanium::build(&mut builder),
            Abi::Microsoft => microsoft::build(&mut builder),
        }
        builder.lay_out_vtt(abi);
        builder.result.ambiguities = builder.dominance.ambiguities();
        built.push(builder.result);
    }
    built
}
