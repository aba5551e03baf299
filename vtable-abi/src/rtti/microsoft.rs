//! Microsoft's RTTI: a locator per table, a type descriptor, and a flat list of all bases.

use super::{Datum, Kind, Number, Record, Request, Rtti, has_repeated_base, int};
use crate::{Arch, ClassId};
use alloc::{format, string::String, vec, vec::Vec};

const TYPE_INFO_TABLE: &str = "??_7type_info@@6B@";
const MULTIPLE_INHERITANCE: usize = 1;
const HAS_AMBIGUOUS_BASE: usize = 4;
const AMBIGUOUS_BASE: usize = 2;
const HAS_HIERARCHY: usize = 0x40;

pub(super) fn build(request: Request<'_>) -> Rtti {
    let Request { hierarchy, class, .. } = request;
    let subobjects = hierarchy.subobjects(class);
    let occurrences = hierarchy.occurrences(class);
    let own = |suffix: &str| request.label_of(class, suffix);
    let unique = |label, data| Record { label, kind: Kind::Unique, data };
    let offset = |subobject| Datum::Int(Number::Offset { subobject, shift: 0, flags: 0 });
    let mut records = Vec::new();

    let mut table_records = Vec::new();
    for (index, table) in request.tables.tables.iter().enumerate() {
        let label = own(&format!("locator{index}"));
        let is_relative = request.target.arch != Arch::X86;
        let mut data = vec![int(is_relative.into()), offset(table.subobject), int(0)];
        data.extend([request.reference(own("type")), request.reference(own("hierarchy"))]);
        data.extend(is_relative.then(|| request.reference(label.clone())));
        table_records.push(label.clone());
        records.push(unique(label, data));
    }

    let is_multiple = subobjects.iter().any(|subobject| hierarchy[subobject.class].bases.len() > 1);
    let attributes = usize::from(is_multiple) * MULTIPLE_INHERITANCE
        + usize::from(has_repeated_base(hierarchy, class)) * HAS_AMBIGUOUS_BASE;
    records.push(unique(
        own("hierarchy"),
        vec![int(0), int(attributes), int(subobjects.len()), request.reference(own("bases"))],
    ));

    let descriptor = |index| own(&format!("base{index}"));
    let list = (0..subobjects.len()).map(|index| request.reference(descriptor(index)));
    records.push(unique(own("bases"), list.chain([int(0)]).collect()));
    for (index, subobject) in subobjects.iter().enumerate() {
        let base = subobject.class;
        let data = vec![
            request.reference(request.label_of(base, "type")),
            int(hierarchy.subobject_count(base) - 1),
            offset(index),
            Datum::Int(Number::Fixed(-1)),
            int(0),
            int(HAS_HIERARCHY + usize::from(occurrences[base] > 1) * AMBIGUOUS_BASE),
            request.reference(request.label_of(base, "hierarchy")),
        ];
        records.push(unique(descriptor(index), data));
    }

    // `type_info::name` caches its result in the second word.
    let name = Datum::Text(hierarchy[class].name.type_name(request.target));
    let data = vec![Datum::RuntimePointer(TYPE_INFO_TABLE, 0), Datum::Word(Number::Fixed(0)), name];
    records.push(Record { label: own("type"), kind: Kind::Writable, data });
    Rtti { records, table_records }
}

impl Request<'_> {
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
