//! The tables of a live object, as data.

use crate::{
    Base, Class, Owned, SlotKind,
    rtti::{self, itanium, microsoft},
    tables::{
        OwnThunk,
        call::{table_word, vptr},
        info::ClassInfo,
    },
};
use alloc::{string::String, vec::Vec};
use core::{marker::PhantomData, mem, ptr};
use vtable_abi::{Abi, own_slot::OwnSlot};

/// An object, or an [`Owned`], base field or reference that leads to one.
///
/// `Via` is inferred; it only keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an object of a class",
    label = "pass a reference to a `#[class]` object, or to its `Owned`"
)]
pub trait Inspect<Via> {
    #[doc(hidden)]
    fn __object(&self) -> Object<'_>;
}

impl<T: Class> Inspect<()> for T {
    #[doc(hidden)]
    fn __object(&self) -> Object<'_> {
        Object::of(self)
    }
}

macro_rules! through_pointers {
    ($([$($generics:tt)*] $pointer:ty,)*) => {$(
        impl<T: Class, $($generics)*> Inspect<&()> for $pointer {
            #[doc(hidden)]
            fn __object(&self) -> Object<'_> {
                Object::of::<T>(self)
            }
        }
    )*};
}

through_pointers! {
    [] &T,
    [] Owned<T>,
    [Owner: Class, const INDEX: usize] Base<T, Owner, INDEX>,
}

/// One table of a live object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vtable<'a> {
    /// The outermost class whose subobject starts with this vptr.
    pub subobject: &'static str,
    /// Its bases that share the vptr, outermost first.
    pub shared_with: Vec<&'static str>,
    /// The offset of the vptr in the most derived object. It wraps around if that is a base under
    /// construction, which one of its virtual bases precedes.
    pub offset: usize,
    /// The value of the vptr: the address of slot 0.
    pub address: *const (),
    /// Slot -1: the `type_info` or, in the Microsoft ABI, the Complete Object Locator. Null
    /// without RTTI.
    pub rtti: *const (),
    /// Itanium's vbase and vcall offsets, from word -3 downwards, each with its virtual base's name
    /// if it is a vbase offset.
    pub offsets: Vec<(isize, Option<&'static str>)>,
    /// The slots, in order.
    pub slots: Vec<Slot<'a>>,
}

/// One slot of a live object's table.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Slot<'a> {
    /// Its position in the table.
    pub index: usize,
    /// The function in it.
    pub address: *const (),
    /// The class that defines the method. In an object that C++ made, the last class known to
    /// Rust that declares it.
    pub class: &'static str,
    /// The method's name in Rust; `drop` for the destructor.
    pub method: &'static str,
    /// What kind of function it is.
    pub kind: SlotKind,
    /// What its thunk adds to `this`, or 0 if it has none. Always 0 in an object that C++ made.
    pub adjustment: isize,
    /// The `this` to call it with: the address of the table's vptr.
    pub this: *const (),
    object: PhantomData<&'a ()>,
}

member_function!(type Plain = fn(*const ()));

impl Slot<'_> {
    /// Calls a method that has no parameters and no result.
    ///
    /// # Safety
    /// The method must have that signature and the default calling convention, and must not be
    /// `#[virt(rust)]`. Its own preconditions apply.
    #[inline]
    pub unsafe fn call(&self) {
        // SAFETY: the caller promises the signature.
        let function: Plain = unsafe { self.function() };
        // SAFETY: `this` is the subobject whose table has the slot, and is still borrowed.
        unsafe { function(self.this) }
    }

    /// The slot as a function pointer of type `F`, whose first parameter is [`this`](Self::this).
    ///
    /// # Safety
    /// `F` must be a function pointer with the convention and parameters that the ABI gives the
    /// method.
    pub unsafe fn function<F: Copy>(&self) -> F {
        const { check_function_pointer::<F>() };
        // SAFETY: the caller's promise.
        unsafe { mem::transmute_copy(&self.address) }
    }
}

#[track_caller]
const fn check_function_pointer<F>() {
    assert!(size_of::<F>() == size_of::<*const ()>(), "`F` must be a function pointer");
}

/// Every table of the object that `object` is part of, in address order; none if it has no vptr.
///
/// In a constructor or destructor these are the tables of that level. Of an object that C++ made,
/// they are the tables and slots that its static class declares.
///
/// ```
/// # use vtable_rt::prelude::*;
/// # #[class] struct Bell {}
/// #[methods]
/// impl Bell {
///     #[virt]
///     fn ring(&self) {}
/// }
///
/// stack!(let bell = ctor!(Bell {}));
/// let slot = vtables(bell)[0].slots[0];
/// assert_eq!((slot.class, slot.method), ("Bell", "ring"));
/// // SAFETY: `ring` has no parameters and no result.
/// unsafe { slot.call() };
/// ```
pub fn vtables<Via>(object: &impl Inspect<Via>) -> Vec<Vtable<'_>> {
    object.__object().tables()
}

/// A live object, and the most that Rust knows of its class.
pub struct Object<'a> {
    pub(super) class: &'static ClassInfo,
    /// Where `class` lies.
    address: *const u8,
    pub(crate) top: *const u8,
    /// The subobject that the caller gave, and its static class.
    pub(super) seen_as: (*const u8, &'static ClassInfo),
    pub(super) maker: Maker,
    borrow: PhantomData<&'a ()>,
}

pub(super) enum Maker {
    Rust,
    /// With the type name in its RTTI, if it has any.
    Cpp(Option<String>),
}

