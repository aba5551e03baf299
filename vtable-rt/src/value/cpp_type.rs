//! The types that can cross to C++ by value.

use crate::storage::record::Probe;
use core::{
    cell::{Cell, UnsafeCell},
    marker::PhantomData,
    mem::{ManuallyDrop, MaybeUninit},
    ptr::NonNull,
};
use vtable_abi::passing::{Anatomy, Restriction};

/// A parameter or result type that Rust and C++ pass alike.
///
/// These are integers, floats, `bool`, thin pointers and references, `NonNull`, `extern` function
/// pointers, `Option`s of the non-null ones, and types with `#[derive(CppType)]`.
///
/// # Safety
/// The type must be laid out and passed as a trivially copyable C++ type is. Use the derive.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to or from C++",
    label = "not a C++ type",
    note = "use a number, pointer or reference, or a `#[repr(C)]` type with `#[derive(CppType)]`",
    note = "a class crosses by value as a `ByValue<…>` parameter or an `impl Ctor<…>` result",
    note = "if only Rust calls this method, declare it `#[virt(rust)]`"
)]
pub unsafe trait CppType: Sized {
    #[doc(hidden)]
    const ANATOMY: Anatomy;
    /// `Self`, or for an empty struct a type with the byte that some targets pass for it.
    #[doc(hidden)]
    type Passed;
}

/// A type that a `#[derive(CppType)]` struct can hold: a [`CppType`] that is not empty, or an array
/// or cell of one.
///
/// # Safety
/// The type must be laid out as a trivially copyable C++ type is. Use the derive.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a C++ struct",
    label = "use a number, pointer or array, or a `#[derive(CppType)]` type that has fields"
)]
pub unsafe trait CppField {
    #[doc(hidden)]
    const FIELD: Anatomy;
}

macro_rules! scalars {
    ($kind:ident: $([$($generics:tt)*] $type:ty,)*) => {$(
        // SAFETY: Rust guarantees that the type has the ABI of a C scalar.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> CppType for $type {
            const ANATOMY: Anatomy = Anatomy::$kind::<Self>();
            type Passed = Self;
        }
        // SAFETY: as above.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> CppField for $type {
            const FIELD: Anatomy = Self::ANATOMY;
        }
    )*};
}

scalars! { float: [] f32, [] f64, }

// No class is `Unpin`, so a `&mut` to one cannot arrive from C++.
scalars! { integer:
    [] bool,
    [] i8, [] i16, [] i32, [] i64, [] isize,
    [] u8, [] u16, [] u32, [] u64, [] usize,
    [T] *const T, [T] *mut T,
    [T] NonNull<T>, [T] Option<NonNull<T>>,
    [T] &T, [T] Option<&T>,
    [T: Unpin] &mut T, [T: Unpin] Option<&mut T>,
}

macro_rules! function_pointers {
    ($($argument:ident)*) => {
        function_pointers!(@abis ($($argument)*) "C" "C-unwind" "system" "system-unwind");
        function_pointers!(@fewer $($argument)*);
    };
    (@fewer) => {};
    (@fewer $first:ident $($rest:ident)*) => { function_pointers!($($rest)*); };
    (@abis $arguments:tt $($abi:literal)*) => { $(function_pointers!(@abi $arguments $abi);)* };
    (@abi ($($argument:ident)*) $abi:literal) => {
        scalars! { integer:
            [R, $($argument),*] extern $abi fn($($argument),*) -> R,
            [R, $($argument),*] unsafe extern $abi fn($($argument),*) -> R,
            [R, $($argument),*] Option<extern $abi fn($($argument),*) -> R>,
            [R, $($argument),*] Option<unsafe extern $abi fn($($argument),*) -> R>,
        }
    };
}

function_pointers!(A B C D E F G H);

macro_rules! wrappers {
    ($([$($generics:tt)*] $type:ty => $anatomy:expr,)*) => {$(
        // SAFETY: Rust guarantees that the type is laid out as its contents, in C's order.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> CppField for $type {
            const FIELD: Anatomy = $anatomy;
        }
    )*};
}

