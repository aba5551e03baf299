//! The Microsoft rules. Unlike Itanium: every base with a vfptr goes first, tail padding stays
//! unused, a new vfptr is pushed in front after the rest has been laid out, and an empty base takes
//! no room unless it would touch another empty object.

use super::{Base, Field, Metrics, max, primary_base};

pub(super) const fn place(class: &mut Metrics, bases: &mut [Base<'_>], fields: &mut [Field<'_>]) {
    let mut placed_any = false;
    place_bases(class, bases, true, &mut placed_any);
    place_bases(class, bases, false, &mut placed_any);

    class.fields_start = class.base_size;
    let mut index = 0;
    while index < fields.len() {
        let field = &mut fields[index];
        field.offset = class.base_size.next_multiple_of(field.align);
        class.base_size = field.offset + field.size;
        class.align = max(class.align, field.align);
        // A scalar field leaves the flag as it was.
        if let Some(record) = field.record {
            class.ends_with_empty_object = record.metrics.ends_with_empty_object;
        }
        index += 1;
    }

    if class.shape.is_dynamic && primary_base(bases).is_none() {
        push_vfptr_in_front(class, bases, fields);
    }
    // The class's own `alignas` comes later, so derived classes reuse the padding that it causes.
    class.base_size = class.base_size.next_multiple_of(class.align);
    if class.base_size == 0 {
        class.leads_with_empty_base = true;
        class.ends_with_empty_object = true;
    }
}

const fn place_bases(
    class: &mut Metrics,
    bases: &mut [Base<'_>],
    dynamic: bool,
    placed_any: &mut bool,
) {
    let mut index = 0;
    while index < bases.len() {
        let base = &bases[index].record.metrics;
        if base.shape.is_dynamic == dynamic {
            if !*placed_any {
                class.leads_with_empty_base = base.leads_with_empty_base;
            } else if class.ends_with_empty_object && base.leads_with_empty_base {
                class.base_size += 1;
            }
            bases[index].offset = class.base_size.next_multiple_of(base.align);
            class.base_size = bases[index].offset + base.base_size;
            class.align = max(class.align, base.align);
            class.ends_with_empty_object = base.ends_with_empty_object;
            *placed_any = true;
        }
        index += 1;
    }
}

const fn push_vfptr_in_front(
    class: &mut Metrics,
    bases: &mut [Base<'_>],
    fields: &mut [Field<'_>],
) {
    class.align = max(class.align, class.shape.pointer_size);
    let shift = class.align;
    class.vfptr_shift = shift;
    class.fields_start += shift;
    class.base_size += shift;
    let mut index = 0;
    while index < bases.len() {
        bases[index].offset += shift;
        index += 1;
    }
    index = 0;
    while index < fields.len() {
        fields[index].offset += shift;
        index += 1;
    }
}