impl<'a> Object<'a> {
    fn of<T: Class>(object: &'a T) -> Self {
        let address = ptr::from_ref(object).cast();
        let as_declared = Self {
            class: T::INFO,
            address,
            top: address,
            seen_as: (address, T::INFO),
            maker: Maker::Rust,
            borrow: PhantomData,
        };
        if T::INFO.tables.is_empty() {
            return as_declared;
        }
        // SAFETY: the object is alive.
        let vptr = unsafe { T::INFO.first_vptr().follow(address) };
        // SAFETY: it has a vptr there.
        let record = unsafe { rtti::record_if_any(vptr, T::INFO.abi) };
        if record.is_null() && T::INFO.abi == Abi::Microsoft {
            return Self { maker: Maker::Cpp(None), ..as_declared };
        }
        // SAFETY: as above; Itanium does not read the record here.
        let top = unsafe { rtti::top_of(vptr, record, T::INFO.abi) };
        if record.is_null() {
            return Self { top, maker: Maker::Cpp(None), ..as_declared };
        }
        // SAFETY: the record is not null.
        let name = match (unsafe { rtti::our_class(record) }, T::INFO.abi) {
            (Some(class), _) => return Self { class, address: top, top, ..as_declared },
            // SAFETY: the record describes the complete object.
            (None, Abi::Itanium) => unsafe { itanium::Part::new(record, top) }.type_name(),
            // SAFETY: the record describes the complete object.
            (None, Abi::Microsoft) => unsafe { microsoft::Part::new(record, top) }.type_name(),
        };
        Self { top, maker: Maker::Cpp(Some(name.to_string_lossy().into())), ..as_declared }
    }

    #[inline]
    pub(super) fn tables(&self) -> Vec<Vtable<'a>> {
        (0..self.class.tables.len()).map(|table| self.table(table)).collect()
    }

    /// The name and offset of each virtual base.
    #[inline]
    pub(super) fn virtual_bases(&self) -> impl Iterator<Item = (&'static str, isize)> {
        self.class.virtual_bases.iter().map(|base| {
            // SAFETY: the object is alive.
            let address = unsafe { base.route.follow(self.address) };
            (base.class.name, address.addr().wrapping_sub(self.top.addr()) as isize)
        })
    }

    #[inline]
    fn table(&self, table: usize) -> Vtable<'a> {
        let info = &self.class.tables[table];
        // SAFETY: the object is alive.
        let this = unsafe { info.route.follow(self.address) };
        // This table, then the one that it extends, and so on, each with the address of its class.
        let first = (self.class, table, self.address);
        let lineage = core::iter::successors(Some(first), |&(class, table, address)| {
            let (base, inherited) = class.tables[table].origin?;
            let base = class.base(base);
            // SAFETY: the subobject is alive.
            Some((base.class, usize::from(inherited), unsafe { base.route.follow(address) }))
        });
        let (mut slots, own_table) = (alloc::vec![None; info.len], table);
        for (class, table, _) in lineage.clone() {
            let table = &class.tables[table];
            let mut names = table.names;
            // Of two entries for one slot, the later is in force.
            for (position, &own) in table.own.iter().enumerate().rev() {
                let OwnSlot { index, name_len, kind } = OwnSlot::unpack(own);
                let (earlier, method) = names.split_at(names.len() - name_len);
                names = earlier;

                let thunk = table.thunks.iter().find(|thunk| thunk.0 as usize == position);
                let adjustment = |&OwnThunk(_, _, adjustment, within): &OwnThunk| {
                    // SAFETY: the thunk is that of a slot of this table.
                    let target = unsafe { adjustment.apply(this) }.wrapping_add(within);
                    target.addr().wrapping_sub(this.addr()) as isize
                };
                let has_thunk = matches!(self.maker, Maker::Rust)
                    && !matches!(kind, SlotKind::Pure | SlotKind::Unused);
                let Some(number) = self.class.slot_number(own_table, index).if_known() else {
                    continue;
                };
                slots[index].get_or_insert_with(|| Slot {
                    index: number,
                    // SAFETY: the class declares this slot for the vptr at `this`.
                    address: unsafe { table_word(this, number as isize) },
                    class: thunk.map_or(class.name, |thunk| thunk.1),
                    method,
                    kind,
                    adjustment: thunk.filter(|_| has_thunk).map_or(0, adjustment),
                    this: this.cast(),
                    object: PhantomData,
                });
            }
        }
        let sharing = lineage.filter(|&(_, table, address)| table == 0 && address == this);
        let mut sharing = sharing.map(|(class, ..)| class);
        let owner = sharing.next().unwrap_or(self.class);
        let offset = |index| {
            let word = -1 - (Abi::Itanium.table_prefix() + index) as isize;
            let base = owner.virtual_bases.iter().find(|base| base.route.entry as isize == word);
            // SAFETY: the class declares this word for the vptr at `this`.
            (unsafe { table_word(this, word) }.addr() as isize, base.map(|base| base.class.name))
        };
        Vtable {
            subobject: owner.name,
            shared_with: sharing.map(|class| class.name).collect(),
            offset: this.addr().wrapping_sub(self.top.addr()),
            offsets: (0..info.offsets as usize).map(offset).collect(),
            // SAFETY: the class has a vptr at `this`.
            address: unsafe { vptr(this) }.cast(),
            // SAFETY: as above.
            rtti: unsafe { rtti::record_if_any(this, self.class.abi) }.cast(),
            slots: slots.into_iter().flatten().collect(),
        }
    }
}
