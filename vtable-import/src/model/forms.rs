//! Decides which classes become plain structs, which Rust can hold and pass by value.

use super::{
    Form, Level, Model,
    parts::{Part, measure},
};
use crate::ast::{fields, names::spelled, objects_in, type_of};
use clang::{Entity, EntityKind, Type, TypeKind};
use std::collections::HashSet;

impl<'tu> Model<'_, 'tu> {
    pub(super) fn choose_forms(&mut self) {
        let classes: Vec<_> = self.order.iter().copied().filter(|it| self.is_class(*it)).collect();
        let mut plain: HashSet<_> =
            classes.iter().copied().filter(|it| self.could_be_plain(*it)).collect();
        let mut shared = HashSet::new();
        loop {
            let before = (plain.len(), shared.len());
            for &class in &classes {
                self.settle(class, &mut plain, &mut shared);
            }
            if before == (plain.len(), shared.len()) {
                break;
            }
        }
        for class in plain {
            self.set_form(class, Form::Plain { is_shared: shared.contains(&class) });
        }
        self.apply_obstacles();
    }

    pub(super) fn set_form(&mut self, class: Entity<'tu>, form: Form) {
        self.records.entry(class).and_modify(|record| record.form = form);
    }

    pub(super) fn apply_obstacles(&mut self) {
        for class in self.order.clone() {
            if let Some(reason) = self.is_class(class).then(|| self.obstacle(class)).flatten() {
                self.set_form(class, Form::Opaque(reason));
            }
        }
    }

    /// What keeps it from being a `#[class]`.
    fn obstacle(&self, class: Entity<'tu>) -> Option<String> {
        let (record, align) = (&self[class], measure(type_of(class)).1);
        if class.get_kind() == EntityKind::UnionDecl {
            return Some("it is a union of more than plain data".into());
        }
        if record.has_virtual_bases && align < self.ast.target.pointer_size() {
            return Some("it is packed and has a virtual base".into());
        }
        for (base, offset) in record.bases.iter().zip(&record.base_offsets) {
            let wanted = measure(type_of(base.class)).1;
            if matches!(self[base.class].form, Form::Opaque(_)) {
                return Some(format!("so is its base `{}`", spelled(base.class)));
            } else if !base.is_virtual
                && (wanted > align || offset % wanted != 0 && !self[base.class].has_virtual_bases)
            {
                return Some(format!("packing misaligns its base `{}`", spelled(base.class)));
            }
        }
        let is_base =
            || self.records.values().any(|it| it.bases.iter().any(|base| base.class == class));
        (record.level == Level::Data && !record.is_empty && !is_base())
            .then(|| "its fields have no Rust types".into())
    }

    fn could_be_plain(&self, class: Entity<'tu>) -> bool {
        if !self.ast.traits(class).is_trivial()
            || self[class].is_empty
            || measure(type_of(class)).0 == 0
        {
            return false;
        }
        let parts = self.parts(class, true);
        let is_union = class.get_kind() == EntityKind::UnionDecl;
        let overlaps = parts.windows(2).any(|pair| pair[0].offset + pair[0].size > pair[1].offset);
        // Padding bytes would count as integers, and move floats to other registers.
        let has_bits = parts.iter().any(|placed| matches!(placed.part, Part::Bits(_)));
        (is_union || !overlaps)
            && parts.iter().all(|placed| match placed.part {
                Part::Field(field) => is_plain_data(type_of(field)),
                Part::Unaligned(_) | Part::Overlapped(_) => false,
                Part::Padding => has_bits || measure(type_of(class)).0 > 16,
                Part::Bits(_) | Part::Base(_) | Part::Alignment => true,
            })
    }

    /// Applies the rules that tie the form of one class to those of others.
    fn settle(
        &self,
        class: Entity<'tu>,
        plain: &mut HashSet<Entity<'tu>>,
        shared: &mut HashSet<Entity<'tu>>,
    ) {
        let bases =
            self[class].bases.iter().map(|base| base.class).filter(|it| !self[*it].is_empty);
        if !plain.contains(&class) {
            for base in bases {
                // A plain base keeps its padding to itself, and cannot be packed.
                if self[base].base_size != measure(type_of(base)).0 || self.packing(base).is_some()
                {
                    plain.remove(&base);
                }
                shared.insert(base);
            }
            return;
        }
        let fields = fields(class);
        let held: Vec<_> =
            fields.iter().filter_map(|it| objects_in(type_of(*it))).chain(bases.clone()).collect();
        if !held.iter().all(|part| plain.contains(part)) {
            plain.remove(&class);
        }
        if fields.iter().any(Entity::is_mutable) || held.iter().any(|part| shared.contains(part)) {
            shared.insert(class);
        }
        if shared.contains(&class) {
            shared.extend(bases);
        }
    }

    /// The `N` of the `packed(N)` that a plain struct needs.
    pub fn packing(&self, class: Entity<'tu>) -> Option<usize> {
        let align = measure(type_of(class)).1;
        let bases = self[class].bases.iter().map(|base| base.class);
        let fields = fields(class).into_iter().filter(|field| !field.is_bit_field());
        fields.chain(bases).any(|part| measure(type_of(part)).1 > align).then_some(align)
    }
}

/// Whether Rust has a type for it, given one for each class.
fn is_plain_data(ty: Type<'_>) -> bool {
    use TypeKind::*;
    let ty = ty.get_canonical_type();
    match ty.get_kind() {
        ConstantArray | IncompleteArray => ty.get_element_type().is_some_and(is_plain_data),
        Record | Pointer | LValueReference | RValueReference | Nullptr | Float | Double => true,
        LongDouble => measure(ty).0 == 8,
        kind => (ty.is_integer() || kind == Enum) && measure(ty).0 <= 8,
    }
}
