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
use vtable_abi::{
    DESTRUCTOR,
    names::{self, LevelSource, Member, MemberKind, MemberName},
};

/// A constructor or destructor.
struct Special<'a> {
    member: Member<'a>,
    /// The Rust constructor's.
    signature: Option<&'a Signature>,
    /// The name that a panic reports.
    rust_name: String,
    /// The subobject that C++ passes.
    this: usize,
    /// What to do with the variables `this` and `level`.
    action: TokenStream,
}

impl Special<'_> {
    /// The parameters after `this`, and the `Level` that they tell.
    fn parameters(&self, model: &Model) -> (Vec<TokenStream>, TokenStream) {
        let (runtime, hidden) = (&model.runtime, local("hidden"));
        let written = self.signature.iter().flat_map(|signature| &signature.parameters);
        let mut all: Vec<_> =
            written.map(|it| (&it.name, &it.ty)).map(|(name, ty)| quote!(#name: #ty)).collect();
        let (complete, length) = (quote!(#runtime::Level::COMPLETE), model.tables().base_vtt_len);
        let detached = quote!(#runtime::Level::detached::<Self>(#length));
        let level = match self.member.name.level_source(model.target.abi) {
            _ if !model.has_virtual_bases() => complete,
            LevelSource::Complete => complete,
            LevelSource::Base => detached,
            LevelSource::Vtt => {
                all.insert(0, quote!(#hidden: *const #runtime::Word));
                quote!(#runtime::Level::from_vtt(#hidden))
            }
            LevelSource::Flag => {
                all.push(quote!(#hidden: i32));
                quote!(if #hidden != 0 { #complete } else { #detached })
            }
        };
        (all, level)
    }

    fn define(&self, model: &Model, name: &Ident) -> TokenStream {
        let ([this, level], body) = (["this", "level"].map(local), format_ident!("{name}body"));
        let (Self { member, action, .. }, (parameters, given)) = (self, self.parameters(model));
        let lifetimes = self.signature.iter().flat_map(|signature| &signature.lifetimes);
        let (output, result) =
            member.name.returns_this(model.target).then(|| (quote!(-> *mut Self), &this)).unzip();
        let head =
            quote!(unsafe fn #body<#(#lifetimes),*>(#this: *mut Self, #(#parameters),*) #output);
        let signature: Signature = syn::parse_quote!(#head);
        let call =
            Call::new(model, &signature, MethodFlags { is_raw: true, ..MethodFlags::default() });
        let (step, guard) = (model.step_back(self.this), model.guard(&self.rust_name));
        let entry = call.entry(name, &body, Some(&step), Some(guard), Return::Value);
        let function = linkage::export(model, &model.member_symbol(*member), name, entry, true);
        quote! {
            #[inline(always)]
            #[allow(unused_variables)]
            #head { unsafe { let #level = #given; #action }; #result }
            #function
        }
    }
}

pub fn constructor(model: &Model, declaration: &Declaration<'_>) -> TokenStream {
    let Declaration { index, method, signature, flags, .. } = declaration;
    let (public, ident, [this, level]) =
        (&model.public, &method.ident, ["this", "level"].map(local));
    let arguments = signature.parameters.iter().map(|parameter| &parameter.name);
    let action = quote! {
        let ::core::result::Result::Ok(()) = #public::Ctor::<Self>::construct(Self::#ident(#(#arguments),*), #public::Place::at_level(#this, #level));
    };
    let mut functions = type_checks(declaration, &Call::new(model, signature, *flags));
    for (at, name) in MemberName::constructors(model.target.abi, model.is_abstract()).enumerate() {
        let (member, rust_name, action) = (declaration.member(name), method.name(), action.clone());
        let special = Special { member, signature: Some(signature), rust_name, this: 0, action };
        functions.extend(special.define(model, &format_ident!("__export{index}_{at}")));
    }
    functions
}

pub fn destructor(model: &Model) -> TokenStream {
    let (Model { public, runtime, .. }, [this, level]) = (model, ["this", "level"].map(local));
    let index =
        model.ancestry.hierarchy[model.id].methods.iter().position(|it| it.key == DESTRUCTOR);
    let define = |(at, name): (usize, MemberName<'static>)| {
        let special = Special {
            member: destructor_member(model, name),
            signature: None,
            rust_name: "drop".into(),
            this: index.map_or(0, |index| model.tables().this_of(index, model.target.abi)),
            action: match name {
                MemberName::DeletingDestructor => {
                    quote!(#runtime::deleting_destructor::<Self, #runtime::Shift<0>>(#this.cast()))
                }
                _ => quote!(<Self as #public::Class>::destroy_at(#this, #level)),
            },
        };
        special.define(model, &format_ident!("__export_drop{at}"))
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
