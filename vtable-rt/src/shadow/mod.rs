//! Overrides methods of one object that already exists, by pointing it to a copy of its table.

mod error;
mod registry;
mod slots;
mod stack;

pub use error::ShadowError;
pub use slots::{Site, below, destructor_watch, enter, scalar_destructor_watch};

use crate::{Class, Inspect, modules::with_modules};
use alloc::sync::Arc;
use core::{fmt, mem::ManuallyDrop, ops::Deref, ptr};
use registry::Instance;

/// The state of a shadow: a type that has a [`#[shadow]`](macro@crate::shadow) block.
///
/// # Safety
/// Only the macro implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` overrides no methods",
    label = "write `#[shadow(Class)]` on an `impl` block of this type"
)]
pub unsafe trait Shadows: Sized + 'static {
    /// The class whose methods it overrides.
    type Class: Class;

    /// The slots that it replaces. Of two that turn out to be one, the first counts.
    #[doc(hidden)]
    const SITES: &'static [Site];
}

/// Keeps the overrides of `S` on one object, and removes them when dropped. It derefs to the state.
///
/// ```
/// use std::cell::Cell;
/// use vtable_rt::{Shadow, original, prelude::*, shadow};
/// # #[class] struct Foe {}
/// # #[methods] impl Foe { #[virt] fn hit(&self, damage: i32) -> i32 { damage } }
///
/// struct Armour {
///     hits: Cell<u32>,
/// }
///
/// #[shadow(Foe)]
/// impl Armour {
///     #[overrides]
///     fn hit(&self, foe: &Foe, damage: i32) -> i32 {
///         self.hits.update(|hits| hits + 1);
///         original!(foe.hit(damage / 2))
///     }
/// }
///
/// stack!(let foe = ctor!(Foe {}));
/// // SAFETY: `foe` outlives the guard, and only this thread uses it.
/// let armour = unsafe { Shadow::attach(foe, Armour { hits: Cell::new(0) }) }?;
/// assert_eq!((foe.hit(10), armour.hits.get()), (5, 1));
/// drop(armour);
/// assert_eq!(foe.hit(10), 10);
/// # Ok::<(), vtable_rt::ShadowError>(())
/// ```
#[must_use = "dropping the guard removes the overrides; see `Shadow::keep`"]
pub struct Shadow<S: Shadows>(Arc<Instance<S>>);

impl<S: Shadows> Shadow<S> {
    /// Puts the overrides of `state` on `object`, above any that it has.
    ///
    /// # Errors
    /// If a slot cannot be resolved, a table cannot be copied, the object lies among the constants of a
    /// module, or it already has a shadow of this type. The object is then as it was.
    ///
    /// # Safety
    /// The object must be fully built. Until the shadow is removed:
    ///
    /// - The object stays in place and writable, and only shadows change its vptrs.
    /// - It is destroyed, if at all, by a virtual call of a destructor that the class of this or
    ///   another of its shadows declares, and not while another thread drops one of its guards.
    /// - Other threads call or destroy it only if `S` is `Send` and `Sync`.
    /// - If its dynamic class gives an overridden method a covariant result, the override returns
    ///   an object of that class.
    pub unsafe fn attach(object: &S::Class, state: S) -> Result<Self, ShadowError> {
        let top = Inspect::<()>::__object(object).top.expose_provenance();
        // SAFETY: the object is alive.
        let patches = unsafe { slots::patches::<S>(ptr::from_ref(object).cast()) };
        let patches = patches.map_err(ShadowError::Unresolved)?;
        let instance = Arc::new(Instance::new(ptr::from_ref(object).cast(), &patches, state));
        // States are dropped only once no lock is held.
        let _stale = with_modules(|modules| {
            // SAFETY: the caller's promise.
            unsafe { registry::attach(modules, top, &instance, &patches) }
        })?;
        Ok(Self(instance))
    }

    /// Whether the object still has the overrides: `false` once its destruction has begun.
    pub fn is_attached(this: &Self) -> bool {
        this.0.is_attached()
    }

    /// Gives up the guard. The overrides and the state stay until the object is destroyed.
    pub fn keep(this: Self) {
        let this = ManuallyDrop::new(this);
        // SAFETY: nothing uses or drops the field after this.
        drop(unsafe { ptr::read(&raw const this.0) });
    }
}

impl<S: Shadows> Deref for Shadow<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.0.state
    }
}

impl<S: Shadows> Drop for Shadow<S> {
    fn drop(&mut self) {
        registry::detach(&*self.0);
    }
}

impl<S: Shadows + fmt::Debug> fmt::Debug for Shadow<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        S::fmt(self, formatter)
    }
}