wrappers! {
    [T: CppField, const N: usize] [T; N] => Anatomy::array::<Self>(T::FIELD),
    [T: CppField] Cell<T> => T::FIELD,
    [T: CppField] UnsafeCell<T> => T::FIELD,
    [T: CppField] MaybeUninit<T> => T::FIELD,
    [T: CppField] ManuallyDrop<T> => T::FIELD,
    [T: ?Sized] PhantomData<T> => Anatomy::integer::<Self>(),
}

/// Well-formed only if `T` is a [`CppType`].
pub struct MustBeCppType<T: CppType>(PhantomData<T>);

impl<T: CppType> Probe<T> {
    /// How the type is passed.
    pub const ANATOMY: Anatomy = T::ANATOMY;
}

#[expect(drop_bounds, reason = "`CppField` rules out fields with destructors")]
impl<T: Drop> Probe<T> {
    /// A type rather than a value, so that it is checked before a generic type is instantiated.
    pub const DESTRUCTOR: Destructor = Destructor;
}

/// The answers of [`Probe`] where those bounds do not hold.
pub trait CppDefaults {
    /// One that causes no second error.
    const ANATOMY: Anatomy = Anatomy::integer::<usize>();
    /// No `impl Drop`.
    const DESTRUCTOR: () = ();
}

impl<T> CppDefaults for Probe<T> {}

#[derive(Clone, Copy)]
pub struct Destructor;

#[diagnostic::on_unimplemented(
    message = "C++ passes a type with a destructor differently; remove `impl Drop` or `derive(CppType)`",
    label = "this type implements `Drop`",
    note = "a type with a destructor can cross by reference or pointer"
)]
pub trait Trivial: Copy {}

#[diagnostic::do_not_recommend]
impl Trivial for () {}

/// Compiles only if [`Probe`] found no destructor.
pub const fn must_be_trivial(_found: impl Trivial) {}

/// Stops the compilation if the fields of a struct add up to nothing.
#[track_caller]
pub const fn check_record(record: Anatomy) -> Anatomy {
    assert!(
        !record.is_empty(),
        "no C++ struct has size 0; remove the fields to mirror an empty one, or give them a size"
    );
    record
}

/// Stops the compilation if the target cannot pass `argument` after those in `before`.
#[track_caller]
pub const fn check_argument(
    restriction: Restriction,
    argument: Anatomy,
    before: &[Anatomy],
    result: Anatomy,
) {
    let problem = match restriction {
        Restriction::EmptyRecords => {
            "g++ and clang pass an empty struct differently on 32-bit Linux; declare the parameter \
             as `u8` for g++, or leave it out for clang"
        }
        Restriction::EmptyRecordsOnStack => {
            "g++ and clang pass an empty struct differently on MinGW once the registers have run \
             out; leave the parameter out for g++, or declare it as `u8` for clang"
        }
        Restriction::AlignedArrays => {
            "on 32-bit MSVC, Rust cannot pass a struct that only an array makes over-aligned; add \
             the elements' `align(…)` to the `#[repr]` of the struct that holds the array"
        }
        Restriction::AlignedFloats => {
            "on ARM64 Linux, Rust cannot pass a struct of floats with an over-aligned field once \
             the registers have run out; pass it by reference, or before the other floats"
        }
    };
    assert!(!restriction.forbids(argument, before, result), "{}", problem);
}

/// The byte that stands for an empty struct.
#[repr(C)]
pub struct EmptyRecord(MaybeUninit<u8>);

/// [`CppType::Passed`] for any type, given whether it is empty.
pub trait Travels<const IS_EMPTY: bool> {
    /// The form in which it travels.
    type As;
}

impl<T> Travels<false> for T {
    type As = T;
}

impl<T> Travels<true> for T {
    type As = EmptyRecord;
}

/// Converts an argument or result to the form in which it travels, or back.
///
/// # Safety
/// One type must be the [`CppType::Passed`] of the other.
#[inline(always)]
pub unsafe fn reinterpret<From, To>(value: From) -> To {
    #[repr(C)]
    union Either<From, To> {
        from: ManuallyDrop<From>,
        to: ManuallyDrop<To>,
    }
    let either = Either { from: ManuallyDrop::new(value) };
    // SAFETY: the caller promises that these bytes are a `To`.
    ManuallyDrop::into_inner(unsafe { either.to })
}
