//! Classes and plain structs, with the assertions that hold them to clang's numbers.

use super::{
    Writer, attribute,
    docs::docs,
    fields::{Field, base_field},
    items::derive,
    marks::foreign,
    types::opaque_bytes,
};
use crate::{
    ast::{has_child, is_final, names, type_of},
    expectation::Expectation,
    model::{
        Form,
        parts::{Part, measure},
    },
    naming::unique,
};
use clang::{Entity, EntityKind};
use std::collections::BTreeSet;
use vtable_abi::Abi;

/// The class whose members are being written.
pub struct Owner<'tu> {
    pub class: Entity<'tu>,
    /// The field of each base.
    pub bases: Vec<String>,
    pub fields: Vec<Field<'tu>>,
    /// A field that keeps users from building it without its C++ constructor.
    pub marker: Option<String>,
}

impl<'tu> Writer<'_, 'tu> {
    pub fn class(&mut self, class: Entity<'tu>, name: &str) -> String {
        let (model, mut taken) = (self.model, BTreeSet::new());
        let record = &model[class];
        let fields = self.fields(class, &mut taken);
        let bases =
            record.bases.iter().map(|base| unique(&mut taken, base_field(base.class))).collect();
        let is_open = !fields.is_empty() && fields.iter().all(|field| field.is_public);
        let marker = (is_open && model.ast.declares_constructors(class))
            .then(|| unique(&mut taken, "private".into()));
        let owner = Owner { class, bases, fields, marker };

        let mut expected = Expectation::new(name, model, class);
        let mut body = String::new();
        for (position, (base, field)) in record.bases.iter().zip(&owner.bases).enumerate() {
            let mark = if base.is_virtual { "base(virtual)" } else { "base" };
            let visibility = if base.is_public { "pub " } else { "" };
            body +=
                &format!("    #[{mark}]\n    {visibility}{field}: {},\n", self.path(base.class));
            expected.base(position, field, record.base_offsets[position]);
        }
        for field in &owner.fields {
            body += &field.declaration();
            expected.field(&field.name, field.placed.offset, field.placed.size);
        }
        if let Some(marker) = &owner.marker {
            body += &format!("    {marker}: {}<()>,\n", foreign("core::marker::PhantomData"));
        }
        for member in &record.members {
            if let Some(index) = model.slots.get(member) {
                expected.slot(model.names.get(member).map_or("drop", |name| &name.rust), *index);
            }
        }

        let repr = match model.stated_alignment(class, owner.fields.iter().map(|it| &it.placed)) {
            (Some(align), _) => format!("#[repr(align({align}))]\n"),
            (_, Some(packing)) => format!("#[repr(packed({packing}))]\n"),
            _ => String::new(),
        };
        let (head, members) = (self.class_attribute(class), self.members(&owner));
        let (docs, methods) = (docs("", class, &[]), foreign("vtable_rt::methods"));
        format!(
            "{docs}{head}{repr}pub struct {name} {}\n#[{methods}]\nimpl {name} {}\n{}",
            braces(&body),
            braces(&members.join("\n")),
            expected.render(&foreign("vtable_rt::imported::expect")),
        )
    }

    /// A class that only crosses calls by value.
    pub fn sealed(&mut self, class: Entity<'tu>, name: &str) -> String {
        let (size, align) = measure(type_of(class));
        let note = format!(
            "`{}` is opaque. Import it by name to get its members.",
            names::without_place(&names::spelled(class))
        );
        let owner = Owner { class, bases: Vec::new(), fields: Vec::new(), marker: None };
        let destructor = self.destructor(&owner, self.model[class].members.first().copied());
        format!(
            "{}{}pub struct {name} {{\n    bytes: {},\n}}\n\n#[{}]\nimpl {name} {}",
            docs("", class, &[note]),
            self.class_attribute(class),
            opaque_bytes(size, align),
            foreign("vtable_rt::methods"),
            braces(&destructor.unwrap_or_default()),
        )
    }

    fn class_attribute(&self, class: Entity<'tu>) -> String {
        let (ast, record) = (self.model.ast, &self.model[class]);
        let (traits, is_microsoft) = (ast.traits(class), ast.target.abi == Abi::Microsoft);
        // Microsoft passes a small object in a register if its copy is trivial.
        let is_small = is_microsoft
            && !record.is_dynamic
            && !traits.is_trivial()
            && measure(type_of(class)).0 <= 16;
        let has_structors = self.model.has_structors(class);
        let flags = [
            ("unsafe(extern)", true),
            ("struct", class.get_kind() == EntityKind::StructDecl),
            ("final", is_final(class) || record.form == Form::Sealed),
            ("no_vtordisp", is_microsoft && record.has_virtual_bases && !has_structors),
            ("dllimport", is_microsoft && has_child(class, EntityKind::DllImport)),
            (if traits.trivial_copy { "trivial_copy" } else { "custom_copy" }, is_small),
        ];
        let flags =
            flags.into_iter().filter(|(_, applies)| *applies).map(|(flag, _)| flag.to_owned());
        let name = names::for_rtti(class).map(|name| format!("name = {name:?}"));
        attribute("", &foreign("vtable_rt::class"), &flags.chain(name).collect::<Vec<_>>())
    }

    pub fn plain(&mut self, class: Entity<'tu>, name: &str) -> String {
        let (model, align) = (self.model, measure(type_of(class)).1);
        let fields = self.fields(class, &mut BTreeSet::new());
        let owner = Owner { class, bases: Vec::new(), fields, marker: None };
        let natural = owner.fields.iter().map(|field| field.placed.align).fold(1, usize::max);
        let mut text = docs("", class, &[]);
        text += &derive(if model.is_value(class) { &["Clone", "Copy"] } else { &[] });
        let is_union = class.get_kind() == EntityKind::UnionDecl;
        if let Some(cpp) = names::for_rtti(class).filter(|_| !model.is_value(class) && !is_union) {
            text += &format!("#[cpp(name = {cpp:?})]\n");
        }
        let mut body: String = owner.fields.iter().map(Field::declaration).collect();
        let has_bits = owner.fields.iter().any(|field| matches!(field.placed.part, Part::Bits(_)));
        text += &match model.packing(class) {
            Some(packing) => format!("#[repr(C, packed({packing}))]\n"),
            // Some targets pass a struct differently if it asks for its alignment.
            None if align > natural && has_bits && align <= 8 => {
                body += &format!("    bits_alignment: [u{}; 0],\n", 8 * align);
                "#[repr(C)]\n".into()
            }
            None if align > natural => format!("#[repr(C, align({align}))]\n"),
            None => "#[repr(C)]\n".into(),
        };
        text +=
            &format!("pub {} {name} {}", if is_union { "union" } else { "struct" }, braces(&body));

        let members = self.members(&owner);
        if !members.is_empty() {
            let methods = foreign("vtable_rt::methods");
            text += &format!(
                "\n#[{methods}(unsafe(extern))]\nimpl {name} {}",
                braces(&members.join("\n"))
            );
        }
        if let Some(Field { placed, name: field, is_public: true, .. }) = owner.fields.first()
            && let Part::Base(base) = placed.part
            && model.packing(class).is_none()
        {
            let (deref, base) = (foreign("core::ops::Deref"), self.path(base));
            text += &format!(
                "\nimpl {deref} for {name} {{\n    type Target = {base};\n\n    \
                 fn deref(&self) -> &{base} {{\n        &self.{field}\n    }}\n}}\n"
            );
        }
        let mut expected = Expectation::new(name, model, class);
        for field in &owner.fields {
            expected.offset(&field.name, &foreign("core::mem::offset_of"), field.placed.offset);
        }
        text + "\n" + &expected.render(&foreign("vtable_rt::imported::expect"))
    }
}

fn braces(body: &str) -> String {
    if body.is_empty() { "{}\n".into() } else { format!("{{\n{body}}}\n") }
}
