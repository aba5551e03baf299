//! Matches the classes, tables and slots of two builds.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use serde::Serialize;

use super::model::{Class, Slot, SlotKind, Table};

#[derive(Serialize)]
pub struct ClassChanges<'b> {
    pub class: &'b str,
    pub changes: Vec<Change<'b>>,
}

#[derive(Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change<'b> {
    ClassAdded,
    ClassRemoved,
    Size {
        old: u64,
        new: u64,
    },
    BaseAdded {
        base: &'b str,
    },
    BaseRemoved {
        base: &'b str,
    },
    BaseMoved {
        base: &'b str,
        old: i64,
        new: i64,
    },
    TableAdded {
        table: &'b str,
    },
    TableRemoved {
        table: &'b str,
    },
    SlotMoved {
        table: &'b str,
        old: usize,
        new: usize,
        name: String,
        matched_by: Evidence,
    },
    /// A slot of the new build that has no counterpart.
    SlotAdded {
        table: &'b str,
        new: usize,
        name: String,
    },
    SlotRemoved {
        table: &'b str,
        old: usize,
        name: String,
    },
}

/// Why two slots are taken for one method, the surest reason first.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    Name,
    Code,
    SimilarCode,
    Position,
}

pub fn compare<'b>(old: &[&'b Class], new: &[&'b Class]) -> Vec<ClassChanges<'b>> {
    let pairs = pair(old.iter().copied(), new.iter().copied(), |class| &*class.name);
    let changed = pairs.into_iter().filter_map(|(class, old, new)| {
        let changes = match (old, new) {
            (Some(old), Some(new)) => class_changes(old, new),
            (None, _) => vec![Change::ClassAdded],
            (_, None) => vec![Change::ClassRemoved],
        };
        (!changes.is_empty()).then_some(ClassChanges { class, changes })
    });
    changed.collect()
}

/// Pairs the items by name, and those of one name in order.
fn pair<'b, T>(
    old: impl IntoIterator<Item = &'b T>,
    new: impl IntoIterator<Item = &'b T>,
    name: impl Fn(&'b T) -> &'b str,
) -> Vec<(&'b str, Option<&'b T>, Option<&'b T>)> {
    let mut by_name: BTreeMap<&str, [Vec<&T>; 2]> = BTreeMap::new();
    for (side, item) in old.into_iter().map(|it| (0, it)).chain(new.into_iter().map(|it| (1, it))) {
        by_name.entry(name(item)).or_default()[side].push(item);
    }
    let pairs = by_name.into_iter().flat_map(|(name, [old, new])| {
        (0..old.len().max(new.len()))
            .map(move |at| (name, old.get(at).copied(), new.get(at).copied()))
    });
    pairs.collect()
}

fn class_changes<'b>(old: &'b Class, new: &'b Class) -> Vec<Change<'b>> {
    let mut changes = Vec::new();
    if let Some((old, new)) = old.size.zip(new.size).filter(|(old, new)| old != new) {
        changes.push(Change::Size { old, new });
    }
    for (base, old, new) in pair(&old.parts[1..], &new.parts[1..], |part| &*part.name) {
        changes.extend(match (old, new) {
            (Some(old), Some(new)) => (old.offset.zip(new.offset).filter(|(old, new)| old != new))
                .map(|(old, new)| Change::BaseMoved { base, old, new }),
            (None, _) => Some(Change::BaseAdded { base }),
            (_, None) => Some(Change::BaseRemoved { base }),
        });
    }
    for (table, old, new) in pair(&old.tables, &new.tables, |it| it.part.as_deref().unwrap_or("?"))
    {
        match (old, new) {
            (Some(old), Some(new)) => changes.extend(slot_changes(table, old, new)),
            (None, _) => changes.push(Change::TableAdded { table }),
            (_, None) => changes.push(Change::TableRemoved { table }),
        }
    }
    changes
}

fn slot_changes<'b>(table: &'b str, old: &Table, new: &Table) -> Vec<Change<'b>> {
    let mut matching = Matching {
        old: &old.slots,
        new: &new.slots,
        partners: vec![None; old.slots.len()],
        is_taken: vec![false; new.slots.len()],
    };
    matching.by(Evidence::Name, method);
    let is_destructor = |kind| matches!(kind, SlotKind::Destructor | SlotKind::DeletingDestructor);
    matching.by(Evidence::Code, |slot| is_destructor(slot.kind).then_some(slot.kind));
    matching.by(Evidence::Code, |slot| Some(slot.fingerprint?.exact));
    matching.by(Evidence::SimilarCode, |slot| Some(slot.fingerprint?.loose));
    matching.by_position();

    let name = |slot: &Slot| slot.label();
    let kept = matching.partners.iter().zip(&old.slots).enumerate();
    let kept = kept.filter_map(|(old, (partner, slot))| match *partner {
        Some((new, _)) if new == old => None,
        Some((new, matched_by)) => {
            let named = if slot.function.is_some() { slot } else { &matching.new[new] };
            Some(Change::SlotMoved { table, old, new, name: name(named), matched_by })
        }
        None => Some(Change::SlotRemoved { table, old, name: name(slot) }),
    });
    let added = new.slots.iter().enumerate().filter(|&(new, _)| !matching.is_taken[new]);
    kept.chain(added.map(|(new, slot)| Change::SlotAdded { table, new, name: name(slot) }))
        .collect()
}

