//! What a signature cannot promise, so that its function is `unsafe`.

use super::{Writer, types::is_reference};
use crate::{
    ast::{fields, is_accessible, is_protected, parameters, record_of, type_of},
    model::standard::Standard,
};
use clang::{Entity, EntityKind, Type, TypeKind};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    /// The declaration shows it, as it does a raw pointer.
    Evident,
    OpenPointer,
    Reset,
    KeptReference,
    View,
    TrustedResult,
    Release,
}

impl Hazard {
    /// What its documentation asks of a caller.
    pub fn duty(self) -> Option<&'static str> {
        Some(match self {
            Self::Evident => return None,
            Self::OpenPointer => "The pointers in the structs that it takes must be valid.",
            Self::Reset => "It may reset the smart pointer, so nothing may borrow from that.",
            Self::KeptReference => "It may keep a reference, which must then stay valid.",
            Self::View => "The result holds a pointer, and must not outlive what that points to.",
            Self::TrustedResult => "An override must return a pointer that C++ can use.",
            Self::Release => "It may free the object.",
        })
    }
}

impl<'tu> Writer<'_, 'tu> {
    /// Those of a function with the parameters of `origin`.
    pub fn hazards(
        &self,
        member: Entity<'tu>,
        origin: Entity<'tu>,
        result: Option<Type<'tu>>,
    ) -> BTreeSet<Hazard> {
        let is_trusted = |ty| member.is_virtual_method() && self.holds_pointer(ty);
        let own = [
            member.is_variadic().then_some(Hazard::Evident),
            self.may_keep_reference(member).then_some(Hazard::KeptReference),
            result.is_some_and(|ty| self.hides_pointer(ty)).then_some(Hazard::View),
            result.is_some_and(is_trusted).then_some(Hazard::TrustedResult),
        ];
        let passed = parameters(origin).into_iter().map(|it| self.parameter_hazard(type_of(it)));
        passed.chain(own).flatten().collect()
    }

    /// Whether a field is `pub`. A protected pointer of a plain base is not, since anyone who holds
    /// the struct by value could set it.
    pub fn is_open(&self, field: Entity<'tu>) -> bool {
        let class = field.get_semantic_parent().and_then(|class| record_of(type_of(class)));
        let is_shared = class.is_some_and(|it| self.model.is_plain(it) && !self.model.is_value(it));
        is_accessible(field)
            && !(is_protected(field) && is_shared && self.holds_pointer(type_of(field)))
    }

    /// Whether safe Rust could put an invalid pointer in a value of the type.
    pub fn holds_pointer(&self, ty: Type<'tu>) -> bool {
        let ty = ty.get_canonical_type();
        if let Some(class) = record_of(ty) {
            let bases = self.model.ancestors(class).into_iter();
            let mut open = fields(class).into_iter().filter(|it| self.is_open(*it)).chain(bases);
            return self.model.is_plain(class) && open.any(|it| self.holds_pointer(type_of(it)));
        }
        match ty.get_kind() {
            TypeKind::Pointer | TypeKind::LValueReference | TypeKind::RValueReference => true,
            _ => ty.get_element_type().is_some_and(|element| self.holds_pointer(element)),
        }
    }

    fn parameter_hazard(&self, ty: Type<'tu>) -> Option<Hazard> {
        use TypeKind::{ConstantArray, FunctionPrototype, IncompleteArray, Pointer, VariableArray};
        let ty = ty.get_canonical_type();
        let referent = ty.get_pointee_type().filter(|_| is_reference(ty));
        let value = referent.unwrap_or(ty);
        match value.get_kind() {
            Pointer | FunctionPrototype => Some(Hazard::Evident),
            ConstantArray | IncompleteArray | VariableArray if referent.is_none() => {
                Some(Hazard::Evident)
            }
            _ if referent.is_some_and(|to| self.may_be_reset(to)) => Some(Hazard::Reset),
            _ => self.holds_pointer(value).then_some(Hazard::OpenPointer),
        }
    }

    /// Whether C++ could empty this smart pointer, and so free an object that Rust has borrowed.
    fn may_be_reset(&self, referent: Type<'tu>) -> bool {
        let kind = record_of(referent).and_then(|class| self.standard_kind(class));
        !referent.is_const_qualified()
            && matches!(kind, Some((Standard::UniquePtr(_) | Standard::SharedPtr(_), _)))
    }

    /// Whether it is a view: a value that safe functions accept, although a pointer in it may dangle.
    /// Whoever makes one must answer for that.
    fn hides_pointer(&self, ty: Type<'tu>) -> bool {
        let ty = ty.get_canonical_type();
        let Some(class) = record_of(ty).filter(|class| self.model.is_plain(*class)) else {
            return self.is_view(ty)
                || ty.get_element_type().is_some_and(|it| self.hides_pointer(it));
        };
        let is_hidden =
            |field: Entity<'tu>| !self.is_open(field) && self.holds_pointer(type_of(field));
        let mut parts = fields(class).into_iter().chain(self.model.ancestors(class));
        fields(class).into_iter().any(is_hidden)
            || parts.any(|part| self.hides_pointer(type_of(part)))
    }

    /// Whether a function is likely to store a reference that it takes: a constructor that may change
    /// the referent, or anything that fills a view.
    fn may_keep_reference(&self, function: Entity<'tu>) -> bool {
        let Some(class) = function.get_semantic_parent() else { return false };
        let is_constructor = function.get_kind() == EntityKind::Constructor;
        let fills_view = !function.is_const_method()
            && !function.is_static_method()
            && self.hides_pointer(type_of(class));
        parameters(function).into_iter().any(|parameter| {
            let ty = type_of(parameter).get_canonical_type();
            let referent =
                ty.get_pointee_type().filter(|_| ty.get_kind() == TypeKind::LValueReference);
            referent.is_some_and(|to| {
                let is_own = record_of(to).is_some_and(|it| type_of(it) == type_of(class));
                !is_own && (fills_view || (is_constructor && !to.is_const_qualified()))
            })
        })
    }
}
