//! The parameters and results of functions.

use super::{
    Writer,
    docs::member_docs,
    function::{Function, Source},
    marks::{foreign, variable},
    types::{builtin, is_const, is_reference, structure},
};
use crate::{
    ast::{
        is_accessible, is_complete, names, parameters, record_of, source::commented_name, type_of,
    },
    model::parts::measure,
    naming::{snake, unique},
};
use clang::{CallingConvention, Entity, Type, TypeKind};
use std::collections::BTreeSet;

/// Why Rust cannot declare a member.
pub type Refusal = String;

impl<'tu> Writer<'_, 'tu> {
    /// The function without its source. `origin` is the declaration whose types it takes.
    pub fn signature(
        &mut self,
        member: Entity<'tu>,
        origin: Entity<'tu>,
    ) -> Result<Function, Refusal> {
        let (mut list, mut taken) = (Vec::new(), BTreeSet::from(["this".into()]));
        for (index, (own, first)) in
            parameters(member).into_iter().zip(parameters(origin)).enumerate()
        {
            let name = own
                .get_name()
                .or_else(|| commented_name(own))
                .or_else(|| first.get_name())
                .unwrap_or_else(|| format!("argument_{}", index + 1));
            let name = unique(&mut taken, snake(&name));
            let name = variable(&name);
            list.push(format!("{name}: {}", self.parameter(type_of(first))?));
        }
        list.extend(member.is_variadic().then(|| "_: ...".into()));
        let result_type = self.result_type(member, origin);
        let result = match result_type {
            Some(ty) => self.covariant_result(origin, ty).map_or_else(|| self.result(ty), Ok)?,
            None => String::new(),
        };
        Ok(Function {
            docs: member_docs(member),
            attribute: ("method", self.convention(member)?.into_iter().collect()),
            is_public: is_accessible(member),
            hazards: self.hazards(member, origin, result_type),
            name: self.model.names[&member].rust.clone(),
            parameters: list,
            result,
            source: Source::Table,
        })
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

    pub fn parameter(&mut self, ty: Type<'tu>) -> Result<String, Refusal> {
        if self.is_object(ty) {
            return Ok(format!("{}<{}>", foreign("vtable_rt::ByValue"), self.object(ty)?));
        }
        let referent = structure(ty).get_pointee_type().filter(|_| is_reference(ty));
        let rust = match referent {
            Some(to) if to.get_canonical_type().get_kind() != TypeKind::FunctionPrototype => {
                let is_shared = is_const(to) || !(self.is_copy(to) || self.is_view(to));
                format!("&{}{}", if is_shared { "" } else { "mut " }, self.stored(to))
            }
            _ => self.passed(ty)?,
        };
        Ok(if self.is_view(referent.unwrap_or(ty)) { rust.replace("'static", "'_") } else { rust })
    }

    /// ` -> T`, or nothing. C++ does not say how long a reference is valid, so it is a pointer.
    pub fn result(&mut self, ty: Type<'tu>) -> Result<String, Refusal> {
        match ty.get_canonical_type().get_kind() {
            TypeKind::Void => Ok(String::new()),
            _ if self.is_object(ty) => {
                Ok(format!(" -> impl {}<{}>", foreign("vtable_rt::Ctor"), self.object(ty)?))
            }
            _ => Ok(format!(" -> {}", self.passed(ty)?)),
        }
    }

    /// A type that crosses a call as it does in C. Arrays and functions decay.
    pub fn passed(&mut self, ty: Type<'tu>) -> Result<String, Refusal> {
        let canonical = ty.get_canonical_type();
        let name = || names::without_place(&ty.get_display_name());
        match canonical.get_kind() {
            TypeKind::ConstantArray | TypeKind::IncompleteArray | TypeKind::VariableArray => {
                let element = structure(ty).get_element_type().ok_or_else(name)?;
                let mutability = if is_const(ty) { "const" } else { "mut" };
                return Ok(format!("*{mutability} {}", self.stored(element)));
            }
            TypeKind::FunctionPrototype => return Ok(self.pointer_to(ty)),
            TypeKind::Pointer | TypeKind::LValueReference | TypeKind::RValueReference => {}
            TypeKind::Enum if measure(ty).0 <= 8 => {}
            _ => match record_of(ty) {
                Some(class) if self.model.is_plain(class) || self.is_view(ty) => {}
                Some(class) if !is_complete(class) => {
                    return Err(format!("`{}` is only declared; add its header", name()));
                }
                Some(_) => return Err(format!("Rust cannot pass `{}` by value", name())),
                None => {
                    _ = builtin(ty).ok_or_else(|| format!("Rust has no type for `{}`", name()))?
                }
            },
        }
        Ok(self.stored(ty))
    }

    /// The Rust type of an object that crosses by value.
    fn object(&mut self, ty: Type<'tu>) -> Result<String, Refusal> {
        if record_of(ty).is_some_and(|class| self.model.ast.has_trivial_abi(class)) {
            let name = ty.get_display_name();
            return Err(format!("Rust cannot pass `{name}` as `trivial_abi` has clang do"));
        }
        Ok(self.stored_as(ty, true))
    }
}
