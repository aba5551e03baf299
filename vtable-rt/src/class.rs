//! The traits that `#[methods]` implements. Use them as bounds; never implement them by hand.

use crate::{
    heap::{Heap, OperatorDelete, OperatorNew},
    lifecycle::{
        destroy::Dying,
        guard::{Destructor, Guard, Life},
        level::Level,
    },
    storage::Storage,
    tables::{Word, info::ClassInfo},
};
use core::{any::TypeId, marker::PhantomData};
use vtable_abi::covariance::Extra;
use vtable_abi::passing::CopyConstructor;

/// A C++ class: a `#[class]` struct, or a `#[derive(CppType)]` struct that can be a base.
///
/// # Safety
/// Only the macros implement it. Its hidden items must describe the type exactly.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a class",
    label = "use a class here, or add `#[class]` and `#[methods]` to this type",
    note = "a class is a `#[class]` struct with exactly one `#[methods]` block, which may be empty"
)]
pub unsafe trait Class: Storage {
    #[doc(hidden)]
    type IsPolymorphic;
    #[doc(hidden)]
    type HasVirtualDestructor;
    #[doc(hidden)]
    type IsConcrete: Value;
    #[doc(hidden)]
    type IsCastTarget;

    /// The names of its non-virtual bases and its fields.
    #[doc(hidden)]
    const MEMBERS: &'static [&'static str];
    /// Its address identifies the class, but not its type arguments.
    #[doc(hidden)]
    const INFO: &'static ClassInfo;
    /// Identifies the type arguments of a generic [`CastTarget`].
    #[doc(hidden)]
    const INSTANCE: Option<&'static TypeId> = None;
    /// All tables, back to back.
    #[doc(hidden)]
    const TABLES: &'static [Word] = &[];
    /// The covariant slots of its tables, and whether each exists.
    #[doc(hidden)]
    const EXTRAS: &'static [Extra] = &[];
    /// The VTT of a complete object.
    #[doc(hidden)]
    const VTT: &'static [Word] = &[];
    /// For each base with virtual bases, its subobject and where its VTT starts in ours.
    #[doc(hidden)]
    const SUB_VTTS: &'static [(usize, usize)] = &[];
    /// The subobject and slot of the deleting destructor, where deletion has to be virtual.
    #[doc(hidden)]
    const DELETE: Option<(usize, usize)> = None;
    /// Whether C++ code may free a complete object, so that it must come from `operator new`.
    #[doc(hidden)]
    const CPP_HEAP: bool = false;
    /// Its own or inherited `operator new`.
    #[doc(hidden)]
    const OPERATOR_NEW: OperatorNew = None;
    /// Its own or inherited `operator delete`.
    #[doc(hidden)]
    const OPERATOR_DELETE: OperatorDelete = None;
    /// Where its complete objects get their memory.
    #[doc(hidden)]
    const HEAP: &'static Heap = &Heap::of::<Self>();
    /// Whether it and its bases are `extern` or plain, and have no constructor in C++. Nothing then
    /// sees its vptrs before a subclass sets them, unless its constructor has a body.
    #[doc(hidden)]
    const IS_BUILT_QUIETLY: bool = false;
    /// Whether destroying it is known to run no code.
    #[doc(hidden)]
    const IS_DESTROYED_QUIETLY: bool = false;
    /// [`Self::destroy_at`], unless that would do nothing.
    #[doc(hidden)]
    const DESTRUCTOR: Destructor = if Self::IS_DESTROYED_QUIETLY {
        Destructor::NONE
    } else {
        Destructor::of(Self::destroy_at)
    };
    /// Whether its destructor runs no code before a base sets the vptrs.
    #[doc(hidden)]
    const SKIPS_DESTRUCTOR_LEVEL: bool = Self::IS_DESTROYED_QUIETLY;
    /// What its options say of its copy constructor.
    #[doc(hidden)]
    const COPY: CopyConstructor = CopyConstructor::Unknown;
    /// Whether the destructor overrides one that C++ declared.
    #[doc(hidden)]
    const GUARD_DESTRUCTOR: bool = false;

    /// Whether the members that a partial class does not declare may start as zeros.
    #[doc(hidden)]
    const IS_ZEROED: bool = false;
    /// Whether it or a base is partial. Only then do [`Self::prepare`] and [`Self::deleting_slot`] apply.
    #[doc(hidden)]
    const HAS_PARTIAL_PART: bool = false;

    /// Resolves what its vptrs and destructor need, so that a failure comes before anything is built.
    #[doc(hidden)]
    #[inline(always)]
    fn prepare() {}

    /// Slot 0 of the table that C++ made for one of its tables, if that comes from a partial class.
    #[doc(hidden)]
    #[inline(always)]
    fn real_table(_table: usize) -> *const Word {
        core::ptr::null()
    }

    /// The real index of the slot in [`Self::DELETE`].
    #[doc(hidden)]
    #[inline(always)]
    fn deleting_slot() -> usize {
        0
    }

    /// Sets the vbptrs of a complete object, before anything else is built.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn set_vbptrs(_this: *mut Self) {}

    /// Points every vptr at this level's tables.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn set_vptrs(_this: *mut u8, _level: Level) {}

    /// Destroys the fields, the bases and, if it is complete, the virtual bases, last first.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn destroy_members(_this: *mut Self, _level: Level) {}

    /// Runs the user's `drop`.
    #[doc(hidden)]
    #[inline(always)]
    fn destructor_body(&self, _: Dying) {}

    /// The whole destructor: brings the object down to this level, runs its `drop` and destroys its
    /// members. The derived levels must be gone.
    #[doc(hidden)]
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn destroy_at(this: *mut Self, level: Level) {
        if !Self::SKIPS_DESTRUCTOR_LEVEL {
            // SAFETY: the object is alive, so its vptrs are writable.
            unsafe { Self::set_vptrs(this as *mut u8, level) };
        }
        let destructor = const { Destructor::of(Self::destroy_members) };
        // SAFETY: the members are alive until the body has ended.
        let _members = unsafe { Guard::new(Life { destructor, address: this as *mut u8, level }) };
        // SAFETY: the object is alive, and the reference cannot outlive the call.
        Self::destructor_body(unsafe { &*this }, Dying(()));
    }

    /// The destructor of a complete object.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn destroy(this: *mut Self) {
        // SAFETY: the caller gives up a live object.
        unsafe { Self::DESTRUCTOR.0(this as *mut u8, Level::COMPLETE) }
    }
}

