//! Microsoft's RTTI: a locator per table, a type descriptor, and a flat list of all bases.

use super::{Datum, Kind, Number, Record, Request, Rtti, has_repeated_base, int};
use crate::{
    Arch, ClassId, Object, Subobject,
    tables::{Group, Table},
};
use alloc::{collections::BTreeSet, format, string::String, vec, vec::Vec};

const TYPE_INFO_TABLE: &str = "??_7type_info@@6B@";
const MULTIPLE_INHERITANCE: usize = 1;
const VIRTUAL_INHERITANCE: usize = 2;
const HAS_AMBIGUOUS_BASE: usize = 4;
const AMBIGUOUS_BASE: usize = 2;
const VIRTUAL_BASE: usize = 0x10;
const HAS_HIERARCHY: usize = 0x40;
const VBTABLE_ENTRY_SIZE: i64 = 4;
const VTORDISP_SIZE: u8 = 4;
/// The list has a shared base once per path, so stacked diamonds double it at each level. From this
/// length on it repeats none. Casts that have one possible answer still find it.
const MAX_REPEATING_LIST: usize = 4096;

pub(super) fn build(request: Request<'_>) -> Rtti {
    let Request { hierarchy, class, tables, .. } = request;
    let object = hierarchy.object(class);
    let occurrences = object.occurrences();
    let own = |suffix: &str| request.label_of(class, suffix);
    let mut records = Vec::new();
    // A virtual base that stands for the whole object must not offer a class that is ambiguous there.
    let mut narrowed = BTreeSet::new();
    let has_twin_outside = |root: usize| {
        let inside = hierarchy.object(object[root].class).occurrences();
        inside.iter().zip(&occurrences).any(|(inside, all)| (1..*all).contains(inside))
    };

    let mut locator = |level: usize, table: &Table, is_detached: bool| {
        let (label, subobject) =
            (own(&format!("locator{}", records.len())), object.embed(level, table.subobject));
        let is_relative = request.target.arch != Arch::X86;
        let root = object[subobject].root;
        // A construction table exists only where its level knows no vtordisp.
        let vtordisp = match tables.virtual_base(root) {
            Some(base) if base.has_vtordisp && level == 0 && !is_detached => {
                Datum::Int(Number::Offset { subobject, from: root, shift: 0, flags: VTORDISP_SIZE })
            }
            _ => int(0),
        };
        let top = if is_detached { root } else { level };
        let mut data = vec![int(is_relative.into()), offset(subobject, top), vtordisp];
        let of = |at: usize, suffix| request.reference(request.label_of(object[at].class, suffix));
        let bases = if is_detached && has_twin_outside(root) {
            narrowed.insert(root);
            request.reference(request.hierarchy_label(root, "hierarchy"))
        } else {
            of(top, "hierarchy")
        };
        data.extend([of(level, "type"), bases]);
        data.extend(is_relative.then(|| request.reference(label.clone())));
        records.push(unique(label.clone(), data));
        label
    };
    let table_records = tables.tables.iter().map(|table| locator(0, table, false)).collect();
    let of_group = |group: &Group| {
        group.tables.iter().map(|it| locator(group.subobject, it, group.is_detached)).collect()
    };
    let group_records = request.groups.iter().map(of_group).collect();

    for top in [0].into_iter().chain(narrowed) {
        records.extend(request.hierarchy_records(&object, &occurrences, top));
    }

    // `type_info::name` caches its result in the second word.
    let name = Datum::Text(hierarchy[class].name.type_name(request.target));
    let data = vec![Datum::RuntimePointer(TYPE_INFO_TABLE, 0), Datum::Word(Number::Fixed(0)), name];
    records.push(Record { label: own("type"), kind: Kind::Writable, data });
    Rtti { records, table_records, group_records }
}

fn unique(label: String, data: Vec<Datum>) -> Record {
    Record { label, kind: Kind::Unique, data }
}

