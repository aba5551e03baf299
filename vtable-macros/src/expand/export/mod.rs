//! The symbols of a `#[class(export)]`: one function for each that a C++ declaration expects.

mod identity;
mod lifetime;
mod linkage;
mod thunks;

pub use identity::identity;

use super::call::{Call, Return};
use crate::{
    interface::{Declaration, Role},
    model::Model,
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use std::collections::HashMap;
use syn::spanned::Spanned;
use vtable_abi::{
    Abi,
    names::{Keyword, Member, MemberKind, MemberName, Type},
    tables::Table,
};

pub fn symbols(model: &Model, declarations: &[Declaration<'_>]) -> TokenStream {
    if let Err(error) =
        check_overloads(model, declarations).and(check_rust_slots(model, declarations))
    {
        return error.into_compile_error();
    }
    let functions = declarations.iter().map(|declaration| match declaration.role {
        Role::Constructor => lifetime::constructor(model, declaration),
        _ => method(model, declaration),
    });
    let (header, destructor) = (model.impl_for_block(quote!()), lifetime::destructor(model));
    let thunks = thunks::expand(model, declarations);
    quote! {
        #[allow(deprecated, improper_ctypes_definitions, non_snake_case, private_interfaces, unreachable_code, unused_unsafe)]
        #[allow(named_asm_labels, clippy::all, clippy::pedantic, clippy::restriction)]
        #header { #(#functions)* #destructor #thunks }
    }
}

impl Declaration<'_> {
    fn member<'a>(&'a self, name: MemberName<'a>) -> Member<'a> {
        let is_constructor = self.role == Role::Constructor;
        Member {
            name,
            signature: &self.cpp_signature,
            kind: match self.role {
                Role::Virtual => MemberKind::Virtual,
                Role::Static => MemberKind::Static,
                Role::Constructor | Role::Plain => MemberKind::Plain,
            },
            access: self.access(),
            is_const: self.is_const(),
            convention: if is_constructor { Default::default() } else { self.flags.convention() },
        }
    }

    fn name(&self) -> MemberName<'_> {
        match self.role {
            Role::Constructor => MemberName::Constructor(vtable_abi::names::Variant::Base),
            _ => MemberName::parse(self.cpp_name).unwrap_or(MemberName::Identifier(self.cpp_name)),
        }
    }
}

impl Model {
    fn member_symbol(&self, member: Member<'_>) -> String {
        self.ancestry.hierarchy[self.id].name.member_symbol(member, self.target)
    }

    fn guard(&self, method: &str) -> TokenStream {
        let (runtime, class) = (&self.runtime, &self.own().name);
        quote!(#runtime::PanicGuard(#class, #method))
    }
}

fn check_overloads(model: &Model, declarations: &[Declaration<'_>]) -> syn::Result<()> {
    let mut seen = HashMap::new();
    for declaration in declarations {
        let ident = &declaration.method.ident;
        let member = declaration.member(declaration.name());
        let key = model.ancestry.hierarchy[model.id].name.overload_key(member, model.target);
        if let Some(first) = seen.insert(key, ident) {
            let message = format!(
                "C++ cannot tell `{ident}` from `{first}`; change the `name` or parameters of one, or keep it from C++ with `rust`"
            );
            return Err(syn::Error::new(ident.span(), message));
        }
    }
    Ok(())
}

/// Microsoft's compilers write the thunks of a subclass themselves, for C++'s calling convention.
fn check_rust_slots(model: &Model, declarations: &[Declaration<'_>]) -> syn::Result<()> {
    let (tables, object) = (model.tables(), model.object());
    let needs_thunk = |it: &&Declaration<'_>| {
        let this = tables.this_of(it.index, model.target.abi);
        let has_slot = |table: &&Table| {
            table
                .slots
                .iter()
                .any(|slot| (slot.overrider.subobject, slot.overrider.method) == (0, it.index))
        };
        let mut holders = tables.tables.iter().filter(has_slot).map(|table| table.subobject);
        it.flags.is_rust && holders.any(|holder| holder != this || object[holder].root != 0)
    };
    match declarations.iter().filter(|_| model.target.abi == Abi::Microsoft).find(needs_thunk) {
        Some(it) => Err(syn::Error::new(
            it.method.ident.span(),
            "in the Microsoft ABI, an exported class cannot override a `#[virt(rust)]` method of a virtual base, or of two bases; make it a plain `#[virt]`, or override it in a subclass without `export`",
        )),
        None => Ok(()),
    }
}

fn method(model: &Model, declaration: &Declaration<'_>) -> TokenStream {
    let Declaration { index, method, signature, flags, role, .. } = declaration;
    if method.body.is_none() {
        return TokenStream::new();
    }
    let call = Call::new(model, signature, *flags);
    let (body, step, checks) = match role {
        Role::Virtual => {
            let this = model.tables().this_of(*index, model.target.abi);
            (call.body_name(&method.ident), model.step_back(this), None)
        }
        _ => (method.ident.clone(), model.step_back(0), Some(type_checks(declaration, &call))),
    };
    let guard = (!flags.is_rust).then(|| model.guard(&method.name()));
    let (returns, result_check) = returns(declaration, &call);
    let guard = guard.map(|guard| quote!({ #result_check #guard }));
    let name = format_ident!("__export{index}");
    let entry = call.entry(&name, &body, Some(&step), guard, returns);
    let symbol = model.member_symbol(declaration.member(declaration.name()));
    let function = linkage::export(model, &symbol, &name, entry, !call.has_shimmed_result());
    quote!(#checks #function)
}

/// Goes by the C++ type, with a check that the Rust type agrees.
fn returns(declaration: &Declaration<'_>, call: &Call<'_>) -> (Return, Option<TokenStream>) {
    let Some(result) = call.possibly_indirect() else { return (Return::Value, None) };
    let is_struct = matches!(declaration.cpp_signature.result.unqualified().1, Type::Named(name) if name.keyword != Keyword::Enum);
    let (is_indirect, problem) = if call.is_member {
        (
            is_struct,
            "only one of this type and the C++ result is a struct; correct the `signature`, where an enum needs its `enum`",
        )
    } else {
        (
            false,
            "on this target an exported static function cannot return this struct; write it through a pointer",
        )
    };
    let is_record = call.is_record(result);
    let assertion =
        quote_spanned!(result.span()=> ::core::assert!(#is_record == #is_indirect, #problem));
    let check = quote!(const { #assertion };);
    (if is_indirect { Return::Pointer } else { Return::Value }, Some(check))
}

/// What the dispatcher checks for a virtual method.
fn type_checks(
    Declaration { index, signature, .. }: &Declaration<'_>,
    call: &Call<'_>,
) -> TokenStream {
    let (name, lifetimes, checks) =
        (format_ident!("__check{index}"), &signature.lifetimes, call.type_checks());
    quote!(#[allow(dead_code)] fn #name<#(#lifetimes),*>() { #checks })
}
