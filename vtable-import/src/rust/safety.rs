//! What a signature cannot promise, so that its function is `unsafe`.

use super::{Writer, types::is_reference};
use crate::{
    ast::{fields, is_accessible, is_protected, parameters, record_of, type_of},
    model::standard::Standard,
};
use clang::{Entity, EntityKind, Type, TypeKind};

impl<'tu> Writer<'_, 'tu> {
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

    /// Whether a caller could pass an invalid pointer as such a parameter.
    pub fn is_unsafe_parameter(&self, ty: Type<'tu>) -> bool {
        let ty = ty.get_canonical_type();
        match ty.get_kind() {
            TypeKind::ConstantArray
            | TypeKind::IncompleteArray
            | TypeKind::VariableArray
            | TypeKind::FunctionPrototype => true,
            _ if is_reference(ty) => ty.get_pointee_type().is_some_and(|to| {
                to.get_kind() == TypeKind::FunctionPrototype
                    || self.holds_pointer(to)
                    || self.may_be_reset(to)
            }),
            _ => self.holds_pointer(ty),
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
    pub fn hides_pointer(&self, ty: Type<'tu>) -> bool {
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
    pub fn may_keep_reference(&self, function: Entity<'tu>) -> bool {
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
