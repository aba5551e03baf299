//! The slots that a shadow replaces, and what the functions in them do first.

use super::{
    Shadows,
    registry::{self, Instance},
};
use crate::{
    Class, Missing,
    abort::PanicGuard,
    partial::numbers::SlotNumber,
    storage::route::Route,
    tables::{
        call::{This, slot},
        info::ClassInfo,
    },
};
use alloc::{sync::Arc, vec::Vec};
use core::{any::TypeId, mem, ptr};

/// A slot through which some caller reaches a method, and the function to put there.
pub struct Site {
    /// The method's name.
    pub method: &'static str,
    /// From the shadowed class to the vptr.
    pub route: Route,
    /// The class in whose tables `table` and `slot` count.
    pub class: &'static ClassInfo,
    /// The table.
    pub table: usize,
    /// The slot, among those that are declared.
    pub slot: usize,
    /// What goes there.
    pub function: *const (),
}

impl Site {
    #[inline]
    const fn number(&self) -> SlotNumber {
        self.class.slot_number(self.table, self.slot)
    }
}

/// A site in a live object.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub(super) vptr: usize,
    pub(super) index: usize,
    pub(super) function: usize,
    pub(super) method: &'static str,
}

/// # Safety
/// `object` must be a live object of the shadowed class.
pub(super) unsafe fn patches<S: Shadows>(object: *const u8) -> Result<Vec<Patch>, Missing> {
    let mut patches = Vec::<Patch>::new();
    for site in S::SITES {
        // SAFETY: the caller's promise.
        let (vptr, index) =
            (unsafe { site.route.follow(object) }.expose_provenance(), site.number().try_get()?);
        if !patches.iter().any(|it| (it.vptr, it.index) == (vptr, index)) {
            let function = site.function.expose_provenance();
            patches.push(Patch { vptr, index, function, method: site.method });
        }
    }
    Ok(patches)
}

/// A call of an override. It keeps the state alive, whatever becomes of the guard.
pub struct Entered<S: Shadows> {
    instance: Option<Arc<Instance<S>>>,
    /// The object.
    pub object: *mut S::Class,
}

impl<S: Shadows> Entered<S> {
    /// The state.
    #[inline(always)]
    pub fn state(&self) -> &S {
        match &self.instance {
            Some(instance) => &instance.state,
            // SAFETY: the state has no bytes and no destructor, and `attach` was given one.
            None => unsafe { &*ptr::dangling() },
        }
    }
}

/// Starts a call that came through site number `SITE`. If the shadow has been removed since the
/// caller read the slot, this yields the function to pass the call on to.
///
/// # Safety
/// `this` must be that site's subobject of a live object.
#[inline(always)]
pub unsafe fn enter<S: Shadows, const SITE: usize>(
    this: This<'_>,
) -> Result<Entered<S>, *const ()> {
    if const { size_of::<S>() == 0 && !mem::needs_drop::<S>() && !S::SITES[SITE].route.is_virtual() }
    {
        let object = this.address().wrapping_sub(const { S::SITES[SITE].route.offset });
        return Ok(Entered { instance: None, object: object.cast() });
    }
    match registry::instance::<S>(this.address().addr()) {
        Some(instance) => {
            let object = ptr::with_exposed_provenance_mut(instance.object);
            Ok(Entered { instance: Some(instance), object })
        }
        // SAFETY: the caller's promise.
        None => Err(unsafe { below::<S, SITE>(this.address()) }),
    }
}

/// What that site would hold without `S` and the shadows above it.
///
/// # Safety
/// `this` must be that site's subobject of a live object.
pub unsafe fn below<S: Shadows, const SITE: usize>(this: *const u8) -> *const () {
    let index = const { S::SITES[SITE].number() }.get();
    // SAFETY: the class declares the slot.
    unsafe { registry::below(this, TypeId::of::<S>(), index) }
}

/// Removes every shadow of the object, and returns its own destructor.
///
/// # Safety
/// As [`below`].
unsafe fn abandon<S: Shadows, const SITE: usize>(this: This<'_>) -> *const () {
    let guard = S::Class::GUARD_DESTRUCTOR.then(|| PanicGuard(S::Class::INFO.name, "drop"));
    registry::detach_all(this.address().addr());
    mem::forget(guard);
    // SAFETY: the class declares the slot.
    unsafe { slot(this.address(), const { S::SITES[SITE].number() }.get()) }
}

member_function!(type Destructor = fn(This<'_>));
member_function!(type ScalarDestructor = fn(This<'_>, u32) -> *mut u8);

member_function! {
    /// Stands before Itanium's D1 and D0.
    ///
    /// # Safety
    /// As for the destructor at that site.
    pub unsafe fn destructor_watch<S: Shadows, const SITE: usize>(this: This<'_>) {
        // SAFETY: the caller's promise.
        let function = unsafe { abandon::<S, SITE>(this) };
        // SAFETY: this is the slot's type.
        let destroy: Destructor = unsafe { mem::transmute(function) };
        // SAFETY: the caller's promise.
        unsafe { destroy(this) }
    }
}

member_function! {
    /// Stands before Microsoft's destructor.
    ///
    /// # Safety
    /// As for the destructor at that site.
    pub unsafe fn scalar_destructor_watch<S: Shadows, const SITE: usize>(this: This<'_>, flags: u32) -> *mut u8 {
        // SAFETY: the caller's promise.
        let function = unsafe { abandon::<S, SITE>(this) };
        // SAFETY: this is the slot's type.
        let destroy: ScalarDestructor = unsafe { mem::transmute(function) };
        // SAFETY: the caller's promise.
        unsafe { destroy(this, flags) }
    }
}
