//! Classes that are known only in part.
//!
//! Their tables are described like any other, as if the declared slots were all. [`numbers`] turns
//! such a dense index into the real one.

#[cfg(feature = "std")]
mod bases;
#[cfg(feature = "std")]
pub(crate) mod inherit;
pub(crate) mod numbers;
#[cfg(feature = "std")]
pub(crate) mod resolver;
#[cfg(feature = "std")]
pub(crate) mod unresolved;

use crate::{
    Class,
    lifecycle::destroy::call_destructor,
    tables::{Word, info::ClassInfo},
};
use numbers::SlotNumber;
#[cfg(feature = "std")]
use resolver::Resolver;
use vtable_abi::Abi;

/// Only `std` can run a resolver once.
#[cfg(not(feature = "std"))]
pub enum Resolver {}

#[cfg(not(feature = "std"))]
impl Resolver {
    fn get(&self) -> usize {
        match *self {}
    }
}

/// What a partial class states about its first table, and what it finds at run time.
pub struct Partial {
    /// The dense index and the number of each slot that has a `slot`.
    pub slots: &'static [(usize, SlotNumber)],
    /// The number of slots.
    pub end: Option<SlotNumber>,
    /// The table and dense slot of the destructor, if the real table is the only way to it.
    pub destructor: Option<(usize, usize)>,
    /// Every `resolve(…)` of the class.
    pub resolvers: &'static [Resolver],
}

impl ClassInfo {
    /// A resolver of a partial class.
    pub const fn resolver(&self, index: usize) -> &'static Resolver {
        &self.partial.unwrap().resolvers[index]
    }
}

/// Fails the build, at the caller's token, if a check did.
#[track_caller]
pub const fn require(check: Result<(), &str>) {
    if let Err(message) = check {
        panic!("{}", message);
    }
}

/// Stands for the table of a class that has neither `table` nor `name`.
#[cold]
pub fn no_table(class: &str) -> ! {
    panic!("the table of `{class}` is unknown; give its `#[class]` a `table` or a `name`")
}

/// The address of slot 0 of a table in Itanium's symbol for all the tables of `T`.
#[inline]
pub fn in_table_group<T: Class, const TABLE: usize>(symbol: *const Word) -> *const Word {
    let lengths = const {
        let (mut lengths, mut table) = ([SlotNumber::fixed(0); TABLE], 0);
        while table < TABLE {
            lengths[table] = T::INFO.table_end(table).expect(
                "a linked table is found after those before it; give this class and its bases their `slots`",
            );
            table += 1;
        }
        lengths
    };
    let slots: usize = lengths.into_iter().map(SlotNumber::get).sum();
    symbol.wrapping_add(slots + (TABLE + 1) * Abi::Itanium.table_prefix())
}

/// The function in a slot of one of the tables that C++ made for `T`.
///
/// # Safety
/// `T` must be partial and have that table and slot.
#[inline(always)]
pub unsafe fn real_slot<T: Class>(table: usize, slot: usize) -> *const () {
    // SAFETY: the declaration of `T` promises that this is its table.
    unsafe { *T::real_table(table).wrapping_add(slot) }.function()
}

/// Points a vptr of `object` to slot 0 of a table.
///
/// # Safety
/// `object` must be writable and have that vptr.
#[inline(always)]
pub unsafe fn set_real_vptr<T: Class, const TABLE: usize>(object: *mut u8, table: *const Word) {
    let vptr = object.wrapping_add(const { T::INFO.tables[TABLE].route.offset });
    // SAFETY: the caller's promise.
    unsafe { *vptr.cast() = table }
}

/// Runs the destructor in the real table of `T`. Without virtual bases it suits a base too.
///
/// # Safety
/// `object` must be a live `T` whose derived levels are gone, and is dead afterwards.
#[inline]
pub unsafe fn destroy_by_table<T: Class>(object: *mut T) {
    let (table, slot, offset) = const {
        let (table, slot) = T::INFO.partial.unwrap().destructor.unwrap();
        (table, T::INFO.slot_number(table, slot), T::INFO.tables[table].route.offset)
    };
    // SAFETY: the class declares this slot.
    let function = unsafe { real_slot::<T>(table, slot.get()) };
    assert!(!function.is_null(), "`{}` is abstract, and its table has no destructor", T::INFO.name);
    let this = object.cast::<u8>().wrapping_add(offset);
    // SAFETY: the caller gives up the object, and without flags it is not freed.
    unsafe { call_destructor(function, this, const { T::INFO.abi }, 0) }
}

/// Fails the build unless `ctor!` can give every byte of a `T` a value.
#[track_caller]
pub(crate) const fn check_hidden_members<T: Class>() {
    if let Some(extent) = T::RECORD.metrics.partial {
        assert!(
            T::IS_ZEROED || !extent.has_hidden_members,
            "this class has members that `ctor!` does not know; call a C++ constructor, or add `zeroed` to its `#[class]` if they may start as zeros"
        );
        assert!(
            !T::RECORD.has_base_in_later_padding(),
            "`ctor!` would clear a base that lies in the padding of a later one; call a C++ constructor"
        );
    }
}
