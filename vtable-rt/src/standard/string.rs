//! `std::string` and `std::string_view`.

use super::{Library, require};
use crate::{ByValue, CppField, CppType, Ctor, Place, class, ctor, methods};
use alloc::{borrow::Cow, string::String, vec::Vec};
use core::{
    cell::UnsafeCell,
    convert::Infallible,
    fmt,
    marker::PhantomData,
    mem::MaybeUninit,
    ptr, slice,
    str::{self, Utf8Error},
};
use vtable_abi::passing::Anatomy;

/// The members of a string.
#[repr(transparent)]
struct Members<L: Library>(UnsafeCell<MaybeUninit<L::String>>);

// SAFETY: a string owns its bytes, and any thread may free them.
unsafe impl<L: Library> Send for Members<L> {}
// SAFETY: only a `CppStringCell`, which is not `Sync`, changes a string that is shared.
unsafe impl<L: Library> Sync for Members<L> {}

/// A `std::string` that nothing changes while Rust can see it: an argument or result by value, a
/// `const std::string&`, or a constant field. It holds any bytes.
///
/// ```
/// use vtable_rt::{libstdcxx::CppString, prelude::*};
/// #[link(name = "stdc++")]
/// unsafe extern "C" {}
///
/// stack!(let name = CppString::new("Ada"));
/// assert_eq!(name.to_str(), Ok("Ada"));
/// ```
#[class(final, send, sync, custom_copy)]
pub struct CppString<L: Library> {
    members: Members<L>,
}

#[methods]
impl<L: Library> CppString<L> {
    /// A string with a copy of the bytes.
    pub fn new(bytes: impl AsRef<[u8]>) -> impl Ctor<Self> {
        // SAFETY: `built` gives room for a string.
        Self::built(|string| unsafe { L::build_string(string) })
            // SAFETY: nothing else can see the new string.
            .then(move |this| unsafe { L::assign(this.raw(), bytes.as_ref()) })
    }

    /// `build` must construct the string.
    fn built(build: impl FnOnce(*mut L::String)) -> impl Ctor<Self> {
        ctor!(Self { members: Members(UnsafeCell::new(MaybeUninit::uninit())) })
            .then(|this| build(this.raw()))
    }

    fn raw(&self) -> *mut L::String {
        self.members.0.get().cast()
    }

    /// Its bytes, without the terminating zero.
    pub fn as_bytes(&self) -> &[u8] {
        require::<L>();
        // SAFETY: the string is alive.
        let bytes = unsafe { L::bytes(self.raw()) };
        // SAFETY: nothing changes it while it is borrowed.
        unsafe { &*bytes }
    }

    /// Its text.
    ///
    /// # Errors
    /// If it is not UTF-8.
    pub fn to_str(&self) -> Result<&str, Utf8Error> {
        str::from_utf8(self.as_bytes())
    }

    /// Its text, with a replacement character for whatever is not UTF-8.
    pub fn to_string_lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.as_bytes())
    }

    fn drop(&self) {
        // SAFETY: this is the string's destructor.
        unsafe { L::destroy_string(self.raw()) }
    }
}

// SAFETY: the constructor that it delegates to makes the same promise.
#[diagnostic::do_not_recommend]
unsafe impl<L: Library> Ctor<CppString<L>> for ByValue<'_, CppString<L>> {
    /// Moves the argument on.
    unsafe fn construct(self, place: Place<CppString<L>>) -> Result<(), Infallible> {
        // SAFETY: no borrow of the argument outlives its `ByValue`.
        let moved = CppString::built(|string| unsafe { L::build_string_from(string, self.raw()) });
        // SAFETY: the caller's promise.
        unsafe { moved.construct(place) }
    }
}

/// A `std::string` that either language may change: a `std::string&`, a `std::string*`, or a field.
/// Like a `Cell`, it lends no reference to its contents.
///
/// ```
/// use vtable_rt::{libstdcxx::CppStringCell, prelude::*};
/// #[link(name = "stdc++")]
/// unsafe extern "C" {}
///
/// stack!(let line = CppStringCell::new("one"));
/// line.append(", two");
/// assert_eq!(line.to_vec(), b"one, two");
/// ```
#[class(final, send, custom_copy)]
pub struct CppStringCell<L: Library> {
    string: CppString<L>,
}

#[methods]
impl<L: Library> CppStringCell<L> {
    /// A string with a copy of the bytes.
    pub fn new(bytes: impl AsRef<[u8]>) -> impl Ctor<Self> {
        ctor!(Self { string: CppString::new(bytes) })
    }