/// A class that declares or inherits a virtual method.
///
/// # Safety
/// Only the macros implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no virtual method, so its objects do not know their class at run time",
    label = "give `{Self}` a `#[virt]` method, or use `upcast`"
)]
pub unsafe trait Polymorphic: Class {}

/// A class with no pure method left, which can therefore be instantiated.
///
/// # Safety
/// Only the macros implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is abstract and cannot be instantiated",
    label = "construct a subclass that has an `#[overrides]` for every pure method",
    note = "a partial class counts as abstract until it has a `size`, and a `table` or `name`"
)]
pub unsafe trait Concrete: Class {}

/// A class that declares or inherits a virtual destructor.
///
/// # Safety
/// Only the macros implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no virtual destructor, so it cannot own a derived object",
    label = "add `#[virt] fn drop(&self) {{}}` to `{Self}`, or borrow with `upcast`"
)]
pub unsafe trait VirtualDestructor: Polymorphic {}

/// A class that is `B` or has exactly one `B` among its bases.
///
/// # Safety
/// Only the macros implement it.
#[diagnostic::on_unimplemented(
    message = "`{B}` is not an unambiguous base of `{Self}`",
    label = "`{Self}` inherits `{B}` more than once, or not at all",
    note = "reach a repeated base through its fields, as in `&*object.left.top`"
)]
pub unsafe trait Upcast<B>: Storage {
    #[doc(hidden)]
    const SUBOBJECT: usize;
}

