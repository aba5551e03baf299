//! Compares a C++ type with the shape of a Rust one. In doubt they agree.

use super::{
    Check,
    declared::{Declared, Method},
    shapes::Shape,
};
use crate::{
    ast::{enum_of, parameters, record_of, tag_of, type_of},
    model::{
        parts::measure,
        standard::{Standard, recognise},
    },
};
use clang::{CallingConvention, Entity, EntityKind, Type, TypeKind};
use vtable_abi::Convention;

impl Method {
    /// A private method without parameters or a result may just hold a slot.
    pub fn could_hold_slot(&self) -> bool {
        !self.is_public && self.parameters.is_empty() && self.result.is_none()
    }

    pub fn other_parameters(&self, cpp: Entity<'_>) -> String {
        let cpp = cpp.get_display_name().unwrap_or_default();
        format!("`{}` has other parameters in C++: `{cpp}`", self.name)
    }
}

impl<'tu> Check<'_, 'tu> {
    pub fn could_take(&self, method: &Method, function: Entity<'tu>) -> bool {
        let types = parameters(function).into_iter().map(type_of);
        types.len() == method.parameters.len()
            && function.is_variadic() == method.is_variadic
            && (types.zip(&method.parameters))
                .all(|(cpp, rust)| self.could_pass(cpp, &self.scope.shape(rust)))
    }

    /// What is wrong with its result, if anything.
    pub fn result_problem(&self, method: &Method, function: Entity<'tu>) -> Option<String> {
        let cpp = function.get_result_type()?;
        let is_void = cpp.get_canonical_type().get_kind() == TypeKind::Void;
        let fits = match method.result.as_deref() {
            Some("!") => true,
            None | Some("()") => is_void,
            Some(rust) => !is_void && self.could_pass(cpp, &self.scope.shape(rust)),
        };
        (!fits).then(|| format!("`{}` returns `{}` in C++", method.name, cpp.get_display_name()))
    }

    pub fn convention_problem(&self, method: &Method, function: Entity<'tu>) -> Option<String> {
        let has_choice =
            self.model.ast.target.convention(Convention::Stdcall) == Convention::Stdcall;
        let words = ["thiscall", "stdcall", "cdecl"];
        let own = words.into_iter().find(|word| method.has(word));
        let rust = match own.or_else(|| words.into_iter().find(|word| self.rust.has(word))) {
            _ if !has_choice || method.is_variadic => CallingConvention::Cdecl,
            Some("stdcall") => CallingConvention::Stdcall,
            Some("cdecl") => CallingConvention::Cdecl,
            _ if method.has_receiver => CallingConvention::Thiscall,
            _ => CallingConvention::Cdecl,
        };
        let cpp = type_of(function).get_calling_convention().filter(|cpp| *cpp != rust)?;
        Some(format!("`{}` is `{}` in C++", method.name, format!("{cpp:?}").to_lowercase()))
    }

    /// Whether the two cross a call alike.
    pub fn could_pass(&self, cpp: Type<'tu>, rust: &Shape<'_>) -> bool {
        let (ast, cpp) = (self.model.ast, cpp.get_canonical_type());
        let size = measure(cpp).0;
        match rust {
            Shape::Bool => {
                let underlying = enum_of(cpp).and_then(|it| it.get_enum_underlying_type());
                underlying.unwrap_or(cpp).get_canonical_type().get_kind() == TypeKind::Bool
            }
            Shape::Integer(bytes) => is_integer(cpp) && size == *bytes,
            Shape::Float(bytes) => is_float(cpp) && size == *bytes,
            // An array as a parameter is a pointer.
            Shape::Pointer(rust) => match cpp.get_pointee_type().or(cpp.get_element_type()) {
                Some(pointee) => self.could_point(pointee, rust),
                None => !is_integer(cpp) && !is_float(cpp),
            },
            Shape::Object { class, is_argument } => record_of(cpp).is_some_and(|record| {
                let is_like_c = ast.has_trivial_abi(record)
                    || (*is_argument && ast.traits(record).is_trivial());
                !is_like_c && self.named(class).is_none_or(|named| named == record)
            }),
            _ => match self.named(rust) {
                Some(named) if named.get_kind() == EntityKind::EnumDecl && cpp.is_integer() => {
                    measure(type_of(named)).0 == size
                }
                Some(named) => tag_of(cpp) == Some(named),
                None => !record_of(cpp).is_some_and(|class| self.crosses_in_place(class)),
            },
        }
    }

    /// Whether Rust reads what C++ stores. An object, and an array on either side alone, may be
    /// declared as any bytes.
    pub fn could_store(&self, cpp: Type<'tu>, rust: &Shape<'_>) -> bool {
        let element = element_of(cpp);
        match (element != cpp.get_canonical_type(), matches!(rust, Shape::Array(_))) {
            (true, true) => self.could_point(element, rust),
            (false, false) => self.could_hold(element, rust),
            _ => true,
        }
    }

    /// Bytes on either side stand for any memory.
    pub fn could_point(&self, cpp: Type<'tu>, rust: &Shape<'_>) -> bool {
        let (cpp, rust) = (element_of(cpp), rust.element());
        let is_byte = is_integer(cpp) && cpp.get_kind() != TypeKind::Bool && measure(cpp).0 == 1;
        is_byte || matches!(rust, Shape::Integer(1)) || self.could_hold(cpp, rust)
    }

    /// Neither type is an array.
    fn could_hold(&self, cpp: Type<'tu>, rust: &Shape<'_>) -> bool {
        let is_pointer =
            cpp.get_pointee_type().is_some() && cpp.get_kind() != TypeKind::MemberPointer;
        if let Some(named) = self.named(rust).filter(|it| it.get_kind() != EntityKind::EnumDecl) {
            return record_of(cpp).is_none_or(|class| self.could_share_address(class, named));
        }
        let word = self.model.ast.target.pointer_size();
        match rust {
            // Either side may hold an address as a number.
            Shape::Integer(bytes) if is_pointer => *bytes == word,
            Shape::Pointer(_) if cpp.is_integer() => measure(cpp).0 == word,
            _ if is_pointer => self.could_pass(cpp, rust),
            // Rust has no type for a longer number, so anything may hold its place.
            _ if is_integer(cpp) || is_float(cpp) => {
                measure(cpp).0 > 8 || self.could_pass(cpp, rust)
            }
            _ => true,
        }
    }

    /// An instance such as `std::atomic<T>` may start with any class.
    fn could_share_address(&self, class: Entity<'tu>, named: Entity<'tu>) -> bool {
        class == named
            || class.get_template().is_some()
            || self.model.record(class).is_none()
            || self.model.ancestors(class).contains(&named)
            || self.model.ancestors(named).contains(&class)
    }

    /// Whether it is known to need a `ByValue` or a `Ctor`.
    fn crosses_in_place(&self, class: Entity<'tu>) -> bool {
        let ast = self.model.ast;
        match recognise(class, ast.target) {
            Some((kind, _)) => !matches!(kind, Standard::StringView),
            None => {
                self.model.record(class).is_some()
                    && !ast.traits(class).is_trivial()
                    && !ast.has_trivial_abi(class)
            }
        }
    }

    /// The class or enum of a type that is being checked too.
    pub fn named(&self, rust: &Shape<'_>) -> Option<Entity<'tu>> {
        let &Shape::Declared(declared) = rust else { return None };
        let is_it = |other: &Declared| std::ptr::eq(other, declared);
        self.all.iter().find(|pair| is_it(pair.rust)).map(|pair| pair.cpp)
    }
}

fn is_integer(ty: Type<'_>) -> bool {
    ty.is_integer() || enum_of(ty).is_some()
}

pub fn is_float(ty: Type<'_>) -> bool {
    matches!(ty.get_kind(), TypeKind::Float | TypeKind::Double | TypeKind::LongDouble)
}

/// The type itself, or what an array has in all its dimensions.
pub fn element_of(ty: Type<'_>) -> Type<'_> {
    let ty = ty.get_canonical_type();
    ty.get_element_type().map_or(ty, element_of)
}
