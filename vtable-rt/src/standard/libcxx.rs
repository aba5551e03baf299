//! The standard types of libc++, the library of clang and Apple, in its stable ABI (`std::__1`).

use super::{Library, holder, sealed::Internals};
use crate::{Class, Owned, class, ctor, methods};
use core::{
    ptr,
    sync::atomic::{AtomicIsize, Ordering},
};

super::aliases!(Libcxx);

vtable_macros::name_aliases! { crate
    CppString = "std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char>>";
    CppStringCell = "std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char>>";
    StringView<'a> = "std::__1::basic_string_view<char, std::__1::char_traits<char>>";
    UniquePtr<T> = "std::__1::unique_ptr<_, std::__1::default_delete<_>>";
    SharedPtr<T> = "std::__1::shared_ptr<_>";
}

/// The [`Library`] of this module's types.
pub enum Libcxx {}

impl Library for Libcxx {}

use internals::*;

mod internals {
    use super::*;

    /// A long string's capacity, length and address, or a short string and a byte with its length.
    /// Zeros are an empty string.
    #[repr(C)]
    pub struct RawString(pub [*const u8; 3]);

    // Both counts are one less than the number of references.
    #[class(unsafe(extern), name = "std::__1::__shared_count")]
    pub struct Owners {
        pub owners: AtomicIsize,
    }

    #[methods]
    impl Owners {
        #[virt]
        fn drop(&self) {}
        #[virt(pure)]
        pub fn dispose(&self);
    }

    #[class(unsafe(extern), name = "std::__1::__shared_weak_count")]
    pub struct Counts {
        #[base]
        pub shared: Owners,
        pub watchers: AtomicIsize,
    }

    #[methods]
    impl Counts {
        #[virt(pure)]
        fn deleter(&self, _type: *const ()) -> *mut ();
        #[virt(pure)]
        unsafe fn destroy(this: *mut Self);
        #[link_name = "_ZNSt3__119__shared_weak_count14__release_weakEv"]
        pub unsafe fn remove_watcher(this: *mut Self);
    }

    holder!();
}

super::string_members!("_ZNSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE");

/// On Apple's ARM64 the bytes come first, and the mark of a long string is the very last bit.
const IS_REVERSED: bool = cfg!(all(target_vendor = "apple", target_arch = "aarch64"));

// SAFETY: it follows <string>, <string_view> and <__memory/shared_ptr.h>.
unsafe impl Internals for Libcxx {
    type String = RawString;
    type Counts = Counts;
    const VIEW_HAS_LENGTH_FIRST: bool = false;

    super::string_members!(impl);

    #[inline]
    unsafe fn build_string(string: *mut RawString) {
        // SAFETY: the caller's promise.
        unsafe { string.write_bytes(0, 1) }
    }

    #[inline]
    unsafe fn build_string_from(string: *mut RawString, moved: *mut RawString) {
        // SAFETY: the caller's promise; these strings do not point into themselves.
        unsafe { string.copy_from_nonoverlapping(moved, 1) };
        // SAFETY: the caller's promise.
        unsafe { Self::build_string(moved) }
    }

    #[inline]
    unsafe fn bytes(string: *const RawString) -> *const [u8] {
        let start = string.cast::<u8>();
        let tag_at = if IS_REVERSED { size_of::<RawString>() - 1 } else { 0 };
        // SAFETY: the caller's promise, and every string has this byte.
        let tag = unsafe { *start.wrapping_add(tag_at) };
        let (is_long, short_length) =
            if IS_REVERSED { (tag >> 7, tag & 0x7f) } else { (tag & 1, tag >> 1) };
        if is_long == 0 {
            let bytes = start.wrapping_add(usize::from(!IS_REVERSED));
            return ptr::slice_from_raw_parts(bytes, short_length.into());
        }
        // SAFETY: a long string has all three words.
        let [first, length, last] = unsafe { (*string).0 };
        ptr::slice_from_raw_parts(if IS_REVERSED { first } else { last }, length.addr())
    }

    fn share<T: Class + 'static>(object: Owned<T>) -> *mut Counts {
        let shared = ctor!(Owners { owners: AtomicIsize::new(0) });
        let counts = ctor!(Counts { shared, watchers: AtomicIsize::new(0) });
        hold(counts, object)
    }

    #[inline]
    fn owners(counts: &Counts) -> usize {
        counts.owners.load(Ordering::Relaxed) as usize + 1
    }

    #[inline]
    fn add_owner(counts: &Counts) {
        super::pointers::check_owners(counts.owners.fetch_add(1, Ordering::Relaxed) as usize);
    }

    #[inline]
    unsafe fn remove_owner(address: *mut Counts) {
        // SAFETY: the caller is an owner, so the block lasts until that is given up.
        let counts = unsafe { &*address };
        if counts.owners.fetch_sub(1, Ordering::AcqRel) == 0 {
            counts.dispose();
            // SAFETY: the owners together were one watcher.
            unsafe { Counts::remove_watcher(address) }
        }
    }
}
