//! The Microsoft rules. Unlike Itanium: an override adds no slot unless it is covariant, the
//! destructor has one, overloads stand together, `this` points at the base that introduced the
//! method, and virtual bases have tables of their own kind and never lend their vfptr.

use super::{
    Origin, Position, Role, Slot, Thunk, Vbtable, builder::Builder, overriders::declaration,
};
use crate::{ClassId, DESTRUCTOR, Dispatch, hierarchy::extend_distinct};
use alloc::{collections::BTreeMap, vec::Vec};
use core::cmp::Reverse;

pub(super) fn build(builder: &mut Builder<'_>) {
    number_virtual_bases(builder);
    add_tables(builder);
    builder.override_inherited();
    append_slots(builder);
    if !builder.result.virtual_bases.is_empty() {
        add_vbtables(builder);
        add_vtordisps(builder);
        set_thunks(builder);
    }
}

fn nonvirtual_bases<'a>(builder: &'a Builder<'_>, at: usize) -> impl Iterator<Item = usize> + 'a {
    builder.object.bases(at).filter(|&base| !builder.object.is_virtual(base))
}

/// The base whose vbptr a subobject shares.
fn vbptr_base(builder: &Builder<'_>, at: usize) -> Option<usize> {
    nonvirtual_bases(builder, at).find(|&base| !builder.tables_of(base).virtual_bases.is_empty())
}

/// The virtual bases of a subobject's class in the order of its vbtable.
fn vbtable_order(builder: &Builder<'_>, at: usize) -> Vec<ClassId> {
    let mut bases = builder.tables_of(at).virtual_bases.clone();
    bases.sort_by_key(|base| base.entry);
    bases.iter().map(|base| base.class).collect()
}

/// The vbtable extends that of the base whose vbptr the class shares.
fn number_virtual_bases(builder: &mut Builder<'_>) {
    let shared = vbptr_base(builder, 0).map(|base| vbtable_order(builder, base));
    let mut order = shared.unwrap_or_default();
    extend_distinct(&mut order, builder.hierarchy.construction_order(builder.class));
    for base in &mut builder.result.virtual_bases {
        base.entry = 1 + order.iter().take_while(|&&class| class != base.class).count() as isize;
    }
}

fn add_vbtables(builder: &mut Builder<'_>) {
    for subobject in 0..builder.object.len() {
        if builder.tables_of(subobject).virtual_bases.is_empty()
            || vbptr_base(builder, subobject).is_some()
        {
            continue;
        }
        let sharer = |&at: &usize| {
            builder.object[at].parent.filter(|&parent| vbptr_base(builder, parent) == Some(at))
        };
        let outermost = core::iter::successors(Some(subobject), sharer).last().unwrap_or(subobject);
        let order = vbtable_order(builder, outermost).into_iter();
        let bases = order.map(|class| builder.object.virtual_base(class)).collect();
        builder.result.vbtables.push(Vbtable { subobject, bases });
    }
}

fn add_tables(builder: &mut Builder<'_>) {
    let starts_with_vfptr =
        |&base: &usize| builder.tables_of(base).tables.first().is_some_and(|it| it.subobject == 0);
    let primary = nonvirtual_bases(builder, 0).find(starts_with_vfptr);
    builder.result.primary_base = primary;

    // A table in a virtual base can come through several bases.
    let mut origins: BTreeMap<(usize, usize), Vec<Origin>> = BTreeMap::new();
    for (at, origin) in builder.object.bases(0).flat_map(|base| builder.origins_in(base)) {
        let root = builder.object[at].root;
        let earlier =
            builder.hierarchy.construction_rank(builder.class, builder.object[root].class);
        let rank = if root == 0 { 0 } else { 1 + earlier };
        origins.entry((rank, if Some(at) == primary { 0 } else { at })).or_default().push(origin);
    }
    if primary.is_none()
        && builder.hierarchy.virtuals(builder.class).any(|it| is_new(builder, 0, it))
    {
        builder.add_table(0, None);
    }
    for ((_, subobject), origins) in origins {
        builder.add_table(subobject, origins.first().copied());
        origins[1..].iter().for_each(|&origin| merge_covariant_slots(builder, origin));
    }
}

/// Whether a method of a subobject overrides nothing.
fn is_new(builder: &Builder<'_>, at: usize, method: usize) -> bool {
    let object = &builder.object;
    let key = builder.hierarchy.key(object[at].class, method);
    !(0..object.len()).any(|base| {
        base != at && declaration(object, base, key).is_some() && object.contains(at, base)
    })
}