/// A method's name without its class, so that a new override is no change.
fn method(slot: &Slot) -> Option<(&str, &str)> {
    let function = slot.function.as_ref().filter(|_| slot.kind == SlotKind::Method)?;
    Some(match &function.member {
        Some(member) => (&member.method, &member.signature),
        None => (&function.name, ""),
    })
}

struct Matching<'t> {
    old: &'t [Slot],
    new: &'t [Slot],
    /// For each old slot, its index in the new table.
    partners: Vec<Option<(usize, Evidence)>>,
    is_taken: Vec<bool>,
}

impl<'t> Matching<'t> {
    /// Joins the free slots that share a key. Several are joined in order if their number is the same.
    fn by<K: Hash + Eq>(&mut self, evidence: Evidence, key: impl Fn(&'t Slot) -> Option<K>) {
        let mut by_key: HashMap<K, [Vec<usize>; 2]> = HashMap::new();
        let old = self.old.iter().enumerate().filter(|&(at, _)| self.partners[at].is_none());
        let new = self.new.iter().enumerate().filter(|&(at, _)| !self.is_taken[at]);
        for (side, (at, slot)) in old.map(|it| (0, it)).chain(new.map(|it| (1, it))) {
            if let Some(key) = key(slot) {
                by_key.entry(key).or_default()[side].push(at);
            }
        }
        for [old, new] in by_key.into_values().filter(|[old, new]| old.len() == new.len()) {
            let evidence = if old.len() == 1 { evidence } else { Evidence::Position };
            old.into_iter().zip(new).for_each(|(old, new)| self.join(old, new, evidence));
        }
    }

    /// Joins the runs of free slots that have the same length and follow the same slot.
    fn by_position(&mut self) {
        let mut old = 0;
        while old < self.old.len() {
            let length = self.partners[old..].iter().take_while(|it| it.is_none()).count();
            let before = old.checked_sub(1).and_then(|before| self.partners[before]);
            let new = before.map_or(0, |(new, _)| new + 1);
            if length > 0 && self.is_taken[new..].iter().take_while(|it| !**it).count() == length {
                (0..length).for_each(|step| self.join(old + step, new + step, Evidence::Position));
            }
            old += length.max(1);
        }
    }

    fn join(&mut self, old: usize, new: usize, evidence: Evidence) {
        // Different names settle it, whatever the code.
        if method(&self.old[old]).zip(method(&self.new[new])).is_none_or(|(old, new)| old == new) {
            self.partners[old] = Some((new, evidence));
            self.is_taken[new] = true;
        }
    }
}
