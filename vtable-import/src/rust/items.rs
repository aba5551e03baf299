//! The items that have no members: enums, typedefs and opaque types.

use super::{Writer, docs::docs, marks::foreign, types::opaque_bytes};
use crate::{
    ast::{is_complete, is_record, names, type_of},
    model::parts::measure,
    naming::{identifier, unique},
};
use clang::{Entity, EntityKind};
use std::collections::BTreeSet;

/// `#[derive(…)]` with `CppType` and these derives of Rust's prelude.
pub fn derive(standard: &[&str]) -> String {
    let standard = standard.iter().map(|name| foreign(&format!("core::prelude::v1::{name}")));
    let all: Vec<_> = [foreign("vtable_rt::CppType")].into_iter().chain(standard).collect();
    format!("#[derive({})]\n", all.join(", "))
}

impl<'tu> Writer<'_, 'tu> {
    /// A struct with constants, because a C++ enum may hold any value of its type.
    pub fn enumeration(&mut self, declaration: Entity<'tu>, name: &str) -> String {
        let Some(underlying) = declaration.get_enum_underlying_type() else { return String::new() };
        let mut text = docs("", declaration, &[]);
        text += &derive(&["Clone", "Copy", "Debug", "PartialEq", "Eq", "Hash"]);
        text +=
            &format!("#[repr(transparent)]\npub struct {name}(pub {});\n", self.stored(underlying));
        let (mut constants, mut taken) = (String::new(), BTreeSet::new());
        for (constant, value) in self.enumerators(declaration) {
            let own = unique(&mut taken, identifier(constant.get_name().unwrap_or_default()));
            constants += &docs("    ", constant, &[]);
            constants += &format!("    pub const {own}: Self = Self({value});\n");
        }
        if !constants.is_empty() {
            text += &format!("\nimpl {name} {{\n{constants}}}\n");
        }
        text
    }

    pub fn typedef(&mut self, typedef: Entity<'tu>, name: &str) -> String {
        let Some(underlying) = typedef.get_typedef_underlying_type() else { return String::new() };
        let docs = docs("", typedef, &[]);
        // Unlike an alias, a `use` can name a base, and call a tuple struct.
        let declaration = underlying.get_canonical_type().get_declaration();
        let declaration =
            declaration.filter(|it| is_record(*it) || it.get_kind() == EntityKind::EnumDecl);
        match declaration.map(|it| it.get_definition().unwrap_or(it.get_canonical_entity())) {
            Some(named) => {
                let path = self.path(named);
                let start = if path.starts_with("super::") { "" } else { "self::" };
                format!("{docs}pub use {start}{path} as {name};\n")
            }
            None => format!("{docs}pub type {name} = {};\n", self.stored(underlying)),
        }
    }

    pub fn opaque(&mut self, class: Entity<'tu>, name: &str, reason: Option<&str>) -> String {
        let cpp = names::without_place(&names::spelled(class));
        let note = match reason {
            Some(reason) => format!("`{cpp}` is opaque: {reason}."),
            None if is_complete(class) => {
                format!("`{cpp}` is opaque. Import it by name to get its members.")
            }
            None => format!(
                "`{cpp}` is only declared. Add the header that defines it to get its members."
            ),
        };
        let (size, align) = if is_complete(class) { measure(type_of(class)) } else { (0, 1) };
        let (docs, bytes) = (docs("", class, &[note]), opaque_bytes(size, align));
        format!("{docs}#[repr(C)]\npub struct {name}({bytes});\n")
    }
}
