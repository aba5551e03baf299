//! Sizes and offsets, as `const fn`s.

mod itanium;
mod microsoft;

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
    /// Its direct bases, in declaration order.
    pub bases: &'a [Base<'a>],
    /// Its own fields, in declaration order.
    pub fields: &'a [Field<'a>],
}

/// A direct base.
#[derive(Clone, Copy, Debug)]
pub struct Base<'a> {
    /// The base class.
    pub record: &'a Record<'a>,
    /// Tells instances of one class template apart; 0 for other classes.
    pub instance: u64,
    /// Filled in by [`place`].
    pub offset: usize,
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
    /// Whether it or a base has a virtual method.
    pub is_dynamic: bool,
    /// Whether it has no vptr and no data, in itself or in a base.
    pub is_empty: bool,
    /// Whether it is a plain C struct, whose tail padding is never reused.
    pub is_pod: bool,
    /// The `alignas` on the class, or 1.
    pub min_align: usize,
}

/// The result of laying out a class.
#[derive(Clone, Copy, Debug)]
pub struct Metrics {
    /// What was laid out.
    pub shape: Shape,
    /// `sizeof`.
    pub size: usize,
    /// `alignof`.
    pub align: usize,
    /// The bytes that it takes as a base (nvsize).
    pub base_size: usize,
    /// Where the vptr and the bases end and fields may begin.
    pub fields_start: usize,
    /// How far a Microsoft vfptr of its own pushed everything else back; otherwise 0.
    pub vfptr_shift: usize,
    /// How many subobjects it has, itself included.
    pub subobjects: usize,
    holds_empty_class: bool,
    leads_with_empty_base: bool,
    ends_with_empty_object: bool,
}

/// Lays out a class: sets the offset of each base and field, and returns the sizes.
pub const fn place(shape: Shape, bases: &mut [Base<'_>], fields: &mut [Field<'_>]) -> Metrics {
    let mut metrics = Metrics {
        shape,
        size: 0,
        align: 1,
        base_size: 0,
        fields_start: 0,
        vfptr_shift: 0,
        subobjects: 1,
        holds_empty_class: shape.is_empty,
        leads_with_empty_base: false,
        ends_with_empty_object: false,
    };
    let mut index = 0;
    while index < bases.len() {
        metrics.subobjects += bases[index].record.metrics.subobjects;
        index += 1;
    }
    match shape.abi {
        Abi::Itanium => itanium::place(&mut metrics, bases, fields),
        Abi::Microsoft => microsoft::place(&mut metrics, bases, fields),
    }
    metrics.align = max(metrics.align, shape.min_align);
    // A class of nothing but zero-sized Rust fields has no C++ twin, and keeps Rust's size.
    let least = if shape.is_empty { 1 } else { 0 };
    metrics.size = max(metrics.base_size, least).next_multiple_of(metrics.align);
    if shape.is_pod && !shape.is_empty && matches!(shape.abi, Abi::Itanium) {
        metrics.base_size = metrics.size;
    }
    metrics
}

impl Record<'_> {
    /// The offset of a subobject, by its number.
    ///
    /// # Panics
    /// If the class has no such subobject.
    pub const fn offset_of(&self, mut subobject: usize) -> usize {
        let (mut bases, mut offset) = (self.bases, 0);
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
        offset
    }
}

/// The base whose vptr the class shares: the first one that has any.
const fn primary_base(bases: &[Base<'_>]) -> Option<usize> {
    let mut index = 0;
    while index < bases.len() {
        if bases[index].record.metrics.shape.is_dynamic {
            return Some(index);
        }
        index += 1;
    }
    None
}

pub(crate) const fn max(left: usize, right: usize) -> usize {
    if left > right { left } else { right }
}
