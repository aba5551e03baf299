//! Compile-time assertions that a type has the numbers which a C++ compiler gave it.

use crate::Class;
use core::{marker::PhantomData, ops::Range};
use vtable_abi::{Abi, own_slot::OwnSlot};

/// Starts the assertions on `T`, which messages call `name`. In a constant they cost nothing at run
/// time, and one that fails stops the build with both numbers.
///
/// ```
/// use vtable_rt::{imported::expect, prelude::*};
///
/// #[class(unsafe(extern), name = "Gauge")]
/// struct Gauge {
///     level: std::cell::Cell<u8>,
/// }
///
/// #[methods]
/// impl Gauge {
///     #[virt(pure)] fn read(&self) -> u8;
///     #[virt(pure)] fn reset(&self);
/// }
///
/// const WORD: usize = size_of::<usize>();
/// const _: () = expect::<Gauge>("Gauge")
///     .size(2 * WORD)
///     .field("level", WORD..WORD + 1)
///     .slot("reset", 1)
///     .done();
/// ```
pub const fn expect<T>(name: &'static str) -> Expect<T> {
    Expect(name, PhantomData)
}

/// See [`expect`]. Each method panics if the Rust declaration has another number.
#[must_use = "end the assertions with `done`"]
pub struct Expect<T>(&'static str, PhantomData<fn() -> T>);

impl<T> Expect<T> {
    /// `sizeof`.
    #[track_caller]
    pub const fn size(self, bytes: usize) -> Self {
        // Rust gives an empty plain struct no byte.
        let size = if size_of::<T>() == 0 { 1 } else { size_of::<T>() };
        self.compare("size", "", Some(size), bytes)
    }

    /// `alignof`.
    #[track_caller]
    pub const fn align(self, bytes: usize) -> Self {
        self.compare("alignment", "", Some(align_of::<T>()), bytes)
    }

    /// The offset of a field of a plain struct, where `actual` comes from `offset_of!`.
    #[track_caller]
    pub const fn offset(self, field: &str, actual: usize, offset: usize) -> Self {
        self.compare("offset", field, Some(actual), offset)
    }

    /// Ends the assertions.
    pub const fn done(self) {}

    #[track_caller]
    const fn compare(self, what: &str, member: &str, rust: Option<usize>, cpp: usize) -> Self {
        if matches!(rust, Some(rust) if rust == cpp) {
            return self;
        }
        let separator = if member.is_empty() { "" } else { "::" };
        let message =
            Message::EMPTY.text(&["the ", what, " of `", self.0, separator, member, "` is "]);
        let message = message.number(cpp).text(&[" in C++, but "]);
        let message = match rust {
            Some(rust) => message.number(rust).text(&[" in Rust"]),
            None => message.text(&["Rust declares none"]),
        };
        panic!("{}", message.as_str())
    }
}

impl<T: Class> Expect<T> {
    /// `sizeof` and `alignof` with the virtual bases, which the Rust type leaves out.
    #[track_caller]
    pub const fn complete(self, size: usize, align: usize) -> Self {
        let sized = self.compare("size", "", Some(T::RECORD.metrics.size), size);
        sized.compare("alignment", "", Some(T::RECORD.metrics.align), align)
    }

    /// The offset in a complete object of the direct base at `position`, which messages call `field`.
    #[track_caller]
    pub const fn base(self, position: usize, field: &str, offset: usize) -> Self {
        // The record lists the virtual bases apart.
        let (mut index, mut virtual_bases) = (position, T::RECORD.virtual_bases);
        while let [base, rest @ ..] = virtual_bases {
            match base.position {
                Some(at) if at == position => {
                    return self.compare("offset", field, Some(base.base.offset), offset);
                }
                Some(at) if at < position => index -= 1,
                _ => {}
            }
            virtual_bases = rest;
        }
        let bases = T::RECORD.bases;
        let actual = if index < bases.len() { Some(bases[index].offset) } else { None };
        self.compare("offset", field, actual, offset)
    }

    /// The bytes of a field.
    #[track_caller]
    pub const fn field(self, field: &str, bytes: Range<usize>) -> Self {
        let mut fields = T::RECORD.fields;
        while let [first, rest @ ..] = fields {
            if same(first.name, field) {
                let placed = self.compare("offset", field, Some(first.offset), bytes.start);
                return placed.compare("size", field, Some(first.size), bytes.end - bytes.start);
            }
            fields = rest;
        }
        self.compare("offset", field, None, bytes.start)
    }

    /// The length of the first table, unless it is found at run time.
    #[track_caller]
    pub const fn slots(self, length: usize) -> Self {
        let actual = match T::INFO.table_end(0) {
            Some(end) if end.constant().is_none() => return self,
            Some(end) => end.constant(),
            None => None,
        };
        self.compare("number of slots", "", actual, length)
    }

    /// The index of the slot through which C++ calls a method that this class declares. For `drop`
    /// it is the first of Itanium's two. A slot that is found at run time passes.
    #[track_caller]
    pub const fn slot(self, method: &str, index: usize) -> Self {
        let (mut tables, mut actual) = (T::INFO.tables, None);
        while let [table, later @ ..] = tables {
            let (mut slots, mut names) = (table.own, table.names);
            while let [own, rest @ ..] = slots {
                let OwnSlot { index: at, name_len, .. } = OwnSlot::unpack(*own);
                let (name, later_names) = names.split_at(name_len);
                let at = if T::INFO.partial.is_some() && same(name, method) {
                    let table = T::INFO.tables.len() - tables.len();
                    let Some(at) = T::INFO.slot_number(table, at).constant() else { return self };
                    at
                } else {
                    at
                };
                // A covariant override fills its own slot and those of what it overrides.
                if same(name, method)
                    && (actual.is_none() || (at == index && !same(method, "drop")))
                {
                    actual = Some(at);
                }
                (slots, names) = (rest, later_names);
            }
            // Microsoft calls an override through the table of the base that introduced it.
            tables = if matches!(T::INFO.abi, Abi::Microsoft) { later } else { &[] };
        }
        self.compare("slot", method, actual, index)
    }
}

#[inline]
const fn same(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    if left.len() != right.len() {
        return false;
    }
    while let ([one, more_left @ ..], [other, more_right @ ..]) = (left, right) {
        if *one != *other {
            return false;
        }
        (left, right) = (more_left, more_right);
    }
    true
}

/// Text put together in a constant, which cannot format. It leaves out pieces that do not fit.
struct Message {
    bytes: [u8; 512],
    length: usize,
}

impl Message {
    const EMPTY: Self = Self { bytes: [0; 512], length: 0 };

    #[inline]
    const fn text(mut self, mut pieces: &[&str]) -> Self {
        while let [piece, rest @ ..] = pieces {
            if let Some((room, _)) =
                self.bytes.split_at_mut(self.length).1.split_at_mut_checked(piece.len())
            {
                room.copy_from_slice(piece.as_bytes());
                self.length += piece.len();
            }
            pieces = rest;
        }
        self
    }

    #[inline]
    const fn number(self, value: usize) -> Self {
        let higher = if value < 10 { self } else { self.number(value / 10) };
        higher.text(&[["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][value % 10]])
    }

    #[inline]
    const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(text) => text,
            Err(_) => "a declaration differs from C++",
        }
    }
}
