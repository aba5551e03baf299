//! The constructors and destructors that C++ calls.

use super::{linkage, type_checks};
use crate::{
    expand::call::{Call, Return},
    interface::Declaration,
    model::{MethodFlags, Model},
    parse::Signature,
    tokens::local,
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use vtable_abi::names::{self, Member, MemberKind, MemberName};

/// Defines a function that runs `action` on the raw `this`, and exports it as `member`.
fn special(
    model: &Model,
    name: &Ident,
    member: Member<'_>,
    original: Option<(&Signature, String)>,
    action: TokenStream,
) -> TokenStream {
    let (this, body) = (Ident::new("this", local("this").span()), format_ident!("{name}body"));
    let (signature, rust_name) = original.unzip();
    let lifetimes = signature.iter().flat_map(|signature| &signature.lifetimes);
    let parameters = signature.iter().flat_map(|signature| &signature.parameters);
    let parameters = parameters.map(|it| (&it.name, &it.ty)).map(|(name, ty)| quote!(#name: #ty));
    let (output, result) =
        member.name.returns_this(model.target).then(|| (quote!(-> *mut Self), &this)).unzip();
    let head = quote!(unsafe fn #body<#(#lifetimes),*>(#this: *mut Self, #(#parameters),*) #output);
    let signature: Signature = syn::parse_quote!(#head);
    let call = Call::new(model, &signature, MethodFlags { is_raw: true, ..MethodFlags::default() });
    let guard = model.guard(rust_name.as_deref().unwrap_or("drop"));
    let entry = call.entry(name, &body, Some(&model.step_back(0)), Some(guard), Return::Value);
    let function = linkage::export(model, &model.member_symbol(member), name, entry, true);
    quote! {
        #[inline(always)]
        #head { unsafe { #action }; #result }
        #function
    }
}

pub fn constructor(model: &Model, declaration: &Declaration<'_>) -> TokenStream {
    let Declaration { index, method, signature, flags, .. } = declaration;
    let (public, ident, this) = (&model.public, &method.ident, local("this"));
    let arguments = signature.parameters.iter().map(|parameter| &parameter.name);
    let action = quote! {
        let ::core::result::Result::Ok(()) = #public::Ctor::<Self>::construct(Self::#ident(#(#arguments),*), #public::Place::new(#this));
    };
    let mut functions = type_checks(declaration, &Call::new(model, signature, *flags));
    for (at, name) in MemberName::constructors(model.target.abi, model.is_abstract()).enumerate() {
        let (function, member) = (format_ident!("__export{index}_{at}"), declaration.member(name));
        let original = Some((signature, method.name()));
        functions.extend(special(model, &function, member, original, action.clone()));
    }
    functions
}

pub fn destructor(model: &Model) -> TokenStream {
    let Model { public, runtime, .. } = model;
    let this = local("this");
    let define = |(at, name): (usize, MemberName<'static>)| {
        let action = match name {
            MemberName::DeletingDestructor => {
                quote!(#runtime::deleting_destructor::<Self, #runtime::Shift<0>>(#this.cast()))
            }
            _ => quote!(<Self as #public::Class>::destroy(#this)),
        };
        special(
            model,
            &format_ident!("__export_drop{at}"),
            destructor_member(model, name),
            None,
            action,
        )
    };
    let names = MemberName::destructors(model.target.abi, model.has_virtual_destructor());
    names.enumerate().map(define).collect()
}

pub fn destructor_member(model: &Model, name: MemberName<'static>) -> Member<'static> {
    static EMPTY: names::Signature = names::Signature::EMPTY;
    Member {
        name,
        signature: &EMPTY,
        kind: if model.has_virtual_destructor() { MemberKind::Virtual } else { MemberKind::Plain },
        access: model.destructor().map(|(method, _)| method.options.access).unwrap_or_default(),
        is_const: false,
        convention: Default::default(),
    }
}
