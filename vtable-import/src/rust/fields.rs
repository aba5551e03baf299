//! The fields of a class or a plain struct.

use super::{
    Writer,
    docs::member_docs,
    marks::foreign,
    types::{is_reference, opaque_bytes, void_pointer},
};
use crate::{
    ast::{names, objects_in, type_of},
    model::parts::{Part, Placed},
    naming::{class_name, snake, unique},
};
use clang::{Entity, EntityKind, TypeKind};
use std::collections::BTreeSet;

/// How a field lets C++ change it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrapper {
    None,
    Cell,
    /// For a pointer that safe code must not replace.
    UnsafeCell,
}

pub struct Field<'tu> {
    pub placed: Placed<'tu>,
    pub name: String,
    pub is_public: bool,
    pub wrapper: Wrapper,
    ty: String,
}

impl<'tu> Field<'tu> {
    pub fn entity(&self) -> Option<Entity<'tu>> {
        match self.placed.part {
            Part::Field(field) | Part::Unaligned(field) | Part::Overlapped(field) => Some(field),
            _ => None,
        }
    }

    pub fn declaration(&self) -> String {
        let docs = self.entity().map(member_docs).unwrap_or_default();
        format!(
            "{docs}    {}{}: {},\n",
            if self.is_public { "pub " } else { "" },
            self.name,
            self.ty
        )
    }

    /// An expression for the field's value.
    pub fn read(&self) -> Option<String> {
        match (self.wrapper, &self.placed.part) {
            (Wrapper::None, Part::Field(_) | Part::Bits(_)) => Some(format!("self.{}", self.name)),
            (Wrapper::Cell, _) => Some(format!("self.{}.get()", self.name)),
            _ => None,
        }
    }
}

impl Wrapper {
    pub fn name(self) -> Option<String> {
        match self {
            Self::None => None,
            Self::Cell => Some(foreign("core::cell::Cell")),
            Self::UnsafeCell => Some(foreign("core::cell::UnsafeCell")),
        }
    }
}

pub fn base_field(base: Entity<'_>) -> String {
    snake(&names::name(base).unwrap_or_else(|| class_name(base)))
}

impl<'tu> Writer<'_, 'tu> {
    /// `taken` gains their names.
    pub fn fields(&mut self, class: Entity<'tu>, taken: &mut BTreeSet<String>) -> Vec<Field<'tu>> {
        let parts = self.model.parts(class, self.model.is_plain(class));
        parts.into_iter().map(|placed| self.field(class, placed, taken)).collect()
    }

    fn field(
        &mut self,
        class: Entity<'tu>,
        placed: Placed<'tu>,
        taken: &mut BTreeSet<String>,
    ) -> Field<'tu> {
        let Placed { size, align, .. } = placed;
        let own_name =
            |field: Entity<'_>| snake(names::name(field).as_deref().unwrap_or("anonymous"));
        let cell = if self.model.is_value(class) { Wrapper::None } else { Wrapper::Cell };
        let bytes = || format!("{}<[u8; {size}]>", foreign("core::mem::MaybeUninit"));
        let (name, is_public, wrapper, mut ty) = match placed.part {
            Part::Field(field) => {
                let (wrapper, ty) = self.field_type(class, field, &placed);
                (own_name(field), self.is_open(field), wrapper, ty)
            }
            Part::Unaligned(field) => {
                let ty = type_of(field);
                let is_open = self.is_open(field) && self.is_copy(ty) && !self.holds_pointer(ty);
                let ty = match is_open {
                    true => format!(
                        "{}<{}>",
                        foreign("vtable_rt::imported::Unaligned"),
                        self.stored(ty)
                    ),
                    false => opaque_bytes(size, 1),
                };
                (own_name(field), self.is_open(field), Wrapper::None, ty)
            }
            Part::Overlapped(field) => {
                (own_name(field), false, Wrapper::None, opaque_bytes(size, 1))
            }
            Part::Bits(_) => (
                "bits".into(),
                false,
                cell,
                format!("{}<{size}>", foreign("vtable_rt::imported::Bits")),
            ),
            Part::Base(base) => {
                let is_public =
                    self.model[class].bases.iter().any(|it| it.class == base && it.is_public);
                (base_field(base), is_public, Wrapper::None, self.path(base))
            }
            Part::Padding => ("padding".into(), false, cell, bytes()),
            Part::Alignment if self.model.is_plain(class) => {
                ("alignment".into(), false, Wrapper::None, format!("[u{}; 0]", 8 * align))
            }
            Part::Alignment => (
                "alignment".into(),
                false,
                Wrapper::None,
                format!("{}<{align}>", foreign("vtable_rt::imported::Aligned")),
            ),
        };
        if let Some(wrapper) = wrapper.name() {
            ty = format!("{wrapper}<{ty}>");
        }
        if class.get_kind() == EntityKind::UnionDecl && !self.model.is_value(class) {
            ty = format!("{}<{ty}>", foreign("core::mem::ManuallyDrop"));
        }
        Field { placed, name: unique(taken, name), is_public, wrapper, ty }
    }

    fn field_type(
        &mut self,
        class: Entity<'tu>,
        field: Entity<'tu>,
        placed: &Placed<'tu>,
    ) -> (Wrapper, String) {
        let (ty, is_open) = (type_of(field), self.is_open(field));
        let canonical = ty.get_canonical_type();
        let is_pointer = canonical.get_kind() == TypeKind::Pointer || is_reference(ty);
        let mut element = canonical;
        while let Some(inner) = element.get_element_type() {
            element = inner;
        }
        // What only a private field mentions is not imported.
        let rust = match is_open {
            _ if self.model.hides(class, field) => {
                return (Wrapper::None, opaque_bytes(placed.size, placed.align));
            }
            false if is_pointer => void_pointer(),
            false if element.get_kind() == TypeKind::Pointer => {
                format!(
                    "[{}; {}]",
                    void_pointer(),
                    placed.size / self.model.ast.target.pointer_size()
                )
            }
            _ => self.stored(ty),
        };
        let is_fixed =
            canonical.is_const_qualified() && objects_in(ty).is_none() || is_reference(ty);
        let wrapper = if self.model.is_value(class) || is_fixed {
            Wrapper::None
        } else if self.is_view(element) || (is_open && self.is_copy(ty) && self.holds_pointer(ty)) {
            Wrapper::UnsafeCell
        } else if self.is_copy(ty) {
            Wrapper::Cell
        } else {
            // Objects, shared structs and opaque bytes are interior-mutable themselves.
            Wrapper::None
        };
        (wrapper, rust)
    }
}
