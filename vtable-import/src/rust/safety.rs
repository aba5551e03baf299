//! What a signature cannot promise, so that its function is `unsafe`.

use super::{Writer, types::is_reference};
use crate::ast::{fields, is_accessible, parameters, record_of, type_of};
use clang::{Entity, EntityKind, Type, TypeKind};

impl<'tu> Writer<'_, 'tu> {
    /// Whether safe Rust could put an invalid pointer in a value of the type.
    pub fn holds_pointer(&self, ty: Type<'tu>) -> bool {
        let ty = ty.get_canonical_type();
        if let Some(class) = record_of(ty) {
            let bases = self.model.ancestors(class).into_iter();
            let mut open = fields(class).into_iter().filter(|it| is_accessible(*it)).chain(bases);
            return self.model.is_value(class) && open.any(|it| self.holds_pointer(type_of(it)));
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
                to.get_kind() == TypeKind::FunctionPrototype || self.holds_pointer(to)
            }),
            _ => self.holds_pointer(ty),
        }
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
            |field: Entity<'tu>| !is_accessible(field) && self.holds_pointer(type_of(field));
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
