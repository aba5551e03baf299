//! The members of a `#[methods]` block, but for what `lifecycle` writes.

use super::{
    Writer,
    class::Owner,
    docs::{docs, one_line},
    function::{Function, INDENT, Source, protection_note},
    modules::{identifier, unique, variable},
    types::{Refusal, is_reference},
};
use crate::ast::{
    has_child, is_accessible, is_deleted, is_function, is_name_only, is_protected, names,
    parameters, record_of, template_of, type_of,
};
use clang::{CallingConvention, Entity, EntityKind, Type};
use heck::ToSnakeCase;
use std::collections::BTreeSet;
use vtable_abi::{Abi, Arch};

/// By custom these methods free their object, which no `&self` may outlive.
const RELEASING: [&str; 2] = ["release", "destroy"];

fn is_releasing(function: &Function) -> bool {
    RELEASING.contains(&&*function.name) && function.parameters.is_empty()
}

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
            let is_usable = self.may_use(class, member) && !is_deleted(member);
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
                let rust =
                    unique(&mut taken, identifier(format!("position_of_{}", name.to_snake_case())));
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

    /// A shim reaches a protected member through a subclass.
    pub fn may_use(&self, class: Entity<'tu>, member: Entity<'tu>) -> bool {
        is_accessible(member) && !(is_protected(member) && has_child(class, EntityKind::FinalAttr))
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
            docs: docs(INDENT, member, &protection_note(member)),
            attribute: ("method", vec!["data".into()]),
            is_public: true,
            is_unsafe: false,
            name: unique(taken, identifier(member.get_name().unwrap_or_default().to_snake_case())),
            parameters: Vec::new(),
            result: format!(" -> *{} {}", if is_const { "const" } else { "mut" }, self.stored(ty)),
            source: Source::Library(self.model.ast.symbol(member)),
        };
        Ok(Some(function.render()))
    }

    /// The function without its source. `origin` is the declaration whose types it takes.
    pub fn signature(
        &mut self,
        member: Entity<'tu>,
        origin: Entity<'tu>,
    ) -> Result<Function, Refusal> {
        let (mut list, mut taken) = (Vec::new(), BTreeSet::from(["this".into()]));
        let mut is_unsafe = member.is_variadic();
        for (index, (own, first)) in
            parameters(member).into_iter().zip(parameters(origin)).enumerate()
        {
            let name = own
                .get_name()
                .or(first.get_name())
                .unwrap_or_else(|| format!("argument_{}", index + 1));
            let name = unique(&mut taken, identifier(name.to_snake_case()));
            let name = variable(&name);
            list.push(format!("{name}: {}", self.parameter(type_of(first))?));
            is_unsafe |= self.is_unsafe_parameter(type_of(first));
        }
        is_unsafe |= self.may_keep_reference(member);
        list.extend(member.is_variadic().then(|| "_: ...".into()));
        let mut result = String::new();
        if let Some(ty) = self.result_type(member, origin) {
            result = self.result(ty)?;
            // C++ trusts what an override returns.
            is_unsafe |=
                self.hides_pointer(ty) || (member.is_virtual_method() && self.holds_pointer(ty));
        }
        Ok(Function {
            docs: docs(INDENT, member, &protection_note(member)),
            attribute: ("method", self.convention(member)?.into_iter().collect()),
            is_public: is_accessible(member),
            is_unsafe,
            name: self.model.names[&member].rust.clone(),
            parameters: list,
            result,
            source: Source::Table,
        })
    }

    /// That of `origin`, unless it is covariant between two classes.
    pub fn result_type(&self, member: Entity<'tu>, origin: Entity<'tu>) -> Option<Type<'tu>> {
        let (own, first) = (member.get_result_type()?, origin.get_result_type()?);
        let class = |ty: Type<'tu>| {
            record_of(ty.get_canonical_type().get_pointee_type()?)
                .filter(|it| self.model.is_class(*it))
        };
        let is_covariant = class(own).zip(class(first)).is_some_and(|(own, first)| own != first);
        Some(if is_covariant { own } else { first })
    }

    fn convention(&self, member: Entity<'tu>) -> Result<Option<String>, Refusal> {
        let target = self.model.ast.target;
        let has_choice =
            target.convention(vtable_abi::Convention::Stdcall) == vtable_abi::Convention::Stdcall;
        match type_of(member).get_calling_convention() {
            Some(CallingConvention::Cdecl)
                if has_choice && !member.is_static_method() && !member.is_variadic() =>
            {
                Ok(Some("cdecl".into()))
            }
            Some(CallingConvention::Stdcall) => Ok(Some("stdcall".into())),
            Some(CallingConvention::Cdecl | CallingConvention::Thiscall) | None => Ok(None),
            Some(other) => Err(format!("Rust cannot call it with the convention {other:?}")),
        }
    }

    fn plain_method(
        &mut self,
        owner: &Owner<'tu>,
        method: Entity<'tu>,
        virtual_names: &BTreeSet<String>,
    ) -> Result<String, Refusal> {
        let (model, class) = (self.model, owner.class);
        let result = method.get_result_type().and_then(record_of);
        if method.is_variadic() && model.is_plain(class) {
            return Err("it is variadic, and its struct is plain data".into());
        }
        if method.is_static_method() && result.is_some_and(|result| self.returns_unlike_c(result)) {
            return Err("Microsoft returns its struct differently from C's".into());
        }
        let body = self.stand_in(owner, method);
        if body.is_none() {
            self.needs_shim(class, method)?;
        }
        let mut function = self.signature(method, method)?;
        let name = method.get_name().unwrap_or_default();
        if virtual_names.contains(&name) || virtual_names.contains(&function.name) {
            function.attribute.1.push(format!("name = {name:?}"));
        }
        if !method.is_static_method() {
            let is_exclusive = model.is_value(class) && !method.is_const_method();
            // A body that Rust can write frees nothing.
            let is_releasing = is_releasing(&function) && body.is_none();
            let receiver = match is_exclusive {
                _ if is_releasing && !model.is_plain(class) => "this: *mut Self",
                true => "&mut self",
                false => "&self",
            };
            function.parameters.insert(0, receiver.into());
            function.is_unsafe |= is_releasing || self.holds_pointer(type_of(class));
        } else if method.get_result_type().is_some_and(|ty| self.is_object(ty))
            && result == Some(class)
        {
            function.attribute.1.push("static".into());
        }
        function.is_unsafe |= function.name == "operator_new";
        function.source = body.map_or_else(|| self.linked(class, method), Source::Rust);
        Ok(function.render())
    }

    /// Whether a static function returns it through a pointer, where C would use registers.
    fn returns_unlike_c(&self, result: Entity<'tu>) -> bool {
        let (model, target) = (self.model, self.model.ast.target);
        let fits = type_of(result)
            .get_sizeof()
            .is_ok_and(|size| size <= if target.arch == Arch::Aarch64 { 32 } else { 8 });
        let is_c = || {
            let is_open = crate::ast::fields(result)
                .into_iter()
                .all(|it| is_accessible(it) && !is_protected(it));
            is_open
                && type_of(result).is_pod()
                && model[result].bases.is_empty()
                && !model.ast.declares_constructors(result)
        };
        target.abi == Abi::Microsoft && model.is_plain(result) && fits && !is_c()
    }

    fn virtual_method(&mut self, owner: &Owner<'tu>, method: Entity<'tu>) -> String {
        let (model, class) = (self.model, owner.class);
        let name = &model.names[&method];
        let signature = self.signature(method, name.origin);
        let is_expressible = signature.is_ok();
        let is_new = method.get_overridden_methods().is_none_or(|all| all.is_empty());
        // There an override is not found through the table, so one that Rust cannot forward is not
        // inherited at all.
        let needs_symbol =
            !is_new && model.ast.target.abi == Abi::Microsoft && model[class].has_virtual_bases;
        let is_pure = method.is_pure_virtual_method() || (needs_symbol && !is_expressible);
        let body = (!is_pure).then(|| self.stand_in(owner, method)).flatten();
        let mut function = signature.unwrap_or_else(|reason| Function {
            docs: docs(
                INDENT,
                method,
                &[format!(
                    "This only keeps the slot of `{}`: {reason}.",
                    method.get_display_name().unwrap_or_default()
                )],
            ),
            attribute: ("method", Vec::new()),
            is_public: false,
            is_unsafe: true,
            name: name.rust.clone(),
            parameters: Vec::new(),
            result: String::new(),
            source: Source::Table,
        });
        let is_releasing = is_releasing(&function) && is_expressible;
        function.is_unsafe |= is_releasing;
        function
            .parameters
            .insert(0, if is_releasing { "this: *mut Self" } else { "&self" }.into());

        let flags = [
            ("pure", is_pure),
            ("final", !is_pure && has_child(method, EntityKind::FinalAttr)),
            ("const", is_new && method.is_const_method()),
        ];
        let mut options: Vec<_> =
            flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned()).collect();
        if is_new {
            options.append(&mut function.attribute.1);
            options.extend(
                method
                    .get_name()
                    .filter(|cpp| *cpp != name.rust)
                    .map(|cpp| format!("name = {cpp:?}")),
            );
        }
        function.attribute = (if is_new { "virt" } else { "overrides" }, options);
        function.source = match body.filter(|_| is_expressible && !is_releasing) {
            Some(body) => Source::Rust(body),
            None if is_pure || is_deleted(method) => Source::Table,
            None if needs_symbol => self.linked(class, method),
            // A thunk written in Rust would lose the arguments that it does not know.
            None if !is_expressible && !is_new => Source::Table,
            None if model.ast.is_inline(method)
                && (self.has_key_function(class)
                    || !self.may_use(class, method)
                    || self.needs_shim(class, method).is_err()) =>
            {
                Source::Table
            }
            None => self.linked(class, method),
        };
        function.render()
    }
}
