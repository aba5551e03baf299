//! The shadows on one vptr, and the table that they add up to.

use super::{ShadowError, registry::Erased, slots::Patch};
use crate::{
    modules::{Extent, Modules, WORD, peek},
    rtti,
    tables::info::ClassInfo,
};
use alloc::{collections::BTreeSet, vec::Vec};
use core::{
    any::TypeId,
    ptr,
    sync::atomic::{AtomicUsize, Ordering},
};

/// Every table that was ever installed. Another thread may be between reading a vptr and reading a
/// slot, so none is changed or freed. Objects with the same class and shadows share one.
pub(super) type Tables = BTreeSet<&'static [usize]>;

pub(super) struct Layer {
    pub(super) kind: TypeId,
    pub(super) patches: Vec<Patch>,
    /// `None` once it is removed. It keeps its place for the calls that are still running in it.
    pub(super) instance: Option<Erased>,
}

pub(super) struct Stack {
    vptr: usize,
    /// The start of the complete object.
    pub(super) top: usize,
    /// What the vptr held at first, and what it holds now.
    original: usize,
    installed: usize,
    /// The original table, prefix included.
    words: Vec<usize>,
    pub(super) extent: Extent,
    /// Lowest first.
    pub(super) layers: Vec<Layer>,
}

impl Stack {
    /// # Safety
    /// `vptr` must belong to a live `class`, for as long as the stack reads or sets it.
    #[inline]
    pub(super) unsafe fn new(
        modules: &Modules,
        class: &ClassInfo,
        top: usize,
        vptr: usize,
    ) -> Result<Self, ShadowError> {
        if !vptr.is_multiple_of(WORD) {
            return Err(ShadowError::Misaligned { class: class.name });
        }
        if modules.is_read_only(vptr) {
            return Err(ShadowError::ReadOnly { class: class.name });
        }
        // SAFETY: the caller's promise.
        let original = unsafe { peek(vptr) };
        let extent = (modules.table_extent(original, class.abi))
            // SAFETY: the caller's promise.
            .or_else(|| unsafe { declared_extent(class, top, vptr) })
            .ok_or(ShadowError::UnknownTable { class: class.name })?;
        let addresses = original - extent.before * WORD..original + extent.after * WORD;
        // SAFETY: an extent covers only readable words.
        let words = addresses.step_by(WORD).map(|address| unsafe { peek(address) }).collect();
        Ok(Self { vptr, top, original, installed: original, words, extent, layers: Vec::new() })
    }

    #[inline]
    fn vptr(&self) -> &AtomicUsize {
        // SAFETY: `new` saw that it is aligned, and was promised that it is alive.
        unsafe { AtomicUsize::from_ptr(ptr::with_exposed_provenance_mut(self.vptr)) }
    }

    /// Whether the vptr is as the stack left it.
    #[inline]
    pub(super) fn is_current(&self) -> bool {
        self.vptr().load(Ordering::Relaxed) == self.installed
    }

    #[inline]
    pub(super) fn instances(&self) -> impl Iterator<Item = &Erased> {
        self.layers.iter().filter_map(|layer| layer.instance.as_ref())
    }

    #[inline]
    pub(super) fn instance(&self, kind: TypeId) -> Option<&Erased> {
        self.layers.iter().find(|layer| layer.kind == kind)?.instance.as_ref()
    }

    /// What the layers under `kind` leave in a slot.
    #[inline]
    pub(super) fn below(&self, kind: TypeId, index: usize) -> Option<usize> {
        let lower = &self.layers[..self.layers.iter().position(|layer| layer.kind == kind)?];
        let patch = patches(lower).rfind(|patch| patch.index == index);
        Some(patch.map_or(self.words[self.extent.before + index], |patch| patch.function))
    }

    /// Points the vptr to the table that the layers call for. A destructor that has changed the vptr
    /// keeps its own.
    #[inline]
    pub(super) fn install(&mut self, tables: &mut Tables) {
        let mut table = self.original;
        if self.instances().next().is_some() {
            let mut words = self.words.clone();
            for patch in patches(&self.layers) {
                words[self.extent.before + patch.index] = patch.function;
            }
            let words = tables.get(&*words).copied().unwrap_or_else(|| words.leak());
            tables.insert(words);
            table = words.as_ptr().expose_provenance() + self.extent.before * WORD;
        }
        // A caller's read of a slot depends on its read of the vptr, so it needs no fence.
        let (release, relaxed) = (Ordering::Release, Ordering::Relaxed);
        let _ = self.vptr().compare_exchange(self.installed, table, release, relaxed);
        self.installed = table;
    }
}

/// Those of the layers that are in force, lowest first.
#[inline]
fn patches(layers: &[Layer]) -> impl DoubleEndedIterator<Item = &Patch> {
    layers.iter().filter(|layer| layer.instance.is_some()).flat_map(|layer| &layer.patches)
}

/// The extent of a table that Rust made.
///
/// # Safety
/// `vptr` must belong to a live `seen_as`, whose complete object starts at `top`.
#[inline]
unsafe fn declared_extent(seen_as: &ClassInfo, top: usize, vptr: usize) -> Option<Extent> {
    let [top, vptr] = [top, vptr].map(ptr::with_exposed_provenance::<u8>);
    // SAFETY: the caller's promise.
    let record =
        Some(unsafe { rtti::record_if_any(vptr, seen_as.abi) }).filter(|it| !it.is_null())?;
    // SAFETY: the record is not null.
    let class = unsafe { rtti::our_class(record) }?;
    // SAFETY: an object of that class is alive at `top`.
    let index = class.tables.iter().position(|table| unsafe { table.route.follow(top) } == vptr)?;
    let before = class.abi.table_prefix() + class.tables[index].offsets as usize;
    let slots = class.table_end(index)?.if_known()?;
    Some(Extent { before, slots, after: slots + 1 })
}
