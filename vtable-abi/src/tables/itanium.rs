//! Itanium C++ ABI, sections 2.4 (primary bases) and 2.5.

use super::{Member, Origin, Position, Role, Thunk, builder::Builder};
use crate::{Abi, ClassId, DESTRUCTOR, hierarchy::Key};
use alloc::{collections::BTreeMap, collections::BTreeSet, vec::Vec};

pub(super) fn build(builder: &mut Builder<'_>) {
    builder.result.primary_base = choose_primary_base(builder);
    builder.result.primary_candidates = primary_candidates(builder);
    share_virtual_bases(builder);
    let bases: Vec<usize> = builder.object.bases(0).collect();
    add_tables(builder, &bases, builder.result.primary_base);
    append_slots(builder);
    finish(builder, false);
}

/// The first base with a vptr; else a virtual one that has nothing but a vptr, and if possible one
/// that no other base has taken.
fn choose_primary_base(builder: &Builder<'_>) -> Option<usize> {
    let Builder { object, hierarchy, .. } = builder;
    let mut nonvirtual = object.bases(0).filter(|&base| !object.is_virtual(base));
    nonvirtual.find(|&base| hierarchy.is_dynamic(object[base].class)).or_else(|| {
        let virtual_bases = builder.result.virtual_bases.iter().map(|base| base.subobject);
        let mut candidates = virtual_bases.filter(|&base| is_nearly_empty(builder, base));
        candidates.clone().find(|&base| !is_taken(builder, base)).or_else(|| candidates.next())
    })
}

fn is_taken(builder: &Builder<'_>, base: usize) -> bool {
    (1..builder.object.len()).any(|at| builder.primary_of(at) == Some(base))
}

fn primary_candidates(builder: &Builder<'_>) -> Vec<(ClassId, bool)> {
    let Builder { object, hierarchy, result, .. } = builder;
    let last = match result.primary_base {
        Some(base) if !object.is_virtual(base) => return Vec::new(),
        Some(base) if !is_taken(builder, base) => base,
        _ => object.len(),
    };
    let considered = result.virtual_bases.iter().take_while(|base| base.subobject <= last);
    let dynamic = considered.filter(|base| hierarchy.is_dynamic(base.class));
    dynamic.map(|base| (base.class, is_nearly_empty(builder, base.subobject))).collect()
}

/// Whether everything outside its virtual bases fits in one vptr, at offset 0.
fn is_nearly_empty(builder: &Builder<'_>, base: usize) -> bool {
    let Builder { object, hierarchy, .. } = builder;
    let class = object[base].class;
    if !hierarchy.is_dynamic(class) || hierarchy.has_data(class) {
        return false;
    }
    // The primary bases that a complete object of the class has not lost.
    let kept_primary = |&at: &usize| {
        let primary = builder.primary_of(at)?;
        let held = builder.tables_of(base).virtual_base(object.within(base, primary)?);
        held.is_none_or(|held| held.shares == object.within(base, at)).then_some(primary)
    };
    let chain: Vec<usize> = core::iter::successors(Some(base), kept_primary).collect();
    // A non-virtual base keeps the size that it has on its own, even if it loses its primary.
    if chain.get(1).is_some_and(|&at| !object.is_virtual(at) && !is_nearly_empty(builder, at)) {
        return false;
    }
    // Two empty objects of one class cannot both be at offset 0.
    let mut empties = BTreeSet::new();
    let roots = chain.iter().filter(|&&at| at == base || object.is_virtual(at));
    roots.flat_map(|&root| object.nonvirtual_part(root)).all(|at| {
        let class = object[at].class;
        if hierarchy.is_empty(class) { empties.insert(class) } else { chain.contains(&at) }
    })
}

/// Of the subobjects that have one virtual base as their primary, the first keeps it.
fn share_virtual_bases(builder: &mut Builder<'_>) {
    if builder.result.virtual_bases.is_empty() {
        return;
    }
    for holder in builder.object.graph_order() {
        let primary = builder.primary_of(holder);
        if let Some(base) = primary.and_then(|it| builder.result.virtual_base_mut(it)) {
            base.shares.get_or_insert(holder);
        }
    }
}

/// Adds a table for each vptr, copied from the first of `sources` that has it apart. The first
/// table is a copy of that of `first`.
pub(super) fn add_tables(builder: &mut Builder<'_>, sources: &[usize], first: Option<usize>) {
    let mut origins = BTreeMap::new();
    for (subobject, origin) in sources.iter().flat_map(|&base| builder.origins_in(base)) {
        origins.entry(subobject).or_insert(origin);
    }
    for (subobject, head) in builder.heads().into_iter().enumerate() {
        let class = builder.object[subobject].class;
        if builder.hierarchy.is_dynamic(class) && head == subobject {
            let source = if subobject == 0 { first } else { Some(subobject) };
            let own =
                |at: usize| Origin { subobject: at, class: builder.object[at].class, table: 0 };
            let origin = source.map(|at| origins.get(&at).copied().unwrap_or_else(|| own(at)));
            builder.add_table(subobject, origin);
        }
    }
    builder.override_inherited();
}