/// Adds to the last table the covariant slots that it got on another path.
fn merge_covariant_slots(builder: &mut Builder<'_>, origin: Origin) {
    let is_covariant = |slot: &Slot| slot.merges_with.is_some();
    if !builder.built[origin.class].tables[origin.table].slots.iter().any(is_covariant) {
        return;
    }
    // A repeated base adds the same slot on each path.
    let (table, mut theirs) = (builder.result.tables.len() - 1, builder.inherited_slots(origin));
    theirs.retain(is_covariant);
    let slots = &mut builder.result.tables[table].slots;
    let ours = slots.iter().enumerate().filter(|(_, slot)| is_covariant(slot));
    let mut only_ours: BTreeMap<_, _> =
        ours.map(|(index, slot)| (slot.identity(), index)).collect();
    let earlier = slots.len();
    let new = theirs.into_iter().filter(|slot| only_ours.remove(&slot.identity()).is_none());
    slots.extend(new.map(|slot| Slot { is_inherited: false, ..slot }));
    for ours in only_ours.into_values() {
        let pair = |slot| (Position { table, slot: ours }, Position { table, slot });
        builder.result.conflicts.extend((earlier..slots.len()).map(pair));
    }
}

/// New slots are grouped at the first member of their name, virtual or not, and each group is
/// reversed. A call goes through the first table that has the method.
fn append_slots(builder: &mut Builder<'_>) {
    let methods = &builder.hierarchy[builder.class].methods;
    let mut first_of_name = BTreeMap::new();
    for (index, method) in methods.iter().enumerate() {
        first_of_name.entry(&method.name).or_insert(index);
    }
    let mut order: Vec<usize> = builder.hierarchy.virtuals(builder.class).collect();
    order.sort_by_key(|&index| (first_of_name[&methods[index].name], Reverse(index)));

    let mut overridden: BTreeMap<usize, Vec<Position>> = BTreeMap::new();
    for table in 0..builder.result.tables.len() {
        for (method, latest) in builder.overridden_in(table) {
            let slot = builder.result.tables[table].slots[latest].merges_with.unwrap_or(latest);
            overridden.entry(method).or_default().push(Position { table, slot });
        }
    }
    for method in order {
        let own = builder.own(method);
        let mut site = None;
        for &Position { table, slot } in overridden.get(&method).into_iter().flatten() {
            // Once an override has needed a slot of its own, all later ones get one. So what counts
            // is the way to the result of the first slot, not of the latest.
            let first = builder.result.tables[table].slots[slot].declared;
            let position = if builder.results_differ(own, first) {
                builder.append(table, method, Role::Method, Some(slot))
            } else {
                Position { table, slot }
            };
            site.get_or_insert(position);
        }
        let role = match &*methods[method].key {
            DESTRUCTOR => Role::ScalarDeletingDestructor,
            _ => Role::Method,
        };
        let site = site.unwrap_or_else(|| builder.append(0, method, role, None));
        builder.result.call_sites[method] = Some(site);
    }
}

/// A virtual base keeps the vtordisp that it has in any direct base. It gets one if the class
/// overrides a method that began there, since a constructor might call that.
fn add_vtordisps(builder: &mut Builder<'_>) {
    let class = &builder.hierarchy[builder.class];
    let mut needed = Vec::new();
    for base in builder.object.bases(0).flat_map(|base| &builder.tables_of(base).virtual_bases) {
        needed.extend(base.has_vtordisp.then_some(base.class));
    }
    // The rule goes by class, so it also reaches a virtual base that repeats a non-virtual one.
    let is_overridden = |slot: &&Slot| {
        slot.overrider.subobject == 0
            && slot.declared.subobject != 0
            && slot.merges_with.is_none()
            && slot.role == Role::Method
            && class.methods[slot.overrider.method].dispatch == Dispatch::Virtual
    };
    for table in builder.result.tables.iter().filter(|_| class.has_constructor) {
        let root = builder.object[table.subobject].root;
        if root != 0 && table.slots.iter().any(|slot| is_overridden(&slot)) {
            needed.push(builder.object[root].class);
        }
    }
    for base in &mut builder.result.virtual_bases {
        base.has_vtordisp = needed.contains(&base.class);
    }
}

/// A thunk that leaves its virtual base has this class's offsets built in.
fn set_thunks(builder: &mut Builder<'_>) {
    builder.set_thunks(|builder, table, slot| {
        let from = builder.object[table.subobject].root;
        let to = builder.object[slot.overrider.subobject].root;
        let has_vtordisp = builder.result.virtual_base(from).is_some_and(|base| base.has_vtordisp);
        let thunk = match to {
            _ if to == from || !has_vtordisp => Thunk::Fixed,
            0 => Thunk::Vtordisp,
            _ => Thunk::VtordispEx,
        };
        (thunk, to == from)
    });
}
