//! Itanium C++ ABI, section 2.4: tail padding is reused, and empty bases overlap anything but
//! another object of their own type.

use super::{Base, Field, Metrics, Record, max, primary_base};

/// Marks a base or field that has no offset yet.
const UNPLACED: usize = usize::MAX;

pub(super) const fn place(class: &mut Metrics, bases: &mut [Base<'_>], fields: &mut [Field<'_>]) {
    let mut index = 0;
    while index < bases.len() {
        bases[index].offset = UNPLACED;
        index += 1;
    }

    let mut data_size = 0;
    if let Some(primary) = primary_base(bases) {
        place_base(class, &mut data_size, bases, primary);
    } else if class.shape.is_dynamic {
        data_size = class.shape.pointer_size;
        class.align = class.shape.pointer_size;
    }
    index = 0;
    while index < bases.len() {
        if bases[index].offset == UNPLACED {
            place_base(class, &mut data_size, bases, index);
        }
        index += 1;
    }

    class.fields_start = data_size;
    index = 0;
    while index < fields.len() {
        let field = &mut fields[index];
        field.offset = data_size.next_multiple_of(field.align);
        if let Some(record) = field.record {
            // Fields never overlap each other, so only a base can be in the way.
            while any_empty_in_field(field, 0, Test::IsAmong(bases)) {
                field.offset += field.align;
            }
            class.holds_empty_class |= record.metrics.holds_empty_class;
        }
        data_size = field.offset + field.size;
        class.align = max(class.align, field.align);
        index += 1;
    }
    class.base_size = max(class.base_size, data_size);
}

const fn place_base(class: &mut Metrics, data_size: &mut usize, bases: &mut [Base<'_>], at: usize) {
    let Base { record, instance, .. } = bases[at];
    let base = &record.metrics;
    let mut offset = 0;
    if !base.shape.is_empty || collides(record, instance, 0, bases) {
        offset = data_size.next_multiple_of(base.align);
        while collides(record, instance, offset, bases) {
            offset += base.align;
        }
    }
    if base.shape.is_empty {
        class.base_size = max(class.base_size, offset + base.size);
    } else {
        *data_size = offset + base.base_size;
    }
    class.align = max(class.align, base.align);
    class.holds_empty_class |= base.holds_empty_class;
    bases[at].offset = offset;
}

/// An empty class at an offset.
#[derive(Clone, Copy)]
struct Empty {
    id: u64,
    instance: u64,
    offset: usize,
}

/// What [`any_empty`] asks of each empty class that it finds.
#[derive(Clone, Copy)]
enum Test<'a, 'r> {
    IsAmong(&'a [Base<'r>]),
    Is(Empty),
}

/// Whether putting `record` at `offset` would give two empty objects of one type one address.
const fn collides(record: &Record<'_>, instance: u64, offset: usize, placed: &[Base<'_>]) -> bool {
    any_empty(record, instance, offset, Test::IsAmong(placed))
}

const fn any_empty(record: &Record<'_>, instance: u64, offset: usize, test: Test<'_, '_>) -> bool {
    any_empty_in_bases(&[Base { record, instance, offset }], 0, test)
}

/// Looks at every element of the field, whose class starts at `offset`.
const fn any_empty_in_field(field: &Field<'_>, offset: usize, test: Test<'_, '_>) -> bool {
    let Some(member) = field.record else { return false };
    let mut element = 0;
    while member.metrics.holds_empty_class && element < field.size {
        if any_empty(member, field.instance, offset + field.offset + element, test) {
            return true;
        }
        element += member.metrics.size;
    }
    false
}

/// Takes one frame per level of bases: constant evaluation allows only 128.
const fn any_empty_in_bases(mut bases: &[Base<'_>], start: usize, test: Test<'_, '_>) -> bool {
    while let [Base { record, instance, offset }, rest @ ..] = bases {
        bases = rest;
        if *offset == UNPLACED || !record.metrics.holds_empty_class {
            continue;
        }
        let here = Empty { id: record.id, instance: *instance, offset: start + *offset };
        if (record.metrics.shape.is_empty && test.passes(here))
            || any_empty_in_bases(record.bases, here.offset, test)
        {
            return true;
        }
        let mut fields = record.fields;
        while let [field, rest @ ..] = fields {
            if any_empty_in_field(field, here.offset, test) {
                return true;
            }
            fields = rest;
        }
    }
    false
}

impl Test<'_, '_> {
    const fn passes(self, found: Empty) -> bool {
        match self {
            Self::IsAmong(placed) => any_empty_in_bases(placed, 0, Test::Is(found)),
            Self::Is(wanted) => {
                wanted.offset == found.offset
                    && wanted.id == found.id
                    && wanted.instance == found.instance
            }
        }
    }
}
