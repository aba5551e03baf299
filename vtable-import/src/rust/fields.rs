//! Fields, and the accessors of bit-fields.

use super::{
    Writer,
    docs::docs,
    modules::{class_name, foreign, identifier, unique, variable},
    types::{builtin, is_reference, is_signed, opaque_bytes, void_pointer},
};
use crate::{
    ast::{is_accessible, is_protected, names, objects_in, type_of},
    model::parts::{Part, Placed, bit_offset},
};
use clang::{Entity, EntityKind, TypeKind};
use heck::ToSnakeCase;
use std::collections::BTreeSet;

pub const PROTECTED: &str = "Protected in C++: for subclasses only.";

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
        let notes = |field| Vec::from_iter(is_protected(field).then(|| PROTECTED.to_owned()));
        let docs =
            self.entity().map(|field| docs("    ", field, &notes(field))).unwrap_or_default();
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
    identifier(names::name(base).unwrap_or_else(|| class_name(base)).to_snake_case())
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
        let own_name = |field: Entity<'_>| {
            identifier(names::name(field).unwrap_or("anonymous".into()).to_snake_case())
        };
        let cell = if self.model.is_value(class) { Wrapper::None } else { Wrapper::Cell };
        let bytes = || format!("{}<[u8; {size}]>", foreign("core::mem::MaybeUninit"));
        let (name, is_public, wrapper, mut ty) = match placed.part {
            Part::Field(field) => {
                let (wrapper, ty) = self.field_type(class, field, &placed);
                (own_name(field), is_accessible(field), wrapper, ty)
            }
            Part::Unaligned(field) => {
                let ty = type_of(field);
                let is_open = is_accessible(field) && self.is_copy(ty) && !self.holds_pointer(ty);
                let ty = match is_open {
                    true => format!(
                        "{}<{}>",
                        foreign("vtable_rt::imported::Unaligned"),
                        self.stored(ty)
                    ),
                    false => opaque_bytes(size, 1),
                };
                (own_name(field), is_accessible(field), Wrapper::None, ty)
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
        let (ty, is_open) = (type_of(field), is_accessible(field));
        let canonical = ty.get_canonical_type();
        let is_pointer = canonical.get_kind() == TypeKind::Pointer || is_reference(ty);
        let is_hidden_object = !is_open && !self.model.is_plain(class) && objects_in(ty).is_some();
        let mut element = canonical;
        while let Some(inner) = element.get_element_type() {
            element = inner;
        }
        // What only a private field mentions is not imported.
        let rust = match is_open {
            _ if is_hidden_object => {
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
        } else if self.is_view(element) || (is_open && self.holds_pointer(ty)) {
            Wrapper::UnsafeCell
        } else if self.is_copy(ty) {
            Wrapper::Cell
        } else {
            // Objects, shared structs and opaque bytes are interior-mutable themselves.
            Wrapper::None
        };
        (wrapper, rust)
    }

    /// A getter and a setter for each bit-field. `taken` holds the names of the methods.
    pub fn bit_accessors(
        &mut self,
        class: Entity<'tu>,
        fields: &[Field<'tu>],
        taken: &mut BTreeSet<String>,
    ) -> Vec<String> {
        let mut accessors = Vec::new();
        for storage in fields.iter().filter(|_| class.get_kind() != EntityKind::UnionDecl) {
            let (Part::Bits(run), Some(bits)) = (&storage.placed.part, storage.read()) else {
                continue;
            };
            for &field in run
                .iter()
                .filter(|it| is_accessible(**it) && self.is_copy(type_of(**it)))
                .collect::<Vec<_>>()
            {
                let (Some(name), Some(width)) = (names::name(field), field.get_bit_field_width())
                else {
                    continue;
                };
                let (ty, start) = (type_of(field), bit_offset(field) - 8 * storage.placed.offset);
                let range = format!("{start}..{}", start + width.min(64));
                let underlying = ty
                    .get_canonical_type()
                    .get_declaration()
                    .and_then(|it| it.get_enum_underlying_type());
                let number = builtin(underlying.unwrap_or(ty)).unwrap_or_default();
                let mut value = format!(
                    "{bits}.{}({range})",
                    if is_signed(ty) { "signed" } else { "unsigned" }
                );
                value += &if number == "bool" { " != 0".into() } else { format!(" as {number}") };
                let (rust, mut given) = (self.stored(ty), variable("value"));
                let parameter = format!("{given}: {rust}");
                if underlying.is_some() {
                    (value, given) = (
                        format!("{}({value})", self.stored(ty.get_canonical_type())),
                        given + ".0",
                    );
                }
                let changed = format!("{bits}.with({range}, {given} as u64)");
                let (receiver, store) = match storage.wrapper {
                    Wrapper::None => ("&mut self", format!("{bits} = {changed}")),
                    _ => ("&self", format!("self.{}.set({changed})", storage.name)),
                };
                let name = name.to_snake_case();
                let [getter, setter] =
                    [identifier(name.clone()), format!("set_{name}")].map(|it| unique(taken, it));
                let docs = docs("    ", field, &[]);
                accessors.push(format!(
                    "{docs}    pub fn {getter}(&self) -> {rust} {{\n        {value}\n    }}\n"
                ));
                if !ty.get_canonical_type().is_const_qualified() {
                    accessors.push(format!("    pub fn {setter}({receiver}, {parameter}) {{\n        {store};\n    }}\n"));
                }
            }
        }
        accessors
    }
}
