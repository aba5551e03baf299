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

    /// The value of a variant or constant of an enum, where `actual` comes from `as i128`. It must
    /// have the bits of one of `values`.
    #[track_caller]
    pub const fn value(self, name: &str, actual: i128, values: &[i128]) -> Self {
        let unused = 128_usize.saturating_sub(8 * size_of::<T>());
        let mut rest = values;
        while let [value, later @ ..] = rest {
            if (*value ^ actual) << unused == 0 {
                return self;
            }
            rest = later;
        }
        let (mut message, mut rest) = (self.subject("value", name), values);
        while let [value, later @ ..] = rest {
            message = message.number(*value).text(if later.is_empty() { &[] } else { &[" or "] });
            rest = later;
        }
        panic!("{}", message.text(&[" in C++, but "]).number(actual).text(&[" in Rust"]).as_str())
    }

    /// Ends the assertions.
    pub const fn done(self) {}

    const fn subject(&self, what: &str, member: &str) -> Message {
        let separator = if member.is_empty() { "" } else { "::" };
        Message::EMPTY.text(&["the ", what, " of `", self.0, separator, member, "` is "])
    }

    #[track_caller]
    const fn compare(self, what: &str, member: &str, rust: Option<usize>, cpp: usize) -> Self {
        if matches!(rust, Some(rust) if rust == cpp) {
            return self;
        }
        let message = self.subject(what, member).number(cpp as i128).text(&[" in C++, but "]);
        let message = match rust {
            Some(rust) => message.number(rust as i128).text(&[" in Rust"]),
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

    /// Which class the direct base at `position` is. A named `extern` class must have `type_name`
    /// in RTTI. Any other must have one of `names` as its `name`, or else as its name in Rust.
    #[track_caller]
    pub const fn base_class(
        self,
        position: usize,
        field: &str,
        type_name: &str,
        names: &[&str],
    ) -> Self {
        let (base, mut rest) = (T::INFO.bases[position].class, names);
        let (mut cpp, mut rust, mut hint) = (names[0], base.name, "");
        if let Some(actual) = base.cpp_type_name {
            let Ok(actual) = actual.to_str() else { unreachable!() };
            if same(actual, type_name) {
                return self;
            }
            // They differ in a keyword, which only RTTI shows.
            if same(cpp, rust) {
                (cpp, rust) = (type_name, actual);
            }
        } else {
            while let [name, later @ ..] = rest {
                if same(name, base.name) {
                    return self;
                }
                rest = later;
            }
            hint = "; if they are one class, give it that `name`";
        }
        let pieces = ["`", cpp, "` in C++, but `", rust, "` in Rust", hint];
        panic!("{}", self.subject("class", field).text(&pieces).as_str())
    }

    /// That both ends of a field of C++ lie in fields of any name.
    #[track_caller]
    pub const fn covers(self, field: &str, bytes: Range<usize>) -> Self {
        let (mut fields, mut has_start, mut has_end) = (T::RECORD.fields, false, false);
        while let [first, rest @ ..] = fields {
            let (start, end) = (first.offset, first.offset + first.size);
            has_start |= start <= bytes.start && bytes.start < end;
            has_end |= start < bytes.end && bytes.end <= end;
            fields = rest;
        }
        if has_start && has_end { self } else { self.compare("offset", field, None, bytes.start) }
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
    const fn number(self, value: i128) -> Self {
        let higher = match value {
            0..10 => self,
            -9..0 => self.text(&["-"]),
            _ => self.number(value / 10),
        };
        let digit = (value % 10).unsigned_abs() as usize;
        higher.text(&[["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][digit]])
    }

    #[inline]
    const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(text) => text,
            Err(_) => "a declaration differs from C++",
        }
    }
}