    /// Replaces its bytes.
    pub fn set(&self, bytes: impl AsRef<[u8]>) {
        // SAFETY: the string is alive, and has lent nothing.
        unsafe { L::assign(self.string.raw(), bytes.as_ref()) }
    }

    /// Adds bytes at its end.
    pub fn append(&self, bytes: impl AsRef<[u8]>) {
        // SAFETY: the string is alive, and has lent nothing.
        unsafe { L::append(self.string.raw(), bytes.as_ref()) }
    }

    /// How many bytes it has.
    pub fn len(&self) -> usize {
        self.string.as_bytes().len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A copy of its bytes.
    pub fn to_vec(&self) -> Vec<u8> {
        self.string.as_bytes().to_vec()
    }

    /// Borrows it without a copy.
    ///
    /// # Safety
    /// Nothing may change it while the result is in use.
    pub unsafe fn as_string(&self) -> &CppString<L> {
        &self.string
    }
}

/// `std::string_view`, which crosses by value as any [`CppType`] does.
///
/// ```
/// use vtable_rt::libstdcxx::StringView;
/// #[link(name = "stdc++")]
/// unsafe extern "C" {}
///
/// assert_eq!(StringView::new("Ada").as_bytes(), b"Ada");
/// ```
#[repr(C)]
pub struct StringView<'a, L: Library> {
    /// The address and the length, in the library's order.
    words: [*const u8; 2],
    borrow: PhantomData<(&'a [u8], L)>,
}

// SAFETY: it is a C struct of two words. The derive would have rustc suggest it for every wrong type.
#[diagnostic::do_not_recommend]
unsafe impl<L: Library> CppType for StringView<'_, L> {
    const ANATOMY: Anatomy = Anatomy::record::<Self>(&[usize::ANATOMY; 2], false, 1);
    type Passed = Self;
}

// SAFETY: as above.
#[diagnostic::do_not_recommend]
unsafe impl<L: Library> CppField for StringView<'_, L> {
    const FIELD: Anatomy = Self::ANATOMY;
}

// SAFETY: it is a `&[u8]`.
unsafe impl<L: Library> Send for StringView<'_, L> {}
// SAFETY: it is a `&[u8]`.
unsafe impl<L: Library> Sync for StringView<'_, L> {}

impl<'a, L: Library> StringView<'a, L> {
    /// A view of the bytes.
    pub fn new(bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        let bytes = bytes.as_ref();
        let words = Self::ordered([bytes.as_ptr(), ptr::without_provenance(bytes.len())]);
        Self { words, borrow: PhantomData }
    }

    /// Its bytes.
    pub fn as_bytes(&self) -> &'a [u8] {
        match Self::ordered(self.words) {
            // An empty view may be null in C++, and a slice may not.
            [bytes, _] if bytes.is_null() => &[],
            // SAFETY: the view borrows these bytes.
            [bytes, length] => unsafe { slice::from_raw_parts(bytes, length.addr()) },
        }
    }

    /// Converts between the library's order and address first.
    fn ordered([first, second]: [*const u8; 2]) -> [*const u8; 2] {
        require::<L>();
        if L::VIEW_HAS_LENGTH_FIRST { [second, first] } else { [first, second] }
    }
}

impl<L: Library> Clone for StringView<'_, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L: Library> Copy for StringView<'_, L> {}

macro_rules! byte_traits {
    ($($type:ty),*) => {$(
        impl<L: Library> AsRef<[u8]> for $type {
            fn as_ref(&self) -> &[u8] {
                self.as_bytes()
            }
        }

        impl<L: Library, Other: AsRef<[u8]> + ?Sized> PartialEq<Other> for $type {
            fn eq(&self, other: &Other) -> bool {
                self.as_bytes() == other.as_ref()
            }
        }

        impl<L: Library> Eq for $type {}

        impl<L: Library> fmt::Debug for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "\"{}\"", self.as_bytes().escape_ascii())
            }
        }

        impl<L: Library> fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                String::from_utf8_lossy(self.as_bytes()).fmt(formatter)
            }
        }
    )*};
}

byte_traits!(CppString<L>, StringView<'_, L>);

impl<L: Library> fmt::Debug for CppStringCell<L> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A copy, because the formatter's writer could change the string.
        write!(formatter, "\"{}\"", self.to_vec().escape_ascii())
    }
}
