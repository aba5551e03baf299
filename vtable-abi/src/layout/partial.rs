//! Classes of which only some members are declared, at offsets that were read from a binary.

use super::{Base, Metrics, Parts, Record, Shape, max, place, primary_base};
use crate::Abi;

/// What the declaration of a partial class states. `None` leaves a number to the usual rules.
#[derive(Clone, Copy, Debug)]
pub struct Stated<'a> {
    /// The offset of each base.
    pub bases: &'a [Option<usize>],
    /// The offset of each field.
    pub fields: &'a [Option<usize>],
    /// `sizeof`.
    pub size: Option<usize>,
}

/// What [`Metrics`] says of a partial class.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The bytes in which no member of a subclass can lie. The rest may be tail padding.
    taken: usize,
    /// Whether its declared members need less room than it has.
    pub has_hidden_members: bool,
}

/// As [`place`], for a class without virtual bases. It moves a field that cannot be where it is
/// said to be, which the `check_` methods of [`Record`] then report.
pub const fn place_partial(shape: Shape, parts: Parts<'_, '_>, stated: Stated<'_>) -> Metrics {
    let Parts { bases, fields, .. } = parts;
    let mut class = place(shape, Parts { bases, virtual_bases: &mut [], fields });
    let (mut has_hidden_members, mut end) = (false, vptr_size(shape));
    let mut index = 0;
    while index < bases.len() {
        if let Some(offset) = stated.bases[index] {
            has_hidden_members |= offset > bases[index].offset;
            bases[index].offset = offset;
        }
        end = max(end, end_of(&bases[index]));
        index += 1;
    }
    (class.fields_start, class.vfptr_shift) = (end, 0);
    index = 0;
    while index < fields.len() {
        let field = &mut fields[index];
        let wanted = match stated.fields[index] {
            Some(offset) => offset,
            None if index == 0 => field.offset,
            None => end,
        };
        has_hidden_members |= wanted > field.offset;
        field.offset = max(wanted, end).next_multiple_of(field.align);
        end = field.offset + field.size;
        index += 1;
    }
    let (mut size, mut taken) = (end.next_multiple_of(class.align), end);
    if let Some(stated) = stated.size {
        size = max(size, stated.next_multiple_of(class.align));
        let lends_padding = matches!(shape.abi, Abi::Itanium) || shape.min_align > 1;
        taken = max(end, size.saturating_sub(if lends_padding { class.align - 1 } else { 0 }));
    }
    has_hidden_members |= size > class.size;
    // Only a subclass that states an offset can know that the last bytes are padding.
    (class.size, class.base_size) = (size, size);
    class.partial = Some(Extent { taken, has_hidden_members });
    class
}

const fn vptr_size(shape: Shape) -> usize {
    if shape.has_vptr { shape.pointer_size } else { 0 }
}

/// The end of the bytes that a base is known to need.
const fn end_of(base: &Base<'_>) -> usize {
    let metrics = &base.record.metrics;
    base.offset
        + match metrics.partial {
            Some(extent) => extent.taken,
            None if metrics.shape.is_empty => 0,
            None => metrics.base_size,
        }
}

const fn overlaps(base: &Base<'_>, start: usize, end: usize) -> bool {
    max(base.offset, start) < end_of(base) && max(base.offset, start) < end
}

impl Record<'_> {
    /// Checks the offset of a base of a partial class.
    ///
    /// # Errors
    /// Why it cannot be there.
    pub const fn check_base(&self, index: usize) -> Result<(), &'static str> {
        let base = &self.bases[index];
        if !base.offset.is_multiple_of(base.record.metrics.base_align) {
            return Err("this offset is no multiple of the base's alignment; correct it");
        }
        match primary_base(self.bases) {
            Some(primary) if primary == index && base.offset != 0 => {
                return Err(
                    "the first base with a virtual method lies at 0; declare the base that is there, with a virtual method, before this one",
                );
            }
            None if overlaps(base, 0, vptr_size(self.metrics.shape)) => {
                return Err(
                    "this base overlaps the vptr; correct its offset, or declare one of its virtual methods",
                );
            }
            _ => {}
        }
        let mut earlier = 0;
        while earlier < index {
            if overlaps(&self.bases[earlier], base.offset, end_of(base)) {
                return Err("this base overlaps an earlier one; correct its offset");
            }
            earlier += 1;
        }
        Ok(())
    }

    /// Checks the stated offset of a field.
    ///
    /// # Errors
    /// Why it cannot be there.
    pub const fn check_field(&self, index: usize, stated: usize) -> Result<(), &'static str> {
        let field = &self.fields[index];
        if !stated.is_multiple_of(field.align) {
            Err("this offset is no multiple of the field's alignment; correct it, or the type")
        } else if stated == field.offset {
            Ok(())
        } else if index == 0 {
            Err(
                "this field overlaps the vptr or a base; correct its offset, or move it to the base",
            )
        } else {
            Err(
                "this field starts before the previous one ends; list fields by rising offset, without overlaps",
            )
        }
    }

    /// Checks the stated size.
    ///
    /// # Errors
    /// Why the class cannot have it.
    pub const fn check_size(&self, stated: usize) -> Result<(), &'static str> {
        if stated == 0 || !stated.is_multiple_of(self.metrics.align) {
            Err("a size is a positive multiple of the class's alignment; correct it")
        } else if stated != self.metrics.size {
            Err("a base or field ends beyond this size; correct one of them")
        } else {
            Ok(())
        }
    }

    /// Whether a base lies in the tail padding of a partial base that is built after it.
    pub const fn has_base_in_later_padding(&self) -> bool {
        let mut bases = self.bases;
        while let [earlier @ .., last] = bases {
            let (metrics, mut index) = (&last.record.metrics, 0);
            while metrics.partial.is_some() && index < earlier.len() {
                if overlaps(&earlier[index], last.offset, last.offset + metrics.size) {
                    return true;
                }
                index += 1;
            }
            bases = earlier;
        }
        false
    }
}
