//! Divides the bytes of a class among Rust fields, so that each lands where clang put it.

use super::Model;
use crate::ast::{fields, has_child, names::declaration, objects_in, type_of};
use clang::{Entity, EntityKind, Type, TypeKind};
use vtable_abi::Abi;

pub enum Part<'tu> {
    Field(Entity<'tu>),
    /// A field of a packed class, at an address that its type does not allow.
    Unaligned(Entity<'tu>),
    /// What is left of a field that the next one overlaps.
    Overlapped(Entity<'tu>),
    /// Adjacent bit-fields.
    Bits(Vec<Entity<'tu>>),
    /// The base of a plain struct, which is a field in Rust.
    Base(Entity<'tu>),
    Padding,
    /// No bytes, but an alignment.
    Alignment,
}

pub struct Placed<'tu> {
    pub part: Part<'tu>,
    pub offset: usize,
    pub size: usize,
    pub align: usize,
}

/// The size and alignment that a field of this type has in Rust.
pub fn measure(ty: Type<'_>) -> (usize, usize) {
    let ty = ty.get_canonical_type();
    (ty.get_sizeof().unwrap_or(0), ty.get_alignof().unwrap_or(1))
}

/// The `N` of the field's `alignas(N)` or its like, if that is a number.
fn written_alignment(field: Entity<'_>) -> Option<usize> {
    let text = declaration(field);
    let (_, rest) = text.split_once("align")?.1.split_once('(')?;
    rest.split_once(')')?.0.parse().ok().filter(|bytes: &usize| bytes.is_power_of_two())
}

pub fn bit_offset(field: Entity<'_>) -> usize {
    field.get_offset_of_field().unwrap_or(0)
}

impl<'tu> Model<'_, 'tu> {
    /// The fields, with the bases first for a plain struct.
    pub fn parts(&self, class: Entity<'tu>, is_plain: bool) -> Vec<Placed<'tu>> {
        let (record, (size, align)) = (&self[class], measure(type_of(class)));
        let is_microsoft = self.ast.target.abi == Abi::Microsoft;
        let bases = record.bases.iter().zip(&record.base_offsets);
        // Microsoft's fields start after the bytes that keep empty bases apart.
        let takes_room = |base| !self[base].is_empty || (is_microsoft && !is_plain);
        let bases = bases.filter(|(base, _)| !base.is_virtual && takes_room(base.class));
        let mut declared = self.declared_parts(class);
        if class.get_kind() == EntityKind::UnionDecl {
            return declared;
        }
        let mut end = 0;
        if is_plain {
            let as_field = |(base, &offset): (&crate::ast::Base<'tu>, &usize)| {
                let (size, align) = measure(type_of(base.class));
                Placed { part: Part::Base(base.class), offset, size, align }
            };
            declared.splice(..0, bases.map(as_field));
        } else {
            let vptr = if record.is_dynamic { self.ast.target.pointer_size() } else { 0 };
            end = bases.map(|(base, at)| at + self[base.class].base_size).fold(vptr, usize::max);
        }

        let mut parts: Vec<Placed<'tu>> = Vec::new();
        let next_offsets: Vec<_> = declared.iter().skip(1).map(|next| next.offset).collect();
        for (mut placed, next) in declared.into_iter().zip(next_offsets.into_iter().chain([size])) {
            if let Part::Field(field) = placed.part {
                let is_empty = objects_in(type_of(field)).is_some_and(|it| fields(it).is_empty());
                if is_empty && placed.size == 1 && (placed.offset < end || next <= placed.offset) {
                    continue;
                } else if (placed.offset + 1..placed.offset + placed.size).contains(&next) {
                    placed = Placed {
                        part: Part::Overlapped(field),
                        size: next - placed.offset,
                        ..placed
                    };
                } else if placed.offset % placed.align.min(align) != 0
                    || (placed.align > align && !is_plain)
                {
                    placed = Placed { part: Part::Unaligned(field), align: 1, ..placed };
                }
            }
            placed.align = placed.align.min(align);
            // A plain struct gets the gap of an `alignas` as padding, and its alignment as a whole.
            let required = match placed.part {
                Part::Field(_) if is_plain => placed.align,
                _ => self.required_alignment(&placed, align),
            };
            // The macros know the gaps that Microsoft leaves around its hidden pointers.
            let follows_pointers = is_microsoft && record.is_dynamic && parts.is_empty();
            if placed.offset > end.next_multiple_of(required) && !follows_pointers {
                parts.push(Placed {
                    part: Part::Padding,
                    offset: end,
                    size: placed.offset - end,
                    align: 1,
                });
            }
            if required > placed.align {
                parts.push(Placed { part: Part::Alignment, size: 0, align: required, ..placed });
            }
            end = placed.offset + placed.size;
            parts.push(placed);
        }

        // No class may use the padding of a POD, or the rest of a bit-field's unit.
        let natural = parts.iter().map(|part| part.align).fold(1, usize::max);
        let (reached, wanted) = match is_plain {
            true => (end.next_multiple_of(align), size),
            false if is_microsoft => (end.next_multiple_of(natural), record.base_size),
            false => (end, record.base_size),
        };
        if reached < wanted && !parts.is_empty() {
            parts.push(Placed { part: Part::Padding, offset: end, size: wanted - end, align: 1 });
        }
        parts
    }

    /// The `align(N)` and the `packed(N)` that a class with these fields needs.
    pub fn stated_alignment<'p>(
        &self,
        class: Entity<'tu>,
        parts: impl IntoIterator<Item = &'p Placed<'p>>,
    ) -> (Option<usize>, Option<usize>) {
        let (record, align) = (&self[class], measure(type_of(class)).1);
        let vptr = if record.is_dynamic { self.ast.target.pointer_size() } else { 1 };
        let bases = record.bases.iter().map(|base| measure(type_of(base.class)).1);
        // A vptr that it inherits is aligned as its base is, which may be packed.
        let inherits_vptr =
            !record.has_virtual_bases && record.bases.iter().any(|it| self[it.class].is_dynamic);
        let least = if inherits_vptr { 1 } else { vptr };
        let natural = bases.chain(parts.into_iter().map(|it| it.align)).fold(least, usize::max);
        ((align > natural).then_some(align), (align <= natural && align < vptr).then_some(align))
    }

    /// More than its Rust type has, if it is `alignas` or starts a unit of bit-fields.
    fn required_alignment(&self, placed: &Placed<'tu>, class_align: usize) -> usize {
        let possible: usize = 1 << (placed.offset | class_align).trailing_zeros();
        match &placed.part {
            Part::Field(field) if has_child(*field, EntityKind::AlignedAttr) => {
                written_alignment(*field)
                    .map_or(possible, |written| written.max(placed.align).min(possible))
            }
            Part::Field(field) => {
                type_of(*field).get_alignof().unwrap_or(1).min(possible).max(placed.align)
            }
            Part::Bits(run) if self.ast.target.abi == Abi::Microsoft => {
                run.iter().map(|field| measure(type_of(*field)).1).fold(1, usize::max).min(possible)
            }
            _ => placed.align,
        }
    }

    fn declared_parts(&self, class: Entity<'tu>) -> Vec<Placed<'tu>> {
        let mut parts: Vec<Placed<'tu>> = Vec::new();
        for field in fields(class) {
            let (ty, offset) = (type_of(field).get_canonical_type(), bit_offset(field) / 8);
            let Some(width) = field.get_bit_field_width() else {
                let pointer = self.ast.target.pointer_size();
                let (size, align) = match ty.get_kind() {
                    TypeKind::LValueReference | TypeKind::RValueReference => (pointer, pointer),
                    _ => measure(ty),
                };
                parts.push(Placed { part: Part::Field(field), offset, size, align });
                continue;
            };
            let end = (bit_offset(field) + width).div_ceil(8);
            match parts.last_mut() {
                _ if width == 0 => {}
                Some(Placed { part: Part::Bits(run), offset: start, size, .. }) => {
                    run.push(field);
                    *size = (*size).max(end - *start);
                }
                _ => parts.push(Placed {
                    part: Part::Bits(vec![field]),
                    offset,
                    size: end - offset,
                    align: 1,
                }),
            }
        }
        parts
    }
}
