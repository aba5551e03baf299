//! The standard library's types, for any [`Library`].
//!
//! Programs name them through `libstdcxx` or `libcxx`. Every function here is generic or inline, so
//! a program that calls none needs no C++ runtime.

#[cfg(not(windows))]
pub mod libcxx;
pub mod libstdcxx;
mod pointers;
mod string;

pub use pointers::{SharedPtr, UniquePtr};
pub use string::{CppString, CppStringCell, StringView};

/// A C++ standard library: `Libstdcxx` or `Libcxx`.
pub trait Library: sealed::Internals + 'static {}

mod sealed {
    use crate::{Class, Owned};

    /// # Safety
    /// Each item must do what the library does. Each function needs live objects, except where it
    /// builds one.
    pub unsafe trait Internals {
        /// The members of `std::string`.
        type String;
        /// The block that counts the owners of a shared object.
        type Counts;
        /// Whether `std::string_view` has its length before its pointer.
        const VIEW_HAS_LENGTH_FIRST: bool;
        /// The address of a function that no other library has.
        fn own_symbol() -> *const ();

        unsafe fn build_string(string: *mut Self::String);
        unsafe fn build_string_from(string: *mut Self::String, moved: *mut Self::String);
        unsafe fn destroy_string(string: *mut Self::String);
        unsafe fn bytes(string: *const Self::String) -> *const [u8];
        unsafe fn assign(string: *mut Self::String, bytes: &[u8]);
        unsafe fn append(string: *mut Self::String, bytes: &[u8]);

        /// Counts with one owner, which drop `object` after the last.
        fn share<T: Class + 'static>(object: Owned<T>) -> *mut Self::Counts;
        fn owners(counts: &Self::Counts) -> usize;
        fn add_owner(counts: &Self::Counts);
        unsafe fn remove_owner(counts: *mut Self::Counts);
    }
}

/// Makes the program fail to link without `L`, for code that relies on its layouts alone.
#[inline(always)]
fn require<L: Library>() {
    // SAFETY: there is no instruction.
    unsafe {
        core::arch::asm!("/* {} */", in(reg) L::own_symbol(), options(readonly, nostack, preserves_flags));
    }
}

/// Defines the names under which a library's module offers the types.
macro_rules! aliases {
    ($library:ty) => {
        /// `std::string`, where nothing changes it.
        pub type CppString = super::CppString<$library>;
        /// `std::string`, where either language may change it.
        pub type CppStringCell = super::CppStringCell<$library>;
        /// `std::string_view`.
        pub type StringView<'a> = super::StringView<'a, $library>;
        /// `std::unique_ptr<T>`.
        pub type UniquePtr<T> = super::UniquePtr<T, $library>;
        /// `std::shared_ptr<T>`.
        pub type SharedPtr<T> = super::SharedPtr<T, $library>;
    };
}

/// Defines `hold`, given a library's abstract class `Counts`.
macro_rules! holder {
    () => {
        #[class(final)]
        struct Holder<T: Class> {
            #[base]
            counts: Counts,
            object: core::cell::Cell<Option<Owned<T>>>,
        }

        #[methods]
        impl<T: Class> Holder<T> {
            #[overrides]
            fn dispose(&self) {
                self.object.take();
            }
            #[overrides]
            unsafe fn destroy(this: *mut Self) {
                // SAFETY: `hold` made it, and nothing refers to it any more.
                drop(unsafe { Owned::from_raw(this) });
            }
            #[overrides]
            fn deleter(&self, _type: *const ()) -> *mut () {
                ptr::null_mut()
            }
        }

        /// A block with these counts, which drops `object` after its last owner.
        pub fn hold<T: Class + 'static>(
            counts: impl crate::Ctor<Counts>,
            object: Owned<T>,
        ) -> *mut Counts {
            let holder = ctor!(Holder<T> { counts, object: Some(object).into() });
            Owned::into_raw(Owned::upcast(Owned::new(holder)))
        }
    };
}

/// Declares the members of `std::string` that both libraries export, given how its symbols start.
macro_rules! string_members {
    ($prefix:literal) => {
        unsafe extern "C-unwind" {
            #[link_name = concat!($prefix, "6assignEPKc", super::size_code!())]
            fn assign(string: *mut RawString, bytes: *const u8, length: usize) -> *mut RawString;
            #[link_name = concat!($prefix, "6appendEPKc", super::size_code!())]
            fn append(string: *mut RawString, bytes: *const u8, length: usize) -> *mut RawString;
        }
        unsafe extern "C" {
            #[link_name = concat!($prefix, "D1Ev")]
            fn destroy(string: *mut RawString);
        }
    };
    (impl) => {
        #[inline]
        fn own_symbol() -> *const () {
            destroy as *const ()
        }

        #[inline]
        unsafe fn destroy_string(string: *mut RawString) {
            // SAFETY: the caller's promise.
            unsafe { destroy(string) }
        }

        #[inline]
        unsafe fn assign(string: *mut RawString, bytes: &[u8]) {
            // SAFETY: the caller's promise, and a slice.
            unsafe { assign(string, bytes.as_ptr(), bytes.len()) };
        }

        #[inline]
        unsafe fn append(string: *mut RawString, bytes: &[u8]) {
            // SAFETY: the caller's promise, and a slice.
            unsafe { append(string, bytes.as_ptr(), bytes.len()) };
        }
    };
}

/// How a symbol spells `size_t`.
#[cfg(all(not(windows), target_pointer_width = "64"))]
macro_rules! size_code(() => { "m" });
#[cfg(target_pointer_width = "32")]
macro_rules! size_code(() => { "j" });
#[cfg(all(windows, target_pointer_width = "64"))]
macro_rules! size_code(() => { "y" });

use {aliases, holder, size_code, string_members};
