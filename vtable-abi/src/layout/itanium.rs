//! Itanium C++ ABI, section 2.4: tail padding is reused, empty bases overlap anything but another
//! object of their own type, and a virtual base that is some subobject's primary base lies there.

use super::{Base, Field, Metrics, Parts, Record, VirtualBase, max, primary_base};

/// Marks a base or field that has no offset yet.
const UNPLACED: usize = usize::MAX;

pub(super) const fn place(class: &mut Metrics, parts: &mut Parts<'_, '_>) {
    let mut index = 0;
    while index < parts.bases.len() + parts.virtual_bases.len() {
        base_at(parts, index).offset = UNPLACED;
        index += 1;
    }

    index = 0;
    while index < parts.fields.len() {
        parts.fields[index].offset = UNPLACED;
        index += 1;
    }

    let mut data_size = 0;
    if let Some(primary) = primary(parts) {
        place_base(class, &mut data_size, parts, primary);
    } else if class.shape.has_vptr {
        data_size = class.shape.pointer_size;
        class.align = class.shape.vptr_align();
    }
    index = 0;
    while index < parts.bases.len() {
        if parts.bases[index].offset == UNPLACED {
            place_base(class, &mut data_size, parts, index);
        }
        index += 1;
    }

    class.fields_start = data_size;
    index = 0;
    while index < parts.fields.len() {
        let field = &mut parts.fields[index];
        field.offset = data_size.next_multiple_of(field.align);
        if let Some(record) = field.record {
            // Fields never overlap each other, so only a base can be in the way.
            while any_empty_in_field(field, 0, Test::IsAmong(parts.bases, parts.virtual_bases, &[]))
            {
                field.offset += field.align;
            }
            class.holds_empty_class |= record.metrics.holds_empty_class;
        }
        data_size = field.offset + field.size;
        class.align = max(class.align, field.align);
        index += 1;
    }
    class.align = max(class.align, class.shape.min_align);
    (class.base_size, class.base_align) = (max(class.size, data_size), class.align);

    index = 0;
    while index < parts.virtual_bases.len() {
        if parts.virtual_bases[index].shares.is_none() {
            place_base(class, &mut data_size, parts, parts.bases.len() + index);
        }
        index += 1;
    }
    class.size = max(class.size, data_size).next_multiple_of(class.align);
    if class.shape.is_pod && !class.shape.is_empty {
        class.base_size = class.size;
    }
}

/// Bases are indexed here with the virtual ones after the others.
const fn base_at<'p, 'a>(parts: &'p mut Parts<'_, 'a>, index: usize) -> &'p mut Base<'a> {
    match index.checked_sub(parts.bases.len()) {
        Some(index) => &mut parts.virtual_bases[index].base,
        None => &mut parts.bases[index],
    }
}

const fn primary(parts: &Parts<'_, '_>) -> Option<usize> {
    let mut index = 0;
    while index < parts.virtual_bases.len() {
        if let Some(0) = parts.virtual_bases[index].shares {
            return Some(parts.bases.len() + index);
        }
        index += 1;
    }
    primary_base(parts.bases)
}

const fn place_base(
    class: &mut Metrics,
    data_size: &mut usize,
    parts: &mut Parts<'_, '_>,
    at: usize,
) {
    let base = &base_at(parts, at).record.metrics;
    let mut offset = 0;
    if !base.shape.is_empty || collides(parts, at, 0) {
        offset = data_size.next_multiple_of(base.base_align);
        while collides(parts, at, offset) {
            offset += base.base_align;
        }
    }
    if base.shape.is_empty {
        class.size = max(class.size, offset + base.size);
    } else {
        *data_size = offset + base.base_size;
    }
    class.align = max(class.align, base.base_align);
    class.holds_empty_class |= base.holds_empty_class;
    settle(parts, at, offset);
}

/// The offset of the virtual base `follower` within the base `at`, if it lies at a subobject of it.
const fn offset_within(parts: &mut Parts<'_, '_>, at: usize, follower: usize) -> Option<usize> {
    let Some(holder) = parts.virtual_bases[follower - parts.bases.len()].shares else {
        return None;
    };
    let (mut first, mut index) = (1, 0);
    while index < at {
        first += base_at(parts, index).record.metrics.subobjects;
        index += 1;
    }
    let record = base_at(parts, at).record;
    match holder.checked_sub(first) {
        Some(inner) if inner < record.metrics.subobjects => Some(record.offset_of(inner)),
        _ => None,
    }
}

/// Gives a base its offset, along with the virtual bases that lie in it.
const fn settle(parts: &mut Parts<'_, '_>, at: usize, offset: usize) {
    base_at(parts, at).offset = offset;
    let mut follower = parts.bases.len();
    while follower < parts.bases.len() + parts.virtual_bases.len() {
        if let Some(inner) = offset_within(parts, at, follower) {
            settle(parts, follower, offset + inner);
        }
        follower += 1;
    }
}

/// Whether [`settle`] would give two empty objects of one type one address.
const fn collides(parts: &mut Parts<'_, '_>, at: usize, offset: usize) -> bool {
    let moved = Base { offset, ..*base_at(parts, at) };
    if !moved.record.metrics.holds_empty_class {
        return false;
    }
    let mut follower = parts.bases.len();
    while follower < parts.bases.len() + parts.virtual_bases.len() {
        if let Some(inner) = offset_within(parts, at, follower)
            && collides(parts, follower, offset + inner)
        {
            return true;
        }
        follower += 1;
    }
    any_empty_in_bases(&[moved], 0, Test::IsAmong(parts.bases, parts.virtual_bases, parts.fields))
}

/// An empty class at an offset.
#[derive(Clone, Copy)]
struct Empty {
    id: u64,
    instance: u64,
    offset: usize,
}

/// What the `any_empty` functions ask of each empty class that they find.
#[derive(Clone, Copy)]
enum Test<'a, 'r> {
    IsAmong(&'a [Base<'r>], &'a [VirtualBase<'r>], &'a [Field<'r>]),
    Is(Empty),
}

/// Looks at every element of the field, whose class starts at `start`.
const fn any_empty_in_field(field: &Field<'_>, start: usize, test: Test<'_, '_>) -> bool {
    let Some(record @ Record { metrics, virtual_bases, .. }) = field.record else { return false };
    let mut element = 0;
    while metrics.holds_empty_class && element < field.size {
        let offset = start + field.offset + element;
        if any_empty_in_bases(&[Base { record, instance: field.instance, offset }], 0, test)
            || any_empty_in_virtual_bases(virtual_bases, offset, test)
        {
            return true;
        }
        element += metrics.size;
    }
    false
}

const fn any_empty_in_virtual_bases(
    mut bases: &[VirtualBase<'_>],
    start: usize,
    test: Test<'_, '_>,
) -> bool {
    while let [first, rest @ ..] = bases {
        if any_empty_in_bases(&[first.base], start, test) {
            return true;
        }
        bases = rest;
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
            Self::IsAmong(bases, virtual_bases, mut fields) => {
                while let [field, rest @ ..] = fields {
                    if field.offset != UNPLACED && any_empty_in_field(field, 0, Test::Is(found)) {
                        return true;
                    }
                    fields = rest;
                }
                any_empty_in_bases(bases, 0, Test::Is(found))
                    || any_empty_in_virtual_bases(virtual_bases, 0, Test::Is(found))
            }
            Self::Is(wanted) => {
                wanted.offset == found.offset
                    && wanted.id == found.id
                    && wanted.instance == found.instance
            }
        }
    }
}