/// Every virtual method gets a slot in the primary table, in declaration order, unless it has one
/// there from the primary base. That includes overrides of the other bases' methods.
fn append_slots(builder: &mut Builder<'_>) {
    if builder.result.tables.is_empty() {
        return;
    }
    let overridden = builder.overridden_in(0);
    for method in builder.hierarchy.virtuals(builder.class) {
        let own = builder.own(method);
        let is_destructor = builder.method(own).key == DESTRUCTOR;
        let site = match overridden.get(&method).copied() {
            None if is_destructor => {
                let site = builder.append(0, method, Role::CompleteDestructor, None);
                builder.append(0, method, Role::DeletingDestructor, None);
                site
            }
            Some(slot)
                if !builder.results_differ(own, builder.result.tables[0].slots[slot].declared) =>
            {
                let slots =
                    &mut builder.result.tables[0].slots[slot..=slot + usize::from(is_destructor)];
                slots.iter_mut().for_each(|slot| slot.declared = own);
                Position { table: 0, slot }
            }
            merges_with => builder.append(0, method, Role::Method, merges_with),
        };
        builder.result.call_sites[method] = Some(site);
    }
}

/// Adds what virtual bases need: the offsets before each table, and the thunks that read them.
pub(super) fn finish(builder: &mut Builder<'_>, is_virtual_base: bool) {
    if builder.result.virtual_bases.is_empty() {
        return;
    }
    let (mut words, heads) = (BTreeMap::new(), builder.heads());
    for table in 0..builder.result.tables.len() {
        let head = builder.result.tables[table].subobject;
        let is_virtual = builder.object.is_virtual(head) || (head == 0 && is_virtual_base);
        let mut offsets = Vec::new();
        for (index, entry) in prefix(builder, head, is_virtual).into_iter().enumerate() {
            let word = word_of(index);
            offsets.push(match entry {
                Entry::VirtualBase(base) => {
                    if head == 0
                        && let Some(found) = builder.result.virtual_base_mut(base)
                    {
                        found.entry = word;
                    }
                    base
                }
                Entry::Call(method) => {
                    words.insert((head, builder.key(method)), word);
                    builder.dominance.overrider(&builder.object, method).subobject
                }
            });
        }
        builder.result.tables[table].offsets = offsets;
    }
    // The slot of a lost primary base stays filled if a base that is still here has added a
    // covariant slot for the method.
    let mut kept = BTreeSet::new();
    for table in &builder.result.tables {
        let slots = table.slots.iter().filter(|slot| slot.merges_with.is_some());
        let slots = slots.filter(|slot| heads[slot.declared.subobject] == table.subobject);
        kept.extend(slots.map(|slot| (table.subobject, builder.key(slot.declared))));
    }
    builder.set_thunks(|builder, table, slot| {
        let (from, to) = (slot.declared.subobject, slot.overrider.subobject);
        let base = builder.object[from].root;
        let thunk = if heads[from] != table.subobject {
            let here = (table.subobject, builder.key(slot.declared));
            match kept.contains(&here) {
                true => Thunk::Virtual { base: table.subobject, word: words[&here] },
                false => Thunk::Unused,
            }
        } else if builder.object[to].root == base || heads[to] == table.subobject {
            Thunk::Fixed
        } else {
            Thunk::Virtual { base, word: words[&(heads[base], builder.key(slot.declared))] }
        };
        (thunk, true)
    });
}

/// Where the table of a virtual base has the vcall offset of a method.
pub(super) fn vcall_word(builder: &Builder<'_>, base: usize, key: Key) -> Option<isize> {
    let is_wanted = |entry: &Entry| matches!(entry, Entry::Call(it) if builder.key(*it) == key);
    prefix(builder, base, true).iter().position(is_wanted).map(word_of)
}

/// The position in its table of an entry of a [`prefix`].
fn word_of(index: usize) -> isize {
    -1 - (Abi::Itanium.table_prefix() + index) as isize
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    /// The offset of a virtual base.
    VirtualBase(usize),
    /// The offset of the final overrider of a method.
    Call(Member),
}

/// What precedes the offset-to-top of a subobject's table, nearest first. It extends what its
/// primary base has there.
fn prefix(builder: &Builder<'_>, head: usize, is_virtual: bool) -> Vec<Entry> {
    let object = &builder.object;
    let chain: Vec<usize> =
        core::iter::successors(Some(head), |&at| builder.primary_of(at)).collect();
    let (mut entries, mut bases, mut keys) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for &level in chain.iter().rev() {
        // A class has every virtual base that its primary base has.
        let all = builder.hierarchy.virtual_bases(object[level].class);
        if all.len() > bases.len() {
            let new = all.iter().filter(|&&base| bases.insert(base));
            entries.extend(new.map(|&base| Entry::VirtualBase(object.virtual_base(base))));
        }
        if if level == head { is_virtual } else { object.is_virtual(level) } {
            add_calls(builder, level, &mut keys, &mut entries);
        }
    }
    entries
}

/// One entry per signature: those of the primary base, the subobject's own, and the other bases'.
fn add_calls(builder: &Builder<'_>, at: usize, keys: &mut BTreeSet<Key>, entries: &mut Vec<Entry>) {
    let Builder { object, hierarchy, .. } = builder;
    let (class, primary) = (object[at].class, builder.primary_of(at));
    let nonvirtual = || object.bases(at).filter(|&base| !object.is_virtual(base));
    for base in nonvirtual().filter(|&base| Some(base) == primary) {
        add_calls(builder, base, keys, entries);
    }
    let new = hierarchy.virtuals(class).filter(|&method| keys.insert(hierarchy.key(class, method)));
    entries.extend(new.map(|method| Entry::Call(Member { subobject: at, class, method })));
    for base in nonvirtual().filter(|&base| Some(base) != primary) {
        add_calls(builder, base, keys, entries);
    }
}