// SAFETY: `Contains` makes the same promise.
#[diagnostic::do_not_recommend]
unsafe impl<B: Storage, T: Storage + Contains<B::Key, B>> Upcast<B> for T {
    const SUBOBJECT: usize = <T as Contains<B::Key, B>>::SUBOBJECT;
}

/// Stands for one class and all its instances. Impls that differ in a number are quick for rustc
/// to tell apart, and can be written without a path to the class.
pub struct Key<const ID: u64>;

/// What [`Upcast`] rests on.
///
/// # Safety
/// If `K` is the key of `B`, subobject number `SUBOBJECT` must be the only `B`.
pub unsafe trait Contains<K, B> {
    /// The subobject.
    const SUBOBJECT: usize;
}

/// What `VirtualBase` rests on.
///
/// # Safety
/// If `K` is the key of `B`, subobject number `SUBOBJECT` must be the virtual base `B`.
pub unsafe trait HasVirtual<K, B> {
    /// The subobject.
    const SUBOBJECT: usize;
}

#[diagnostic::on_unimplemented(
    message = "`{B}` is not a virtual base of `{Self}`",
    label = "remove this entry, or name a class that some base declares `#[base(virtual)]`"
)]
pub trait VirtualBase<B> {
    const SUBOBJECT: usize;
}

#[diagnostic::do_not_recommend]
impl<B: Storage, T: HasVirtual<B::Key, B>> VirtualBase<B> for T {
    const SUBOBJECT: usize = <T as HasVirtual<B::Key, B>>::SUBOBJECT;
}

/// Compiles only if the two are one type.
pub const fn same_virtual_base<T>(_: PhantomData<*mut T>, _: PhantomData<*mut T>) {}

/// A class that `dynamic_cast` can produce: one whose lifetimes and type arguments need no guessing.
///
/// # Safety
/// Only the macros implement it.
#[diagnostic::on_unimplemented(
    message = "`dynamic_cast` cannot produce `{Self}`",
    label = "the target must be a class that cannot borrow",
    note = "remove its lifetime parameters, and declare each type parameter as `T: 'static`"
)]
pub unsafe trait CastTarget: Class + 'static {}

/// How a class says whether it has one of the marker traits.
pub struct Flag<const IS_SET: bool>;

/// Spares rustc a constant argument, each of which it compiles as a function.
pub type Yes = Flag<true>;
/// As [`Yes`].
pub type No = Flag<false>;

pub trait Value {
    const VALUE: bool;
}

impl<const IS_SET: bool> Value for Flag<IS_SET> {
    const VALUE: bool = IS_SET;
}

pub trait IsSet {}

impl IsSet for Flag<true> {}

// SAFETY: `Class` promises that its flags are right.
#[diagnostic::do_not_recommend]
unsafe impl<T: Class<IsPolymorphic: IsSet>> Polymorphic for T {}

// SAFETY: `Class` promises that its flags are right.
#[diagnostic::do_not_recommend]
unsafe impl<T: Class<IsPolymorphic: IsSet, HasVirtualDestructor: IsSet>> VirtualDestructor for T {}

// SAFETY: `Class` promises that its flags are right.
#[diagnostic::do_not_recommend]
unsafe impl<T: Class<IsConcrete: IsSet>> Concrete for T {}

// SAFETY: `Class` promises that its flags are right.
#[diagnostic::do_not_recommend]
unsafe impl<T: Class<IsCastTarget: IsSet> + 'static> CastTarget for T {}

/// Names a base where its path is not in scope.
///
/// `Asker` is a type of the asking crate. Without one, rustc would not use the answer to tell two
/// impls apart.
///
/// # Safety
/// `Class` must be number `INDEX` among the direct bases followed by the virtual ones.
pub unsafe trait BaseAt<Asker, const INDEX: usize = 0> {
    /// The class.
    type Class;
}

/// Well-formed only if `T: Send`.
pub struct MustBeSend<T: Send>(PhantomData<T>);

/// Well-formed only if `T: Sync`.
pub struct MustBeSync<T: Sync>(PhantomData<T>);
