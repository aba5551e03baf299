//! Sizes and offsets, as `const fn`s.

mod itanium;
mod microsoft;
mod partial;

pub use partial::{Extent, Stated, place_partial};

use crate::Abi;

/// A class whose layout is known.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// The name to display.
    pub name: &'a str,
    /// Equal for records of one C++ class or class template.
    pub id: u64,
    /// Its sizes.
    pub metrics: Metrics,
    /// Its direct, non-virtual bases, in declaration order.
    pub bases: &'a [Base<'a>],
    /// Its direct and indirect virtual bases, in the order of their numbers.
    pub virtual_bases: &'a [VirtualBase<'a>],
    /// Its own fields, in declaration order.
    pub fields: &'a [Field<'a>],
}

/// A base.
#[derive(Clone, Copy, Debug)]
pub struct Base<'a> {
    /// The base class.
    pub record: &'a Record<'a>,
    /// Tells instances of one class template apart; 0 for other classes.
    pub instance: u64,
    /// Filled in by [`place`].
    pub offset: usize,
}

/// A virtual base. What it says besides `base` comes from the class's tables.
#[derive(Clone, Copy, Debug)]
pub struct VirtualBase<'a> {
    /// The base, and its offset in a complete object.
    pub base: Base<'a>,
    /// Its position among all direct bases, if it is one. Layout does not depend on it.
    pub position: Option<usize>,
    /// Its position in the order of construction.
    pub rank: usize,
    /// Where an object has its offset: a word of Itanium's table, or an entry of the vbtable.
    pub entry: isize,
    /// Itanium: the subobject whose address it has.
    pub shares: Option<usize>,
    /// Microsoft: whether a vtordisp precedes it.
    pub has_vtordisp: bool,
}

/// A data member.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// The member's name.
    pub name: &'a str,
    /// Its type, to display.
    pub type_name: &'a str,
    /// Its `sizeof`.
    pub size: usize,
    /// Its `alignof`.
    pub align: usize,
    /// Its class, if it is an object or an array of objects.
    pub record: Option<&'a Record<'a>>,
    /// See [`Base::instance`].
    pub instance: u64,
    /// Filled in by [`place`].
    pub offset: usize,
}

/// What layout needs to know of a class besides its bases and fields.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The ABI whose rules apply.
    pub abi: Abi,
    /// The size and alignment of a vptr.
    pub pointer_size: usize,
    /// Whether it starts with a vptr, its own or a base's.
    pub has_vptr: bool,
    /// Whether it has no table and no data, in itself or in a base.
    pub is_empty: bool,
    /// Whether it is a plain C struct, whose tail padding is never reused.
    pub is_pod: bool,
    /// The `alignas` on the class, or 1.
    pub min_align: usize,
    /// The `#pragma pack` around the class. It lowers the alignment of a vptr of its own; its bases
    /// and fields must already be aligned to no more, and it must have no virtual base.
    pub packing: Option<usize>,
}

impl Shape {
    const fn vptr_align(&self) -> usize {
        match self.packing {
            Some(packing) if packing < self.pointer_size => packing,
            _ => self.pointer_size,
        }
    }
}

/// The result of laying out a class.
#[derive(Clone, Copy, Debug)]
pub struct Metrics {
    /// What was laid out.
    pub shape: Shape,
    /// `sizeof`. On 32-bit Microsoft it need not be a multiple of `align`.
    pub size: usize,
    /// `alignof`.
    pub align: usize,
    /// The bytes that it takes as a base (nvsize).
    pub base_size: usize,
    /// Its alignment without its virtual bases (nvalign).
    pub base_align: usize,
    /// Where the vptr and the bases end and fields may begin.
    pub fields_start: usize,
    /// How far a Microsoft vfptr of its own pushed everything else back; otherwise 0.
    pub vfptr_shift: usize,
    /// The offset of the Microsoft vbptr, its own or a base's; otherwise 0.
    pub vbptr: usize,
    /// How many subobjects it has outside its virtual bases, itself included.
    pub subobjects: usize,
    /// Set if only some of its members are declared.
    pub partial: Option<Extent>,
    /// The strictest `alignas` within it, or 0.
    required_align: usize,
    holds_empty_class: bool,
    leads_with_empty_base: bool,
    ends_with_empty_object: bool,
}

