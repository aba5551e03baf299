//! Pairs hand-written fields with those of the header.

use super::{
    Check,
    declared::{Field, Kind},
    loosely,
    shapes::Shape,
    types::{element_of, is_float},
};
use crate::{
    ast::{fields, names, objects_in, type_of},
    model::parts::{Part, Placed, measure},
};
use clang::Entity;

/// A field of C++, or a base of a plain struct, and the field that Rust has for it.
pub struct Member<'a, 'tu> {
    pub cpp: Entity<'tu>,
    pub rust: Option<&'a Field>,
    placed: Placed<'tu>,
}

impl Member<'_, '_> {
    fn can_pair(&self) -> bool {
        self.rust.is_none() && !matches!(self.placed.part, Part::Bits(_) | Part::Overlapped(_))
    }
}

fn is_called(cpp: Entity<'_>, field: &Field) -> bool {
    names::name(cpp).is_some_and(|name| loosely(&name) == loosely(&field.name))
}

impl<'a, 'tu> Check<'a, 'tu> {
    /// Fields pair up by name, and the rest by position if there are as many.
    pub fn members(&self) -> Vec<Member<'a, 'tu>> {
        let parts = self.model.parts(self.cpp, self.rust.kind != Kind::Class);
        let member = |placed: Placed<'tu>| {
            let cpp = match &placed.part {
                Part::Field(it) | Part::Unaligned(it) | Part::Overlapped(it) | Part::Base(it) => {
                    *it
                }
                Part::Bits(run) => *run.first()?,
                Part::Padding | Part::Alignment => return None,
            };
            Some(Member { cpp, rust: None, placed })
        };
        let mut members: Vec<_> = parts.into_iter().filter_map(member).collect();
        let is_in_order = self.rust.kind != Kind::Union
            && members.iter().all(Member::can_pair)
            && [members.len(), fields(self.cpp).len()] == [self.rust.fields.len(); 2];
        let mut others = Vec::new();
        for (index, field) in self.rust.fields.iter().enumerate() {
            match members.iter_mut().find(|it| it.can_pair() && is_called(it.cpp, field)) {
                Some(member) => member.rust = Some(field),
                None => others.push((index, field)),
            }
        }
        for (index, field) in others.into_iter().filter(|_| is_in_order) {
            members[index].rust.get_or_insert(field);
        }
        members
    }

    pub fn fields(&mut self) {
        let members = self.members();
        for member in &members {
            match member.rust {
                Some(field) => self.field(field, member),
                None => self.unpaired(member),
            }
        }
        let is_paired =
            |field: &Field| members.iter().filter_map(|it| it.rust).any(|it| it.name == field.name);
        for field in self.rust.fields.iter().filter(|field| !is_paired(field)) {
            self.problems.extend(self.bit_field_problem(field));
        }
    }

    fn field(&mut self, field: &Field, member: &Member<'a, 'tu>) {
        let (name, cpp, Placed { offset, size, .. }) =
            (&field.name, type_of(member.cpp), &member.placed);
        if !self.could_store(cpp, &self.scope.shape(&field.ty)) {
            self.problems.push(format!(
                "`{name}` has the type `{}` in C++",
                names::without_place(&cpp.get_display_name())
            ));
        }
        if self.rust.has_record {
            self.expected.field(name, *offset, *size);
        } else if field.is_visible {
            self.expected.offset(name, "core::mem::offset_of", *offset);
        }
    }

    /// Its bytes must still be declared, or a subclass would put its own fields there.
    fn unpaired(&mut self, member: &Member<'a, 'tu>) {
        let (cpp, Placed { offset, size, .. }) = (type_of(member.cpp), &member.placed);
        let name = names::name(member.cpp).unwrap_or_else(|| "(unnamed)".into());
        let is_float_field =
            |it: &Field| matches!(self.scope.shape(&it.ty).element(), Shape::Float(_));
        let object = objects_in(cpp);
        if self.rust.kind == Kind::Union {
            // One integer moves a union of floats to other registers.
            if object.is_none()
                && !is_float(element_of(cpp))
                && self.rust.fields.iter().all(is_float_field)
            {
                self.problems.push(format!("the field `{name}` is missing"));
            }
        } else if self.rust.has_record
            && !self.is_partial
            && *size > 0
            && object.is_none_or(|class| !fields(class).is_empty())
        {
            // An object may end in padding.
            self.expected.covers(&name, *offset..offset + if object.is_some() { 1 } else { *size });
        }
    }

    fn bit_field_problem(&self, field: &Field) -> Option<String> {
        let cpp = fields(self.cpp).into_iter().find(|it| is_called(*it, field))?;
        let is_number = matches!(self.scope.shape(&field.ty), Shape::Bool | Shape::Integer(_));
        (is_number && cpp.get_bit_field_width()? < 8 * measure(type_of(cpp)).0).then(|| {
            format!(
                "`{}` is a bit-field in C++; declare its bytes as `vtable_rt::imported::Bits`",
                field.name
            )
        })
    }
}
