//! The types that can cross to C++ by value.

use core::{
    cell::{Cell, UnsafeCell},
    marker::PhantomData,
    mem::{ManuallyDrop, MaybeUninit},
    ptr::NonNull,
};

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
    note = "if only Rust calls this method, declare it `#[virt(rust)]`"
)]
pub unsafe trait CppType: Sized {
    /// Whether C++ sees a struct or union, which Microsoft members return through a pointer.
    #[doc(hidden)]
    const IS_RECORD: bool;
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
pub unsafe trait CppField {}

macro_rules! scalars {
    ($([$($generics:tt)*] $type:ty,)*) => {$(
        // SAFETY: Rust guarantees that the type has the ABI of a C scalar.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> CppType for $type {
            const IS_RECORD: bool = false;
            type Passed = Self;
        }
        // SAFETY: as above.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> CppField for $type {}
    )*};
}

// No class is `Unpin`, so a `&mut` to one cannot arrive from C++.
scalars! {
    [] bool, [] f32, [] f64,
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
        scalars! {
            [R, $($argument),*] extern $abi fn($($argument),*) -> R,
            [R, $($argument),*] unsafe extern $abi fn($($argument),*) -> R,
            [R, $($argument),*] Option<extern $abi fn($($argument),*) -> R>,
            [R, $($argument),*] Option<unsafe extern $abi fn($($argument),*) -> R>,
        }
    };
}

function_pointers!(A B C D E F G H);

macro_rules! wrappers {
    ($([$($generics:tt)*] $type:ty,)*) => {$(
        // SAFETY: Rust guarantees that the type is laid out as its contents, in C's order.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> CppField for $type {}
    )*};
}

wrappers! {
    [T: CppField, const N: usize] [T; N],
    [T: CppField] Cell<T>,
    [T: CppField] UnsafeCell<T>,
    [T: CppField] MaybeUninit<T>,
    [T: CppField] ManuallyDrop<T>,
    [T: ?Sized] PhantomData<T>,
}

/// Well-formed only if `T` is a [`CppType`].
pub struct MustBeCppType<T: CppType>(PhantomData<T>);

/// Well-formed only if `T` is a [`CppField`].
pub struct MustBeCppField<T: CppField>(PhantomData<T>);

/// The byte that stands for an empty struct.
#[repr(C)]
pub struct EmptyRecord(MaybeUninit<u8>);

/// Converts an argument or result to the form in which it travels.
#[inline(always)]
pub fn to_passed<T: CppType>(value: T) -> T::Passed {
    // SAFETY: `Passed` is `T` itself, or an `EmptyRecord`, which may be uninitialised.
    unsafe { reinterpret(value) }
}

/// The inverse of [`to_passed`].
///
/// # Safety
/// `passed` must stand for a `T`.
#[inline(always)]
pub unsafe fn from_passed<T: CppType>(passed: T::Passed) -> T {
    // SAFETY: `T` is `Passed` itself, or has no bytes.
    unsafe { reinterpret(passed) }
}

#[inline(always)]
unsafe fn reinterpret<From, To>(value: From) -> To {
    #[repr(C)]
    union Either<From, To> {
        from: ManuallyDrop<From>,
        to: ManuallyDrop<To>,
    }
    let either = Either { from: ManuallyDrop::new(value) };
    // SAFETY: the caller promises that these bytes are a `To`.
    ManuallyDrop::into_inner(unsafe { either.to })
}
