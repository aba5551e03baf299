//! The symbols of a `#[class(export)]`: one function for each that a C++ declaration expects.

mod identity;
mod lifetime;
mod thunks;

pub use identity::identity;

use super::call::{Call, Return};
use crate::{
    interface::{Declaration, Role},
    model::Model,
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::HashMap;
use vtable_abi::{
    Arch,
    names::{Member, MemberKind, MemberName},
};

pub fn symbols(model: &Model, declarations: &[Declaration<'_>]) -> TokenStream {
    if let Err(error) = check_overloads(model, declarations) {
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
    let entry =
        |name: &Ident, returns| call.entry(name, &body, Some(&step), guard.clone(), returns);
    let symbol = model.member_symbol(declaration.member(declaration.name()));
    let name = format_ident!("__export{index}");
    let (by_value, by_pointer) = (format_ident!("{name}value"), format_ident!("{name}out"));
    let (mut entries, jump) = (vec![entry(&by_value, Return::Value)], jump(model));
    let operands = if let Some(result) = call.possibly_indirect() {
        // Only a constant can tell which of two functions C++ expects.
        entries.push(entry(&by_pointer, Return::Pointer));
        let code = format!(".if {{}}\n{jump} {{}}\n.else\n{jump} {{}}\n.endif");
        let is_record = call.is_record(result);
        quote!(#code, const (#is_record) as u8, sym Self::#by_pointer, sym Self::#by_value)
    } else if call.has_shimmed_result() {
        let code = format!("{jump} {{}}");
        quote!(#code, sym Self::#by_value)
    } else {
        return quote!(#checks #[unsafe(export_name = #symbol)] #(#entries)*);
    };
    quote! {
        #checks #(#entries)*
        #[unsafe(naked)]
        #[unsafe(export_name = #symbol)]
        unsafe extern "C" fn #name() {
            ::core::arch::naked_asm!(#operands)
        }
    }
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

fn jump(model: &Model) -> &'static str {
    if model.target.arch == Arch::Aarch64 { "b" } else { "jmp" }
}
