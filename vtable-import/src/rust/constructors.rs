//! Constructors, in Rust where they only set fields.

use super::{
    Writer,
    class::Owner,
    fields::Field,
    function::{Function, Source},
    marks::foreign,
    signature::Refusal,
};
use crate::{
    ast::{
        has_initialiser, is_deleted, may_use, names, objects_in, parameters, source::does_nothing,
        type_of,
    },
    model::{Form, Level, parts::Part},
};
use clang::{Entity, EntityKind};
use vtable_abi::names::Special;

impl<'tu> Writer<'_, 'tu> {
    pub fn constructor(
        &mut self,
        owner: &Owner<'tu>,
        constructor: Entity<'tu>,
    ) -> Result<Option<String>, Refusal> {
        let (ast, class) = (self.model.ast, owner.class);
        let is_copy = constructor.is_copy_constructor() || constructor.is_move_constructor();
        // A trivial one has no symbol.
        if is_copy
            && constructor.is_defaulted()
            && (ast.traits(class).trivial_copy || ast.traits(class).trivial_value)
        {
            return Ok(None);
        }
        if constructor.is_variadic() {
            return Err("it is variadic".into());
        }
        let is_default = parameters(constructor).is_empty();
        if is_default && constructor.is_defaulted() && !ast.can_generate_default(class) {
            return Ok(None);
        }
        let is_simple = is_default && ast.is_inline(constructor) && does_nothing(constructor);
        let body = is_simple.then(|| self.default_body(owner)).flatten();
        self.needs_shim(class, constructor)?;
        let function = self.signature(constructor, constructor)?;
        let source = body.map_or_else(|| self.linked(class, constructor), Source::Rust);
        Ok(Some(self.finish_constructor(class, Function { source, ..function })))
    }

    /// The default constructor of a class that declares none.
    pub fn implicit_constructor(&mut self, owner: &Owner<'tu>) -> Option<String> {
        let class = owner.class;
        if self.model.ast.declares_constructors(class) || !self.has_new(class) {
            return None;
        }
        let source = self.default_body(owner).map(Source::Rust).or_else(|| {
            self.shim.keep_constructor(self.model, class, &[], false, false);
            self.implicit_symbol(class, Special::DefaultConstructor)
        })?;
        let function = Function {
            docs: "    /// The default constructor.\n".into(),
            attribute: ("method", Vec::new()),
            is_public: true,
            hazards: [].into(),
            name: "new".into(),
            parameters: Vec::new(),
            result: String::new(),
            source,
        };
        Some(self.finish_constructor(class, function))
    }

    fn finish_constructor(&self, class: Entity<'tu>, mut function: Function) -> String {
        function.attribute.1.clear();
        function.result = format!(" -> impl {}<Self>", foreign("vtable_rt::Ctor"));
        let mentions = |part: &str| function.parameters.iter().any(|it| it.contains(part));
        // Before edition 2024, a result borrows only what it names.
        if !self.model.is_plain(class) && (mentions("&") || mentions("'_")) && !mentions("ByValue")
        {
            for parameter in &mut function.parameters {
                *parameter = parameter.replace('&', "&'a ").replace("'_", "'a");
            }
            function.name += "<'a>";
            function.result += " + 'a";
        } else if self.model.is_plain(class) {
            function.result = " -> Self".into();
            function.attribute.1.extend(
                (!matches!(function.source, Source::Rust(_))).then(|| "constructor".into()),
            );
        }
        function.render()
    }

    /// Whether it gets a `new` without parameters.
    fn has_new(&self, class: Entity<'tu>) -> bool {
        let (ast, record) = (self.model.ast, &self.model[class]);
        let is_new = |member: &&Entity<'tu>| {
            member.get_kind() == EntityKind::Constructor && parameters(**member).is_empty()
        };
        match record.members.iter().find(is_new) {
            Some(&declared) => {
                may_use(class, declared)
                    && !is_deleted(declared)
                    && !declared.is_variadic()
                    && (!declared.is_defaulted() || ast.can_generate_default(class))
            }
            None => {
                record.level != Level::Data
                    && !ast.declares_constructors(class)
                    && ast.can_generate_default(class)
                    && (ast.has_trivial_default(class) || names::for_rtti(class).is_some())
            }
        }
    }

    /// What a default constructor without code of its own does, in Rust. Fields that C++ would leave
    /// indeterminate are zero.
    fn default_body(&mut self, owner: &Owner<'tu>) -> Option<String> {
        let (model, class) = (self.model, owner.class);
        let zeroed = format!("unsafe {{ {}() }}", foreign("core::mem::zeroed"));
        let bases = &model[class].bases;
        let is_trivial = !model[class].is_dynamic
            && model.ast.leaves_fields_alone(class)
            && bases.iter().all(|base| model.ast.has_trivial_default(base.class));
        if is_trivial && model.is_plain(class) {
            return Some(zeroed);
        } else if is_trivial && !model[class].is_empty {
            return Some(format!(
                "unsafe {{ {}() }}",
                foreign("vtable_rt::imported::zeroed_object")
            ));
        } else if model[class].has_virtual_bases
            || class.get_kind() == EntityKind::UnionDecl
            || self.needs_cpp_table(class)
        {
            return None;
        }
        let mut entries = Vec::new();
        for (base, field) in bases.iter().zip(&owner.bases) {
            self.has_new(base.class).then_some(())?;
            entries.push(format!("{field}: {}::new()", self.path(base.class)));
        }
        if model.is_plain(class) && !bases.is_empty() {
            return None;
        }
        for field in &owner.fields {
            entries.push(format!("{}: {}", field.name, self.initial_value(field, &zeroed)?));
        }
        entries.extend(
            owner
                .marker
                .iter()
                .map(|marker| format!("{marker}: {}", foreign("core::marker::PhantomData"))),
        );
        let literal = match entries.join(", ") {
            all if all.is_empty() => "Self {}".into(),
            all if all.len() < 60 => format!("Self {{ {all} }}"),
            _ => format!("Self {{\n            {},\n        }}", entries.join(",\n            ")),
        };
        Some(if model.is_plain(class) {
            literal
        } else {
            format!("{}!({literal})", foreign("vtable_rt::ctor"))
        })
    }

    fn initial_value(&mut self, field: &Field<'tu>, zeroed: &str) -> Option<String> {
        if let Part::Bits(run) = &field.placed.part {
            return (!run.iter().any(|bits| has_initialiser(*bits))).then(|| zeroed.into());
        }
        let Some(entity) = field.entity() else { return Some(zeroed.into()) };
        // An instance gets its initialisers only when a constructor uses them.
        if entity.get_semantic_parent()?.get_template().is_some() {
            return None;
        }
        if !has_initialiser(entity) {
            let is_inert = |member| {
                !matches!(self.model.form(member), Some(Form::Class | Form::Sealed))
                    && self.model.ast.has_trivial_default(member)
            };
            return objects_in(type_of(entity)).is_none_or(is_inert).then(|| zeroed.into());
        }
        let value =
            self.value_of(entity).filter(|_| matches!(field.placed.part, Part::Field(_)))?;
        Some(field.wrapper.name().map_or(value.clone(), |cell| format!("{cell}::new({value})")))
    }

    /// Whether a body is reached through a table that only a C++ constructor would bring along.
    fn needs_cpp_table(&self, class: Entity<'tu>) -> bool {
        let is_in_table = |method: &Entity<'tu>| {
            let ty = type_of(*method);
            let mut types =
                ty.get_argument_types().into_iter().flatten().chain(ty.get_result_type());
            let is_forwarded = ty.is_variadic()
                || types.any(|ty| {
                    !self.is_copy(ty) && ty.get_canonical_type().get_kind() != clang::TypeKind::Void
                });
            let is_hidden = !may_use(class, *method)
                && self.model.ast.is_inline(*method)
                && !does_nothing(*method);
            is_forwarded || is_hidden || is_deleted(*method)
        };
        let members = self.model[class].members.iter();
        let mut bodies =
            members.filter(|it| it.is_virtual_method() && !it.is_pure_virtual_method());
        !self.has_key_function(class) && bodies.any(is_in_table)
    }
}
