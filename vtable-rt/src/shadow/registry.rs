//! Which objects have which shadows.
//!
//! An override finds its state here rather than behind the vptr, which may have changed since the
//! caller read it. No user code runs under the lock: states are dropped after it is released.

use super::{
    ShadowError, Shadows,
    slots::Patch,
    stack::{Layer, Stack, Tables},
};
use crate::{Class, modules::Modules, tables::call::slot};
use alloc::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    vec::Vec,
};
use core::{
    any::{Any, TypeId, type_name},
    mem::ManuallyDrop,
    ptr,
    sync::atomic::{AtomicBool, Ordering},
};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

/// One shadow of one object.
pub(super) struct Instance<S: ?Sized> {
    pub(super) object: usize,
    vptrs: BTreeSet<usize>,
    is_attached: AtomicBool,
    pub(super) state: S,
}

pub(super) type Erased = Arc<Instance<dyn Any>>;

impl<S> Instance<S> {
    pub(super) fn new(object: *const u8, patches: &[Patch], state: S) -> Self {
        let vptrs = patches.iter().map(|patch| patch.vptr).collect();
        Self { object: object.expose_provenance(), vptrs, is_attached: true.into(), state }
    }

    pub(super) fn is_attached(&self) -> bool {
        self.is_attached.load(Ordering::Acquire)
    }
}

struct Registry {
    /// By the address of the vptr.
    stacks: BTreeMap<usize, Stack>,
    /// The start of a complete object, and a vptr of it that has a stack.
    vptrs: BTreeSet<(usize, usize)>,
    tables: Tables,
}

// SAFETY: a state is used or dropped only by a thread that calls or destroys its object or has its
// guard, and `Shadow::attach` is promised that those may.
unsafe impl Send for Registry {}
// SAFETY: as above.
unsafe impl Sync for Registry {}

// rustc would otherwise generate the code that drops it, in every build of this crate.
static REGISTRY: ManuallyDrop<RwLock<Registry>> = ManuallyDrop::new(RwLock::new(Registry {
    stacks: BTreeMap::new(),
    vptrs: BTreeSet::new(),
    tables: BTreeSet::new(),
}));

#[inline]
fn read() -> RwLockReadGuard<'static, Registry> {
    REGISTRY.read().unwrap_or_else(PoisonError::into_inner)
}

#[inline]
fn write() -> RwLockWriteGuard<'static, Registry> {
    REGISTRY.write().unwrap_or_else(PoisonError::into_inner)
}

/// Returns what was left of an earlier object at this address.
///
/// # Safety
/// As `Shadow::attach`. The patches must be those of `instance`, and `top` its complete object.
pub(super) unsafe fn attach<S: Shadows>(
    modules: &Modules,
    top: usize,
    instance: &Arc<Instance<S>>,
    patches: &[Patch],
) -> Result<Vec<Stack>, ShadowError> {
    let (registry, class, kind) = (&mut *write(), S::Class::INFO, TypeId::of::<S>());
    let on = |vptr: usize| patches.iter().filter(move |patch| patch.vptr == vptr);

    // Nothing changes until every table has passed.
    let mut fresh = Vec::new();
    for &vptr in &instance.vptrs {
        let stack = match registry.stacks.get(&vptr).filter(|stack| stack.is_current()) {
            Some(stack) => stack,
            // SAFETY: the caller's promise.
            None => &fresh.push_mut((vptr, unsafe { Stack::new(modules, class, top, vptr) }?)).1,
        };
        if stack.instance(kind).is_some() {
            return Err(ShadowError::Repeated { state: type_name::<S>() });
        }
        if let Some(&Patch { method, index, .. }) =
            on(vptr).find(|it| it.index >= stack.extent.slots)
        {
            return Err(ShadowError::NoSlot { class: class.name, method, slot: index });
        }
    }

    let mut stale = Vec::new();
    for (vptr, stack) in fresh {
        if let Some(old) = registry.stacks.insert(vptr, stack) {
            registry.vptrs.remove(&(old.top, vptr));
            old.instances().for_each(|it| it.is_attached.store(false, Ordering::Release));
            stale.push(old);
        }
        registry.vptrs.insert((top, vptr));
    }
    for &vptr in &instance.vptrs {
        let Some(stack) = registry.stacks.get_mut(&vptr) else { continue };
        let (patches, instance) = (on(vptr).copied().collect(), Arc::clone(instance));
        stack.layers.retain(|layer| layer.kind != kind);
        stack.layers.push(Layer { kind, patches, instance: Some(instance) });
        stack.install(&mut registry.tables);
    }
    Ok(stale)
}

impl Registry {
    /// The caller has a reference to `instance`, so this drops no state.
    #[inline]
    fn detach(&mut self, instance: &Instance<dyn Any>) {
        if !instance.is_attached.swap(false, Ordering::AcqRel) {
            return;
        }
        for &vptr in &instance.vptrs {
            let Some(stack) = self.stacks.get_mut(&vptr) else { continue };
            for layer in &mut stack.layers {
                layer.instance.take_if(|it| ptr::addr_eq(Arc::as_ptr(it), instance));
            }
            stack.install(&mut self.tables);
            if stack.instances().next().is_none() {
                self.vptrs.remove(&(stack.top, vptr));
                self.stacks.remove(&vptr);
            }
        }
    }
}

#[inline]
pub(super) fn detach(instance: &Instance<dyn Any>) {
    write().detach(instance);
}

/// Removes every shadow of the complete object that has this vptr.
#[inline]
pub(super) fn detach_all(vptr: usize) {
    let mut registry = write();
    let Some(&Stack { top, .. }) = registry.stacks.get(&vptr) else { return };
    let stacks =
        registry.vptrs.range((top, 0)..=(top, usize::MAX)).map(|it| &registry.stacks[&it.1]);
    let instances: Vec<_> = stacks.flat_map(Stack::instances).cloned().collect();
    instances.iter().for_each(|instance| registry.detach(instance));
    drop(registry);
}

pub(super) fn instance<S: Shadows>(vptr: usize) -> Option<Arc<Instance<S>>> {
    let erased = Arc::clone(read().stacks.get(&vptr)?.instance(TypeId::of::<S>())?);
    // SAFETY: a layer's kind is the type of its state.
    Some(unsafe { Arc::from_raw(Arc::into_raw(erased).cast()) })
}

/// What the shadows under `kind` leave in a slot, or what it holds if the vptr has no such layer.
///
/// # Safety
/// `vptr` must belong to a live object, and its table must have that slot.
#[inline]
pub(super) unsafe fn below(vptr: *const u8, kind: TypeId, index: usize) -> *const () {
    // Held while the slot is read, or that might be of a `kind` attached since, which would run twice.
    let registry = read();
    match registry.stacks.get(&vptr.addr()).and_then(|stack| stack.below(kind, index)) {
        Some(function) => ptr::with_exposed_provenance(function),
        // SAFETY: the caller's promise.
        None => unsafe { slot(vptr, index) },
    }
}
