//! Runs the layout rules on a class's real types, and checks that Rust's struct came out the same.

use crate::storage::{IsHead, Storage};
use core::{
    cell::{Cell, UnsafeCell},
    marker::PhantomData,
};
use vtable_abi::layout::{Base, Field, Metrics, Parts, Record, Shape, place};

/// A class with `BASES` direct bases and `FIELDS` fields, laid out.
pub struct Plan<const BASES: usize, const FIELDS: usize> {
    /// Its sizes.
    pub metrics: Metrics,
    /// Its bases, placed.
    pub bases: [Base<'static>; BASES],
    /// Its fields, placed.
    pub fields: [Field<'static>; FIELDS],
}

impl<const BASES: usize, const FIELDS: usize> Plan<BASES, FIELDS> {
    /// Lays the class out.
    #[track_caller]
    pub const fn new(
        shape: Shape,
        mut bases: [Base<'static>; BASES],
        mut fields: [Field<'static>; FIELDS],
    ) -> Self {
        let metrics =
            place(shape, Parts { bases: &mut bases, virtual_bases: &mut [], fields: &mut fields });
        assert!(
            metrics.align <= 1 << 16,
            "a class can be aligned to at most 65536 bytes; box the field that needs more"
        );
        Self { metrics, bases, fields }
    }

    /// The bytes between a Microsoft vfptr's padding, if any, and the first field.
    pub const fn head(&self) -> usize {
        let end = if FIELDS == 0 { self.metrics.fields_start } else { self.fields[0].offset };
        end - self.metrics.vfptr_shift
    }

    /// The bytes after the last field.
    pub const fn tail(&self) -> usize {
        let end = match self.fields.last() {
            Some(last) => last.offset + last.size,
            None => self.metrics.fields_start,
        };
        self.metrics.size - end
    }

    /// Fails the build unless `T`, whose fields are at `offsets`, has this layout, and the bases
    /// are where `shared` has them. All instances of a generic class share one RTTI.
    #[track_caller]
    pub const fn verify<T>(&self, offsets: [usize; FIELDS], shared: &Record<'_>) {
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
                "C++ leaves a gap before a field here to keep two empty objects apart; declare the gap as a `u8` field"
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
        let is_empty_struct = self.metrics.shape.is_pod && self.metrics.shape.is_empty;
        assert!(
            (size_of::<T>() == self.metrics.size || is_empty_struct)
                && align_of::<T>() == self.metrics.align,
            "Rust cannot give this generic class the size that C++ would; put a non-generic field first"
        );
    }
}

/// Describes a direct base. `id` is the class that the macros believe `B` to be.
#[track_caller]
pub const fn base<B: Storage>(id: u64, instance: u64) -> Base<'static> {
    assert!(
        B::RECORD.id == id,
        "this base's name means one class as a type and another as a macro; import it with one `use`"
    );
    Base { record: B::RECORD, instance, offset: 0 }
}

/// Describes a field. `record` is `Probe::<T>::RECORD`.
pub const fn field<T>(
    name: &'static str,
    type_name: &'static str,
    record: Option<&'static Record<'static>>,
    instance: u64,
) -> Field<'static> {
    Field {
        name,
        type_name,
        size: size_of::<T>(),
        align: align_of::<T>(),
        record,
        instance,
        offset: 0,
    }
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
