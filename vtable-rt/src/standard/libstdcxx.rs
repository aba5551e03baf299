//! The standard types of libstdc++, the library of g++, with its default `__cxx11` strings.

use super::{Library, holder, sealed::Internals};
use crate::{Class, Owned, class, ctor, methods};
use core::{
    ptr,
    sync::atomic::{AtomicI32, Ordering},
};

super::aliases!(Libstdcxx);

vtable_macros::name_aliases! { crate
    CppString = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char>>";
    CppStringCell = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char>>";
    StringView<'a> = "std::basic_string_view<char, std::char_traits<char>>";
    UniquePtr<T> = "std::unique_ptr<_, std::default_delete<_>>";
    SharedPtr<T> = "std::shared_ptr<_>";
}

/// The [`Library`] of this module's types.
pub enum Libstdcxx {}

impl Library for Libstdcxx {}

use internals::*;

mod internals {
    use super::*;

    /// A short string lies in `buffer`, where `bytes` then points.
    #[repr(C)]
    pub struct RawString {
        pub bytes: *const u8,
        pub length: usize,
        buffer: [u8; 16],
    }

    #[class(unsafe(extern), name = "std::_Sp_counted_base<(enum __gnu_cxx::_Lock_policy)2>")]
    pub struct Counts {
        pub owners: AtomicI32,
        /// The weak pointers, and one for all owners together.
        pub watchers: AtomicI32,
    }

    #[methods]
    impl Counts {
        #[virt]
        fn drop(&self) {}
        #[virt(pure)]
        pub fn dispose(&self);
        #[virt(pure)]
        pub unsafe fn destroy(this: *mut Self);
        #[virt(pure)]
        fn deleter(&self, _type: *const ()) -> *mut ();
    }

    holder!();
}

super::string_members!("_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE");

unsafe extern "C" {
    #[link_name = "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEC1Ev"]
    fn build(string: *mut RawString);
    #[link_name = "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEC1EOS4_"]
    fn build_from(string: *mut RawString, moved: *mut RawString);
}

// SAFETY: it follows <bits/basic_string.h>, <string_view> and <bits/shared_ptr_base.h>.
unsafe impl Internals for Libstdcxx {
    type String = RawString;
    type Counts = Counts;
    const VIEW_HAS_LENGTH_FIRST: bool = true;

    super::string_members!(impl);

    #[inline]
    unsafe fn build_string(string: *mut RawString) {
        // SAFETY: the caller's promise.
        unsafe { build(string) }
    }

    #[inline]
    unsafe fn build_string_from(string: *mut RawString, moved: *mut RawString) {
        // SAFETY: the caller's promise.
        unsafe { build_from(string, moved) }
    }

    #[inline]
    unsafe fn bytes(string: *const RawString) -> *const [u8] {
        // SAFETY: the caller's promise.
        let bytes = unsafe { (*string).bytes };
        // SAFETY: the caller's promise.
        ptr::slice_from_raw_parts(bytes, unsafe { (*string).length })
    }

    fn share<T: Class + 'static>(object: Owned<T>) -> *mut Counts {
        let counts = ctor!(Counts { owners: AtomicI32::new(1), watchers: AtomicI32::new(1) });
        hold(counts, object)
    }

    #[inline]
    fn owners(counts: &Counts) -> usize {
        counts.owners.load(Ordering::Relaxed) as usize
    }

    #[inline]
    fn add_owner(counts: &Counts) {
        super::pointers::check_owners(counts.owners.fetch_add(1, Ordering::Relaxed) as usize);
    }

    #[inline]
    unsafe fn remove_owner(address: *mut Counts) {
        // SAFETY: the caller is an owner, so the block lasts until that is given up.
        let counts = unsafe { &*address };
        if counts.owners.fetch_sub(1, Ordering::AcqRel) == 1 {
            counts.dispose();
            if counts.watchers.fetch_sub(1, Ordering::AcqRel) == 1 {
                // SAFETY: nothing else refers to the block.
                unsafe { Counts::destroy(address) }
            }
        }
    }
}
