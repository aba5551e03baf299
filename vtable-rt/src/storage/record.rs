//! Runs the layout rules on a class's real types, and checks that Rust's struct came out the same.

use super::{IsHead, Storage};
use core::{
    cell::{Cell, UnsafeCell},
    marker::PhantomData,
    mem::needs_drop,
};
use vtable_abi::Abi;
use vtable_abi::layout::{
    Base, Field, Metrics, Parts, Record, Shape, Stated, VirtualBase, place, place_partial,
};

/// A class with so many non-virtual direct bases, fields and virtual bases, laid out.
pub struct Plan<const BASES: usize, const FIELDS: usize, const VIRTUALS: usize> {
    /// Its sizes.
    pub metrics: Metrics,
    /// Its bases, placed.
    pub bases: [Base<'static>; BASES],
    /// Its virtual bases, placed.
    pub virtual_bases: [VirtualBase<'static>; VIRTUALS],
    /// Its fields, placed.
    pub fields: [Field<'static>; FIELDS],
}

impl<const BASES: usize, const FIELDS: usize, const VIRTUALS: usize> Plan<BASES, FIELDS, VIRTUALS> {
    /// Lays the class out.
    #[track_caller]
    pub const fn new(
        shape: Shape,
        mut bases: [Base<'static>; BASES],
        mut fields: [Field<'static>; FIELDS],
        mut virtual_bases: [VirtualBase<'static>; VIRTUALS],
    ) -> Self {
        let metrics = place(
            shape,
            Parts { bases: &mut bases, virtual_bases: &mut virtual_bases, fields: &mut fields },
        );
        assert!(
            metrics.align <= 1 << 16,
            "a class can be aligned to at most 65536 bytes; box the field that needs more"
        );
        assert!(
            !matches!(shape.packing, Some(packing) if metrics.align > packing || VIRTUALS > 0),
            "a packed class can have no virtual base, and no part that is aligned more strictly; declare such a field as `vtable_rt::imported::Unaligned<…>`"
        );
        Self { metrics, bases, virtual_bases, fields }
    }

    /// Lays the class out anew, as a partial class.
    pub const fn partial(mut self, stated: Stated<'_>) -> Self {
        let parts =
            Parts { bases: &mut self.bases, virtual_bases: &mut [], fields: &mut self.fields };
        self.metrics = place_partial(self.metrics.shape, parts, stated);
        self
    }

    /// The bytes between a Microsoft vfptr's padding, if any, and the first field.
    pub const fn head(&self) -> usize {
        let end = if FIELDS == 0 { self.metrics.fields_start } else { self.fields[0].offset };
        end - self.metrics.vfptr_shift
    }

    /// The bytes after the last field.
    pub const fn tail(&self) -> usize {
        let end = match self.fields.last() {
            Some(last) => rust_end(last),
            None => self.metrics.fields_start,
        };
        rust_size(&self.metrics, VIRTUALS) - end
    }

    /// The bytes between a field and the one before it.
    pub const fn gap(&self, field: usize) -> usize {
        self.fields[field].offset - rust_end(&self.fields[field - 1])
    }

    /// The bytes that a complete object needs after the Rust struct. With `slack`, they suffice
    /// whatever fields are added.
    pub const fn virtual_bytes(&self, slack: bool) -> usize {
        let Metrics { size, align, base_size, .. } = self.metrics;
        if slack {
            size - base_size + 2 * align
        } else {
            size.saturating_sub(rust_size(&self.metrics, VIRTUALS))
        }
    }

    /// Fails the build unless `T`, whose fields are at `offsets`, has this layout, and the bases
    /// are where `shared` has them. All instances of a generic class share one RTTI.
    #[track_caller]
    pub const fn verify<T: Storage>(&self, offsets: [usize; FIELDS], shared: &Record<'_>) {
        let mut index = 0;
        while index < FIELDS {
            let field = &self.fields[index];
            assert!(
                field.size > 0
                    || !matches!(field.record, Some(record) if record.metrics.shape.is_empty),
                "an empty C++ struct takes a byte as a member; declare this field's type with `#[class]`, or give it a `u8`"
            );
            assert!(
                offsets[index] == field.offset,
                "C++ leaves a gap before a field here, for a virtual base or to keep two empty objects apart; declare the gap as a field of `u8`s"
            );
            index += 1;
        }
        index = 0;
        while index < BASES {
            assert!(
                self.bases[index].offset == shared.bases[index].offset,
                "on this target the bases would move with the alignment of a type argument; derive from a class that has a virtual method, or box the field"
            );
            index += 1;
        }
        assert!(
            VIRTUALS == 0
                || matches!(self.metrics.shape.abi, Abi::Itanium)
                || FIELDS == shared.fields.len(),
            "in the Microsoft ABI, virtual bases cannot move with a type argument; hold the value in a `Box<dyn Trait>`"
        );
        let is_empty_struct = self.metrics.shape.is_pod && self.metrics.shape.is_empty;
        assert!(
            is_empty_struct
                || (size_of::<T>() == rust_size(&self.metrics, VIRTUALS)
                    && size_of::<T::Complete>() >= self.metrics.size
                    && align_of::<T>() == self.metrics.base_align
                    && align_of::<T::Complete>() == self.metrics.align),
            "Rust cannot give this generic class the size that C++ would; put a non-generic field first"
        );
    }
}

/// The size of a class's Rust struct, which leaves out its virtual bases.
const fn rust_size(class: &Metrics, virtual_bases: usize) -> usize {
    if virtual_bases == 0 { class.size } else { class.base_size.next_multiple_of(class.base_align) }
}

const fn rust_end(field: &Field<'_>) -> usize {
    field.offset
        + match field.record {
            Some(Record { metrics, virtual_bases: bases @ [_, ..], .. }) => {
                rust_size(metrics, bases.len())
            }
            _ => field.size,
        }
}

/// Describes a base. `id` is the class that the macros believe `B` to be.
#[track_caller]
pub const fn base<B: Storage>(id: u64, instance: u64) -> Base<'static> {
    assert!(
        B::RECORD.id == id,
        "this base's name means one class as a type and another as a macro; import it with one `use`"
    );
    Base { record: B::RECORD, instance, offset: 0 }
}

/// Describes a field. `record` is `Probe::<T>::RECORD`.
#[track_caller]
pub const fn field<T>(
    name: &'static str,
    type_name: &'static str,
    record: Option<&'static Record<'static>>,
    instance: u64,
) -> Field<'static> {
    let (mut size, mut align) = (size_of::<T>(), align_of::<T>());
    if let Some(Record { metrics, virtual_bases: bases @ [_, ..], .. }) = record {
        assert!(
            size == rust_size(metrics, bases.len()),
            "Rust cannot space an array of objects that have virtual bases; declare a field for each"
        );
        (size, align) = (metrics.size, metrics.align);
    }
    Field { name, type_name, size, align, record, instance, offset: 0 }
}

/// Describes a field that no destructor visits, because of how its type is spelt.
#[track_caller]
pub const fn scalar<T>(name: &'static str, type_name: &'static str) -> Field<'static> {
    let (size, align, needs_drop) = const { (size_of::<T>(), align_of::<T>(), needs_drop::<T>()) };
    assert!(!needs_drop, "a field of a type with this name must need no drop; rename the type");
    Field { name, type_name, size, align, record: None, instance: 0, offset: 0 }
}

/// Asks about a type. A path finds the inherent constant if its bound holds, and the default if not.
pub struct Probe<T>(PhantomData<T>);

impl<T: Objects> Probe<T> {
    /// The class of the objects.
    pub const RECORD: Option<&'static Record<'static>> = Some(T::Class::RECORD);
}

impl<T: Storage<Head: IsHead>> Probe<T> {
    /// 1 for a class.
    pub const OBJECTS: usize = 1;
}

#[allow(drop_bounds)]
impl<T: Drop> Probe<T> {
    /// Whether it has an `impl Drop` of its own.
    pub const DROP: ImplDrop<true> = ImplDrop;
}

/// See [`Probe`].
pub trait ProbeDefaults {
    /// No class.
    const RECORD: Option<&'static Record<'static>> = None;
    /// 0 for a value.
    const OBJECTS: usize = 0;
    /// No `impl Drop`.
    const DROP: ImplDrop<false> = ImplDrop;
}

impl<T> ProbeDefaults for Probe<T> {}

/// Whether a type has an `impl Drop`.
pub struct ImplDrop<const EXISTS: bool>;

impl<const EXISTS: bool> ImplDrop<EXISTS> {
    /// Compiles only if there is none.
    pub const fn refuse(self)
    where
        Self: Absent,
    {
    }
}

#[diagnostic::on_unimplemented(
    message = "a class cannot have `impl Drop`",
    label = "move the code of its `impl Drop` to `fn drop(&self)` in its `#[methods]` block"
)]
pub trait Absent {}

#[diagnostic::do_not_recommend]
impl Absent for ImplDrop<false> {}

/// What C++ would declare as an object or an array of objects.
pub trait Objects {
    type Class: Storage;
}

impl<T: Storage> Objects for T {
    type Class = T;
}

impl<T: Objects, const N: usize> Objects for [T; N] {
    type Class = T::Class;
}

impl<T: Objects> Objects for Cell<T> {
    type Class = T::Class;
}

impl<T: Objects> Objects for UnsafeCell<T> {
    type Class = T::Class;
}