fn offset(subobject: usize, from: usize) -> Datum {
    Datum::Int(Number::Offset { subobject, from, shift: 0, flags: 0 })
}

/// Appends a subobject and its wanted bases, depth first, each with the number of entries below it.
fn list_bases(
    object: &Object<'_>,
    subobject: usize,
    is_wanted: &dyn Fn(usize) -> bool,
    list: &mut Vec<(usize, usize)>,
) {
    let index = list.len();
    if index >= MAX_REPEATING_LIST && list.iter().any(|&(listed, _)| listed == subobject) {
        return;
    }
    list.push((subobject, 0));
    for base in object.bases(subobject).filter(|&base| is_wanted(base)) {
        list_bases(object, base, is_wanted, list);
    }
    list[index].1 = list.len() - index - 1;
}

impl Request<'_> {
    /// The records that describe `top`: the class with all its bases, or a virtual base with the
    /// non-virtual ones that occur once in the class.
    fn hierarchy_records(
        &self,
        object: &Object<'_>,
        occurrences: &[usize],
        top: usize,
    ) -> Vec<Record> {
        let Request { hierarchy, tables, .. } = self;
        let own = |suffix: &str| self.hierarchy_label(top, suffix);
        let is_wanted =
            |at: usize| top == 0 || (!object.is_virtual(at) && occurrences[object[at].class] == 1);
        let mut list = Vec::new();
        list_bases(object, top, &is_wanted, &mut list);
        let is_multiple = object.iter().any(|subobject| hierarchy[subobject.class].bases.len() > 1);
        let attributes = usize::from(is_multiple) * MULTIPLE_INHERITANCE
            + usize::from(is_multiple && !tables.virtual_bases.is_empty()) * VIRTUAL_INHERITANCE
            + usize::from(has_repeated_base(object)) * HAS_AMBIGUOUS_BASE;
        let head = vec![int(0), int(attributes), int(list.len()), self.reference(own("bases"))];
        let mut records = vec![unique(own("hierarchy"), head)];

        let descriptor =
            |&(subobject, below): &(usize, usize)| own(&format!("base{subobject}_{below}"));
        let references = list.iter().map(|entry| self.reference(descriptor(entry)));
        records.push(unique(own("bases"), references.chain([int(0)]).collect()));
        for entry @ (subobject, below) in BTreeSet::from_iter(list) {
            let Subobject { class: base, root, .. } = object[subobject];
            let shared = tables.virtual_base(root).filter(|_| root != top);
            let (vbptr, in_vbtable) = match shared {
                Some(base) => (Number::Vbptr, base.entry as i64 * VBTABLE_ENTRY_SIZE),
                None => (Number::Fixed(-1), 0),
            };
            let attributes = HAS_HIERARCHY
                + usize::from(occurrences[base] > 1) * AMBIGUOUS_BASE
                + usize::from(shared.is_some() && subobject == root) * VIRTUAL_BASE;
            let data = vec![
                self.reference(self.label_of(base, "type")),
                int(below),
                offset(subobject, root),
                Datum::Int(vbptr),
                Datum::Int(Number::Fixed(in_vbtable)),
                int(attributes),
                self.reference(self.label_of(base, "hierarchy")),
            ];
            records.push(unique(descriptor(&entry), data));
        }
        records
    }

    fn hierarchy_label(&self, top: usize, suffix: &str) -> String {
        match top {
            0 => self.label_of(self.class, suffix),
            _ => self.label_of(self.class, &format!("part{top}_{suffix}")),
        }
    }

    fn label_of(&self, class: ClassId, suffix: &str) -> String {
        format!("{}_{suffix}", (self.label)(class))
    }

    fn reference(&self, label: String) -> Datum {
        match self.target.arch {
            Arch::X86 => Datum::Pointer(label, 0),
            Arch::X86_64 | Arch::Aarch64 => Datum::ImageRelative(label),
        }
    }
}
