//! What goes into a `#[methods]` block, and in which order.

use super::{
    INDENT, Writer,
    class::Owner,
    docs::{docs, member_docs, one_line},
    function::{Function, Source},
    signature::Refusal,
    types::is_reference,
};
use crate::{
    ast::{is_deleted, is_function, is_name_only, may_use, names, template_of, type_of},
    naming::{identifier, snake, unique},
};
use clang::{Entity, EntityKind};
use std::collections::BTreeSet;
use vtable_abi::Abi;

impl<'tu> Writer<'_, 'tu> {
    pub fn members(&mut self, owner: &Owner<'tu>) -> Vec<String> {
        let (model, class) = (self.model, owner.class);
        let members = &model[class].members;
        let virtuals = members.iter().filter(|member| member.is_virtual_method());
        let virtual_names: BTreeSet<_> = virtuals.filter_map(Entity::get_name).collect();
        let inherited = model.ancestors(class).into_iter().flat_map(|base| &model[base].members);
        let named = members.iter().chain(inherited).filter_map(|member| model.names.get(member));
        let mut taken: BTreeSet<_> = named.map(|name| name.rust.clone()).collect();
        taken.extend(["new", "drop"].map(String::from));

        let mut items = Vec::from_iter(self.implicit_constructor(owner));
        let (mut placed_names, mut has_destructor) = (BTreeSet::new(), false);
        for &member in members {
            let name = member.get_name().unwrap_or_default();
            let is_usable = may_use(class, member) && !is_deleted(member);
            let written = match member.get_kind() {
                EntityKind::Destructor => {
                    has_destructor = true;
                    Ok(self.destructor(owner, Some(member)))
                }
                EntityKind::Constructor if is_usable => self.constructor(owner, member),
                EntityKind::EnumDecl | EntityKind::VarDecl if is_usable => {
                    self.constants(member, &mut taken)
                }
                _ if member.is_virtual_method() => Ok(Some(self.virtual_method(owner, member))),
                _ if is_function(member) && is_usable => {
                    self.plain_method(owner, member, &virtual_names).map(Some)
                }
                _ => Ok(None),
            };
            let is_first_of_name =
                (is_function(member) || is_name_only(member)) && placed_names.insert(name.clone());
            let is_left_out = !matches!(written, Ok(Some(_)));
            items.extend(written.unwrap_or_else(|reason| {
                let declaration = member.get_display_name().unwrap_or_default();
                Some(format!(
                    "{INDENT}// {}\n",
                    one_line(&format!("`{declaration}` is left out: {reason}."))
                ))
            }));
            if is_left_out
                && is_first_of_name
                && virtual_names.contains(&name)
                && model.ast.target.abi == Abi::Microsoft
            {
                let rust = unique(&mut taken, snake(&format!("position_of_{name}")));
                items.push(format!(
                    "{INDENT}// Microsoft puts virtual overloads where their name first occurs.\n\
                     {INDENT}#[method(name = {name:?})]\n{INDENT}fn {rust}() {{}}\n"
                ));
            }
        }
        if !has_destructor {
            items.extend(self.destructor(owner, None));
        }
        items.extend(self.bit_accessors(class, &owner.fields, &mut taken));
        items
    }

    /// What a nested enum or a static data member adds to the block.
    fn constants(
        &mut self,
        member: Entity<'tu>,
        taken: &mut BTreeSet<String>,
    ) -> Result<Option<String>, Refusal> {
        let mut constant = |entity: Entity<'_>, ty: &str, value: &str| {
            let name = unique(taken, identifier(entity.get_name().unwrap_or_default()));
            format!("{}{INDENT}pub const {name}: {ty} = {value};\n", docs(INDENT, entity, &[]))
        };
        if let Some(underlying) = member.get_enum_underlying_type() {
            if names::name(member).is_some() {
                self.path(member.get_definition().unwrap_or(member));
                return Ok(None);
            }
            let (ty, values) = (self.stored(underlying), self.enumerators(member));
            return Ok(Some(
                values.iter().map(|(entity, value)| constant(*entity, &ty, value)).collect(),
            ));
        }
        let ty = type_of(member);
        let is_const = ty.get_canonical_type().is_const_qualified();
        if let Some(value) = is_const.then(|| self.value_of(member)).flatten() {
            return Ok(Some(constant(member, &self.stored(ty), &value)));
        }
        let Some(class) = member.get_semantic_parent() else { return Ok(None) };
        let is_in_library = match template_of(class) {
            Some(_) => self.model.ast.is_extern_instance(class),
            None => member.get_definition().is_none(),
        };
        if !is_in_library {
            return Err("the header defines it, so the library may have no symbol for it".into());
        } else if member.get_tls_kind().is_some() {
            return Err("it is thread-local".into());
        } else if is_reference(ty) {
            return Err("it is a reference".into());
        }
        let function = Function {
            docs: member_docs(member),
            attribute: ("method", vec!["data".into()]),
            is_public: true,
            hazards: [].into(),
            name: unique(taken, snake(&member.get_name().unwrap_or_default())),
            parameters: Vec::new(),
            result: format!(" -> *{} {}", if is_const { "const" } else { "mut" }, self.stored(ty)),
            source: Source::Library(self.model.ast.symbol(member)),
        };
        Ok(Some(function.render()))
    }
}
