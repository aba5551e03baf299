//! Rust structs as real C++ classes.
//!
//! A class declared here has the bytes, tables and RTTI that the target's C++ compiler would give
//! it. C++ can call, cast and delete its objects, and Rust can do the same to C++'s.
//!
//! ```
//! use vtable_rt::prelude::*;
//!
//! #[class(name = "geo::Shape")]
//! pub struct Shape {}
//!
//! #[methods]
//! impl Shape {
//!     pub fn new() -> impl Ctor<Self> {
//!         ctor!(Self {})
//!     }
//!     #[virt]
//!     fn drop(&self) {}
//!     #[virt(pure)]
//!     pub fn area(&self) -> f64;
//! }
//!
//! #[class]
//! pub struct Square {
//!     #[base]
//!     pub shape: Shape,
//!     side: f64,
//! }
//!
//! #[methods]
//! impl Square {
//!     pub fn new(side: f64) -> impl Ctor<Self> {
//!         ctor!(Self { shape: Shape::new(), side })
//!     }
//!     #[overrides]
//!     pub fn area(&self) -> f64 {
//!         self.side * self.side
//!     }
//! }
//!
//! let shape = Owned::upcast::<Shape>(Owned::new(Square::new(3.0)));
//! assert_eq!(shape.area(), 9.0);
//! assert!(shape.dynamic_cast::<Square>().is_some());
//! ```

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;
// The macros name this crate as its users do.
extern crate self as vtable_rt;

#[macro_use]
mod target;
#[cfg(not(any(target_env = "msvc", target_vendor = "apple")))]
#[macro_use]
mod weak;

mod abort;
mod cast;
mod class;
mod export;
mod heap;
pub mod imported;
mod inspect;
mod lifecycle;
mod macros;
#[cfg(feature = "std")]
mod modules;
mod owners;
mod partial;
mod rtti;
#[cfg(feature = "std")]
mod shadow;
#[cfg(all(feature = "alloc", not(target_env = "msvc")))]
pub mod standard;
mod storage;
mod tables;
mod value;

pub use cast::Cast;
pub use class::{CastTarget, Class, Concrete, Polymorphic, Upcast, VirtualDestructor};
#[cfg(feature = "alloc")]
pub use inspect::{BaseClass, RttiError, bases, cast_by_name};
#[cfg(feature = "alloc")]
pub use inspect::{Inspect, Slot, Vtable, dump, type_name, vtables};
pub use inspect::{Layout, layout};
pub use lifecycle::construct::{Constructor, Ctor, Place};
pub use owners::held::{Held, Release, upcast_ptr};
#[cfg(feature = "alloc")]
pub use owners::owned::Owned;
#[cfg(feature = "std")]
pub use partial::unresolved::{Missing, Unresolved, resolve};
#[cfg(all(feature = "alloc", not(windows)))]
pub use standard::libcxx;
#[cfg(all(feature = "alloc", not(target_env = "msvc")))]
pub use standard::libstdcxx;
pub use storage::base::Base;
pub use value::cpp_type::{CppField, CppType};
pub use value::variadic::{VarArg, VarArgs};
pub use value::{ByValue, Either};
#[doc(inline)]
pub use vtable_abi::own_slot::SlotKind;
pub use vtable_macros::{CppType, class, methods};
#[cfg(feature = "std")]
pub use {
    inspect::{find_table, find_table_in},
    shadow::{Shadow, ShadowError, Shadows},
    vtable_macros::shadow,
};

/// Everything that declaring and using classes needs.
pub mod prelude {
    pub use crate::{
        ByValue, Cast, Class, CppType, Ctor, class, ctor, direct, layout, methods, stack, try_stack,
    };
    #[cfg(feature = "alloc")]
    pub use crate::{Owned, dump, vtables};
}

/// What the macros' expansions refer to. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::abort::{PanicGuard, pure_virtual_call};
    pub use crate::class::{
        BaseAt, Contains, HasVirtual, Key, MustBeSend, MustBeSync, No, Yes, same_virtual_base,
    };
    pub use crate::export::describe::{Described, Identify, Undescribed};
    pub use crate::export::*;
    pub use crate::heap::{OperatorDelete, OperatorNew};
    pub use crate::lifecycle::construct::{check_entry_order, never};
    pub use crate::lifecycle::destroy::{
        Dying, complete_destructor, deleting_destructor, has_quiet_fields,
        scalar_deleting_destructor,
    };
    pub use crate::lifecycle::guard::Guard;
    pub use crate::lifecycle::level::{
        Level, TableCopy, construction_tables, offsets, set_vbptr, set_vtordisp, vbtable, vtt,
        with_prefixes,
    };
    pub use crate::lifecycle::member::{Convert, Field, Member, field_type};
    pub use crate::owners::stack::Stack;
    pub use crate::partial::{
        Partial, destroy_by_table, in_table_group, no_table, numbers::SlotNumber, real_slot,
        require, set_real_vptr,
    };
    #[cfg(feature = "std")]
    pub use crate::partial::{
        inherit::Inherited,
        resolver::{FoundAddress, FoundNumber, Resolver},
    };
    pub use crate::rtti::MARK;
    #[cfg(target_os = "linux")]
    pub use crate::rtti::elf::bind_records;
    #[cfg(all(windows, target_env = "gnu"))]
    pub use crate::rtti::mingw::bind_type_info;
    #[cfg(feature = "std")]
    pub use crate::shadow::{Site, below, destructor_watch, enter, scalar_destructor_watch};
    pub use crate::storage::record::{Plan, Probe, ProbeDefaults, base, field, scalar};
    pub use crate::storage::route::{Route, distance};
    pub use crate::storage::{
        Align, AlignTo, Bytes, Gap, Head, Opaque, Promised, Room, Storage, WithVirtualBases,
        write_plain,
    };
    pub use crate::tables::call::{
        Callable, Linkable, Redeclared, SameSignature, Signature, This, slot,
    };
    pub use crate::tables::covariance::{
        Converted, Converts, Pointer, Returns, ToBase, moves_pointer, must_convert, route_of,
    };
    pub use crate::tables::info::{BaseInfo, ClassInfo};
    pub use crate::tables::thunk::{Adjust, Shift, Stay, Thunk, conversion_parts};
    pub use crate::tables::{OwnThunk, TableInfo, Word, assemble, set_vptr};
    pub use crate::target::with_target;
    pub use crate::value::cpp_type::{
        CppDefaults, EmptyRecord, MustBeCppType, Travels, check_argument, check_record,
        must_be_trivial, reinterpret,
    };
    pub use crate::value::passing::{
        Alive, Arguments, Given, MustBePassable, OnStack, check_microsoft_argument,
    };
    pub use crate::value::shims;
    pub use crate::value::variadic::{call_variadic, count};
    pub use vtable_abi::Abi;
    pub use vtable_abi::covariance::{Extra, slot_word, words_before};
    pub use vtable_abi::layout::{Record, Shape, Stated, VirtualBase};
    pub use vtable_abi::passing::{Anatomy, CopyConstructor, Restriction};
    pub use vtable_macros::{
        Configure, discard, expand, expand_ctor, expand_direct, expand_original,
    };
}
