//! The accessors of bit-fields.

use super::{
    Writer,
    docs::docs,
    fields::{Field, Wrapper},
    marks::variable,
    types::{builtin, is_signed},
};
use crate::{
    ast::{is_accessible, names, type_of},
    model::parts::{Part, bit_offset},
    naming::{identifier, unique},
};
use clang::{Entity, EntityKind};
use heck::ToSnakeCase;
use std::collections::BTreeSet;

impl<'tu> Writer<'_, 'tu> {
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
