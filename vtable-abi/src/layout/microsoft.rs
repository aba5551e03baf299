//! The Microsoft rules. Unlike Itanium: every base with a vfptr goes first, tail padding stays
//! unused, a new vbptr or vfptr is pushed in after the rest has been laid out, and an empty base
//! takes no room unless it would touch another empty object.

use super::{Metrics, Parts, max, primary_base};

/// No scalar asks for more, so a stricter field has an `alignas`. A weaker `alignas` cannot be
/// seen in a field, and counts as one on the class.
const MAX_NATURAL_ALIGN: usize = 8;
const VTORDISP_SIZE: usize = 4;

pub(super) const fn place(class: &mut Metrics, parts: &mut Parts<'_, '_>) {
    let mut placed_any = false;
    place_bases(class, parts, true, &mut placed_any);
    place_bases(class, parts, false, &mut placed_any);

    class.fields_start = class.base_size;
    let mut index = 0;
    while index < parts.fields.len() {
        let field = &mut parts.fields[index];
        field.offset = class.base_size.next_multiple_of(field.align);
        class.base_size = field.offset + field.size;
        class.align = max(class.align, field.align);
        // A scalar field leaves the flag as it was.
        if let Some(record) = field.record {
            class.ends_with_empty_object = record.metrics.ends_with_empty_object;
            class.required_align = max(class.required_align, record.metrics.required_align);
        }
        // Any `alignas` on a member's class makes all of that class's alignment required.
        let has_alignas =
            matches!(field.record, Some(record) if record.metrics.shape.min_align > 1);
        if has_alignas || field.align > MAX_NATURAL_ALIGN {
            class.required_align = max(class.required_align, field.align);
        }
        index += 1;
    }

    let has_own_vbptr = !parts.virtual_bases.is_empty() && place_vbptr(class, parts);
    if class.shape.has_vptr && primary_base(parts.bases).is_none() {
        class.vfptr_shift = max(class.align, class.shape.pointer_size);
        class.align = max(class.align, class.shape.vptr_align());
        class.vbptr += if parts.virtual_bases.is_empty() { 0 } else { class.vfptr_shift };
        push_back(class, parts, 0, class.vfptr_shift);
    }
    if has_own_vbptr {
        class.align = max(class.align, class.shape.pointer_size);
    }
    // The class's own `alignas` comes later, so derived classes reuse the padding that it causes.
    class.base_size = class.base_size.next_multiple_of(class.align);
    if class.shape.min_align > 1 {
        class.required_align = max(class.required_align, class.shape.min_align);
    }
    class.base_align = max(class.align, class.required_align);

    class.size = class.base_size;
    place_virtual_bases(class, parts);
    class.align = max(class.align, class.required_align);
    if class.shape.pointer_size == 8 || class.required_align > 0 {
        class.size = class.size.next_multiple_of(class.align);
    }
    if class.size == 0 {
        class.leads_with_empty_base = true;
        class.ends_with_empty_object = true;
    }
}

const fn place_bases(
    class: &mut Metrics,
    parts: &mut Parts<'_, '_>,
    with_vfptr: bool,
    placed_any: &mut bool,
) {
    let mut index = 0;
    while index < parts.bases.len() {
        let base = &parts.bases[index].record.metrics;
        if base.shape.has_vptr == with_vfptr {
            if !*placed_any {
                class.leads_with_empty_base = base.leads_with_empty_base;
            } else if class.ends_with_empty_object && base.leads_with_empty_base {
                class.base_size += 1;
            }
            parts.bases[index].offset = class.base_size.next_multiple_of(base.align);
            class.base_size = parts.bases[index].offset + base.base_size;
            absorb(class, base);
            *placed_any = true;
        }
        index += 1;
    }
}

const fn absorb(class: &mut Metrics, base: &Metrics) {
    class.align = max(class.align, base.align);
    class.required_align = max(class.required_align, base.required_align);
    class.ends_with_empty_object = base.ends_with_empty_object;
}

/// Shares the first vbptr among the bases, or else adds one after the base that was declared last.
/// Returns whether it added one.
const fn place_vbptr(class: &mut Metrics, parts: &mut Parts<'_, '_>) -> bool {
    let (mut site, mut index) = (0, 0);
    while index < parts.bases.len() {
        let base = &parts.bases[index];
        if !base.record.virtual_bases.is_empty() {
            class.vbptr = base.offset + base.record.metrics.vbptr;
            return false;
        }
        site = base.offset + base.record.metrics.base_size;
        index += 1;
    }
    class.vbptr = site.next_multiple_of(class.shape.pointer_size);
    let shift = (class.vbptr + class.shape.pointer_size - site).next_multiple_of(class.align);
    push_back(class, parts, site, shift);
    true
}

/// Moves the fields, and the bases from `site` on.
const fn push_back(class: &mut Metrics, parts: &mut Parts<'_, '_>, site: usize, shift: usize) {
    class.fields_start += shift;
    class.base_size += shift;
    let mut index = 0;
    while index < parts.bases.len() {
        if parts.bases[index].offset >= site {
            parts.bases[index].offset += shift;
        }
        index += 1;
    }
    index = 0;
    while index < parts.fields.len() {
        parts.fields[index].offset += shift;
        index += 1;
    }
}

/// In the order of construction. Two empty objects are kept apart as if by a vtordisp.
const fn place_virtual_bases(class: &mut Metrics, parts: &mut Parts<'_, '_>) {
    let mut index = 0;
    while index < parts.virtual_bases.len() {
        let base = &parts.virtual_bases[index].base.record.metrics;
        class.required_align = max(class.required_align, base.required_align);
        index += 1;
    }
    let vtordisp_align = max(VTORDISP_SIZE, class.required_align);
    let mut rank = 0;
    while rank < parts.virtual_bases.len() {
        index = 0;
        while parts.virtual_bases[index].rank != rank {
            index += 1;
        }
        let virtual_base = &mut parts.virtual_bases[index];
        let base = &virtual_base.base.record.metrics;
        let would_touch = rank > 0 && class.ends_with_empty_object && base.leads_with_empty_base;
        if would_touch || virtual_base.has_vtordisp {
            class.size = class.size.next_multiple_of(vtordisp_align) + VTORDISP_SIZE;
            class.align = max(class.align, vtordisp_align);
        }
        virtual_base.base.offset = class.size.next_multiple_of(base.align);
        class.size = virtual_base.base.offset + base.base_size;
        absorb(class, base);
        rank += 1;
    }
}