impl Metrics {
    /// Whether it takes no more room as a base than its vptr.
    pub const fn is_only_vptr(&self) -> bool {
        self.shape.has_vptr && self.base_size == self.shape.pointer_size
    }
}

/// The parts of a class, which [`place`] gives their offsets.
pub struct Parts<'p, 'a> {
    /// See [`Record::bases`].
    pub bases: &'p mut [Base<'a>],
    /// See [`Record::virtual_bases`].
    pub virtual_bases: &'p mut [VirtualBase<'a>],
    /// See [`Record::fields`].
    pub fields: &'p mut [Field<'a>],
}

/// Lays out a class: sets the offset of each base and field, and returns the sizes.
pub const fn place(shape: Shape, mut parts: Parts<'_, '_>) -> Metrics {
    let mut metrics = Metrics {
        shape,
        size: 0,
        align: 1,
        base_size: 0,
        base_align: 1,
        fields_start: 0,
        vfptr_shift: 0,
        vbptr: 0,
        subobjects: 1,
        partial: None,
        required_align: 0,
        holds_empty_class: shape.is_empty,
        leads_with_empty_base: false,
        ends_with_empty_object: false,
    };
    let mut index = 0;
    while index < parts.bases.len() {
        metrics.subobjects += parts.bases[index].record.metrics.subobjects;
        index += 1;
    }
    match shape.abi {
        Abi::Itanium => itanium::place(&mut metrics, &mut parts),
        Abi::Microsoft => microsoft::place(&mut metrics, &mut parts),
    }
    // A class of nothing but zero-sized Rust fields has no C++ twin, and keeps Rust's size.
    if shape.is_empty {
        metrics.size = max(metrics.size, metrics.align);
    }
    metrics
}

impl<'a> Record<'a> {
    /// The virtual base that holds a subobject, if any, and the subobject's offset from there or
    /// else from the class.
    ///
    /// # Panics
    /// If the class has no such subobject.
    pub const fn locate(&self, mut subobject: usize) -> (Option<&'a VirtualBase<'a>>, usize) {
        let (mut part, mut root, mut later) = (self, None, self.virtual_bases);
        while subobject >= part.metrics.subobjects {
            subobject -= part.metrics.subobjects;
            let [next, rest @ ..] = later else { panic!("the class has no such subobject") };
            (part, root, later) = (next.base.record, Some(next), rest);
        }
        let (mut bases, mut offset) = (part.bases, 0);
        while subobject > 0 {
            subobject -= 1;
            let mut index = 0;
            while subobject >= bases[index].record.metrics.subobjects {
                subobject -= bases[index].record.metrics.subobjects;
                index += 1;
            }
            offset += bases[index].offset;
            bases = bases[index].record.bases;
        }
        (root, offset)
    }

    /// The offset of a subobject in a complete object, by its number.
    ///
    /// # Panics
    /// If the class has no such subobject.
    pub const fn offset_of(&self, subobject: usize) -> usize {
        match self.locate(subobject) {
            (Some(root), offset) => root.base.offset + offset,
            (None, offset) => offset,
        }
    }
}

/// The non-virtual base whose vptr the class shares: the first one that starts with any.
const fn primary_base(bases: &[Base<'_>]) -> Option<usize> {
    let mut index = 0;
    while index < bases.len() {
        if bases[index].record.metrics.shape.has_vptr {
            return Some(index);
        }
        index += 1;
    }
    None
}

pub(crate) const fn max(left: usize, right: usize) -> usize {
    if left > right { left } else { right }
}
