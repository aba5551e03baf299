//! Calls of functions that end in `...`.

use core::ptr::NonNull;

/// A value that can be among the arguments for a `...`: a number, pointer or reference.
///
/// # Safety
/// `Promoted` must be passed as the C type that C++ promotes this type to.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument for `...`",
    label = "use a number, a pointer or a reference"
)]
pub unsafe trait VarArg {
    /// What it becomes: `int` for a smaller integer, and `double` for a `float`.
    type Promoted: Copy;
    /// Converts it.
    fn promote(self) -> Self::Promoted;
}

macro_rules! promotions {
    ($([$($generics:tt)*] $type:ty => $promoted:ty,)*) => {$(
        // SAFETY: these are C's default argument promotions.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> VarArg for $type {
            type Promoted = $promoted;
            #[inline(always)]
            fn promote(self) -> $promoted {
                self.into()
            }
        }
    )*};
}

promotions! {
    [] bool => i32, [] i8 => i32, [] u8 => i32, [] i16 => i32, [] u16 => i32, [] f32 => f64,
    [] i32 => Self, [] u32 => Self, [] i64 => Self, [] u64 => Self, [] f64 => Self,
    [] isize => Self, [] usize => Self,
    [T] *const T => Self, [T] *mut T => Self, [T] NonNull<T> => Self,
    [T] &T => Self, [T: Unpin] &mut T => NonNull<T>,
}

/// The arguments for a `...`: a tuple of up to twelve [`VarArg`]s.
///
/// ```
/// # use vtable_rt::prelude::*;
/// # use std::ffi::{c_char, c_int};
/// #[class(unsafe(extern))]
/// struct Console {}
///
/// #[methods]
/// impl Console {
///     #[link_name = "printf"]
///     unsafe fn print(format: *const c_char, _: ...) -> c_int;
/// }
///
/// # #[cfg(unix)]
/// // SAFETY: the arguments match the format.
/// assert_eq!(unsafe { Console::print(c"%d %.1f\n".as_ptr(), (7_u8, 0.5_f32)) }, 6);
/// ```
///
/// # Safety
/// Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of arguments for `...`",
    label = "pass a tuple of up to 12 numbers, pointers and references, such as `()` or `(7,)`"
)]
pub unsafe trait VarArgs {
    #[doc(hidden)]
    const COUNT: usize;
    /// The promoted arguments, padded to twelve.
    #[doc(hidden)]
    #[allow(clippy::type_complexity)]
    fn promote(
        self,
    ) -> (
        impl Copy,
        impl Copy,
        impl Copy,
        impl Copy,
        impl Copy,
        impl Copy,
        impl Copy,
        impl Copy,
        impl Copy,
        impl Copy,
        impl Copy,
        impl Copy,
    );
}

macro_rules! tuples {
    ([$($given:ident)*] [$($absent:ident)*]) => {
        // SAFETY: the first `COUNT` values are the promoted arguments.
        #[diagnostic::do_not_recommend]
        #[allow(non_snake_case)]
        unsafe impl<$($given: VarArg),*> VarArgs for ($($given,)*) {
            const COUNT: usize = <[&str]>::len(&[$(stringify!($given)),*]);
            #[inline(always)]
            fn promote(self) -> ($(tuples!(@opaque $given),)* $(tuples!(@opaque $absent),)*) {
                let ($($given,)*) = self;
                $(let $absent = 0;)*
                ($($given.promote(),)* $($absent,)*)
            }
        }
        tuples!(@more [$($given)*] [$($absent)*]);
    };
    (@opaque $name:ident) => { impl Copy };
    (@more $given:tt []) => {};
    (@more [$($given:ident)*] [$next:ident $($absent:ident)*]) => {
        tuples!([$($given)* $next] [$($absent)*]);
    };
}

tuples!([] [A B C D E F G H I J K L]);

/// Calls `$function` with the fixed arguments and then the elements of `$rest`.
#[doc(hidden)]
#[macro_export]
macro_rules! __vtable_call_variadic {
    ($function:expr, ($($fixed:expr),*), $rest:ident) => {{
        let (function, count) = ($function, $crate::__private::count(&$rest));
        let rest = $crate::VarArgs::promote($rest);
        // rust-analyzer counts the `...` as a parameter, and would report the shortest call.
        #[allow(unexpected_cfgs)]
        match () {
            #[cfg(rust_analyzer)]
            () => $crate::__vtable_call_variadic!(@ function count rest ($($fixed,)* rest.0,) []),
            #[cfg(not(rust_analyzer))]
            () => $crate::__vtable_call_variadic!(@ function count rest ($($fixed,)*) [0 1 2 3 4 5 6 7 8 9 10 11]),
        }
    }};
    (@ $function:ident $count:ident $rest:ident $given:tt []) => { $function $given };
    (@ $function:ident $count:ident $rest:ident ($($given:expr,)*) [$next:tt $($later:tt)*]) => {
        if $count == $next {
            $function($($given),*)
        } else {
            $crate::__vtable_call_variadic!(@ $function $count $rest ($($given,)* $rest.$next,) [$($later)*])
        }
    };
}

pub use __vtable_call_variadic as call_variadic;

/// How many arguments there are.
#[inline(always)]
pub fn count<A: VarArgs>(_: &A) -> usize {
    A::COUNT
}
