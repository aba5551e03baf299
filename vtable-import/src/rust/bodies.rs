//! Finds the body of a function: in the library, in the shim, or written in Rust.

use super::{Writer, class::Owner, function::Source, signature::Refusal, types::builtin};
use crate::ast::{
    has_child, is_deleted, may_use, names, parameters,
    source::{Body, simple_body},
    type_of,
};
use clang::{Entity, EntityKind, TypeKind};
use vtable_abi::{Abi, names::Special};

impl<'tu> Writer<'_, 'tu> {
    /// Whether the library has the class's tables, which hold the bodies of its inline methods too.
    pub fn has_key_function(&self, class: Entity<'tu>) -> bool {
        let ast = self.model.ast;
        let is_key = |it: &Entity<'tu>| {
            it.is_virtual_method()
                && !it.is_pure_virtual_method()
                && !is_deleted(*it)
                && !ast.is_inline(*it)
        };
        ast.target.abi == Abi::Itanium
            && self.model[class].members.iter().any(is_key)
            && names::for_rtti(class).is_some()
    }

    /// Whether only a shim can make its symbol. Fails if not even that can.
    pub fn needs_shim(&self, class: Entity<'tu>, function: Entity<'tu>) -> Result<bool, Refusal> {
        let ast = self.model.ast;
        let is_exported =
            || [class, function].into_iter().any(|it| has_child(it, EntityKind::DllImport));
        if !ast.is_inline(function) || (ast.target.abi == Abi::Microsoft && is_exported()) {
            return Ok(false);
        }
        crate::shim::obstacle(self.model, class, function).map_or(Ok(true), Err)
    }

    /// Its symbol, which the shim makes if the library need not have it.
    pub fn linked(&mut self, class: Entity<'tu>, function: Entity<'tu>) -> Source {
        let ast = self.model.ast;
        if self.needs_shim(class, function) == Ok(true) && may_use(class, function) {
            self.shim.keep(self.model, class, function);
            return Source::Shim(ast.symbol(function));
        }
        Source::Library(ast.symbol(function))
    }

    pub fn implicit_symbol(&self, class: Entity<'tu>, member: Special) -> Option<Source> {
        names::implicit_symbol(class, member, self.model.ast.target).map(Source::Shim)
    }

    /// An inline body that does nothing, or returns a literal or a field, in Rust.
    pub fn stand_in(&mut self, owner: &Owner<'tu>, method: Entity<'tu>) -> Option<String> {
        let takes_objects = parameters(method).into_iter().any(|it| self.is_object(type_of(it)));
        if !self.model.ast.is_inline(method) || method.is_variadic() || takes_objects {
            return None;
        }
        let result = method.get_result_type()?;
        let kind = result.get_canonical_type().get_kind();
        let value = match simple_body(method)? {
            Body::Empty => return (kind == TypeKind::Void).then(String::new),
            Body::Returns(value) => value,
        };
        let is_decimal = value == "0" || !value.trim_start_matches('-').starts_with('0');
        let number = match &*value {
            "true" => Some(1),
            "false" | "nullptr" | "NULL" => Some(0),
            _ => value.parse::<i32>().ok().filter(|_| is_decimal),
        };
        if let Some(number) = number {
            let origin = self.model.names[&method].origin;
            return self.literal(self.result_type(method, origin)?, number.into());
        }
        let is_named = |entity: Entity<'_>| entity.get_name().is_some_and(|name| name == value);
        let field = owner.fields.iter().find(|field| field.entity().is_some_and(is_named))?;
        let is_scalar = kind == TypeKind::Enum || builtin(result).is_some();
        let ty = type_of(field.entity()?);
        let is_sure = is_scalar
            && ty.get_canonical_type().get_kind() == kind
            && !ty.is_volatile_qualified()
            && owner.class.get_kind() != EntityKind::UnionDecl
            && !parameters(method).into_iter().any(is_named);
        let declared = self.result_type(method, self.model.names[&method].origin)?;
        field.read().filter(|_| is_sure && self.stored(ty) == self.stored(declared))
    }
}
