//! The trait implementations that tell Rust what the class can do.

mod ancestors;

use super::lifecycle;
use crate::{
    model::Model,
    parse::{Member, Mode},
    tokens::{bare, located, name_of},
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Generics, Type, TypeParam, TypeParamBound, WherePredicate, spanned::Spanned};

pub fn expand(model: &Model) -> TokenStream {
    let Model { public, runtime, .. } = model;
    let members = model.class.members().filter(|it| !it.is_virtual).map(|it| name_of(&it.ident));
    let members = checking_self_type(model, quote!(&[#(#members),*]));
    let instance = model.has_instance_id().then(|| {
        quote!(
            const INSTANCE: ::core::option::Option<&'static ::core::any::TypeId> =
                ::core::option::Option::Some(&::core::any::TypeId::of::<Self>());
        )
    });
    let (header, lifecycle) =
        (model.impl_for_block(quote!(#public::Class for)), lifecycle::class_items(model));
    let is_broken = model.own().flags.is_broken;
    let [is_polymorphic, has_virtual_destructor, is_concrete, is_cast_target] = [
        model.is_polymorphic() || is_broken,
        model.has_virtual_destructor() || is_broken,
        model.is_concrete(),
        model.is_cast_target(),
    ]
    .map(|is_set| if is_set { quote!(Yes) } else { quote!(No) });
    let flags = model.own().flags;
    let threads = [("Send", flags.is_send), ("Sync", flags.is_sync)]
        .into_iter()
        .filter(|(_, applies)| *applies)
        .map(|(name, _)| thread_safety(model, name));
    let copy = model.copy.map(|copy| {
        let copy = format_ident!("{copy:?}");
        quote!(const COPY: #runtime::CopyConstructor = #runtime::CopyConstructor::#copy;)
    });
    let (deref, ancestors) = (deref(model), ancestors::expand(model));
    let values = (model.mode == Mode::Pod).then(|| pod_constructor(model));
    quote! {
        unsafe #header {
            type IsPolymorphic = #runtime::#is_polymorphic;
            type HasVirtualDestructor = #runtime::#has_virtual_destructor;
            type IsConcrete = #runtime::#is_concrete;
            type IsCastTarget = #runtime::#is_cast_target;
            const MEMBERS: &'static [&'static str] = #members;
            const INFO: &'static #runtime::ClassInfo = &__class::INFO;
            #instance
            #copy
            #lifecycle
        }
        #(#threads)*
        #deref
        #ancestors
        #values
    }
}

/// A block finds its struct by name, but a longer path may lead to another class of that name.
/// Every constructor evaluates `members`.
fn checking_self_type(model: &Model, members: TokenStream) -> TokenStream {
    let (runtime, id, ty) = (&model.runtime, model.own().id, &model.block.self_type);
    if matches!(bare(ty), Type::Path(it) if it.path.segments.len() == 1) {
        return members;
    }
    let message = "this path names another class than the `#[class]` struct of this module; write the name alone";
    let check = quote!(::core::assert!(<Self as #runtime::Storage>::RECORD.id == #id, #message));
    let check = located(check, ty.span());
    quote!({ #check; #members })
}

impl Model {
    /// Lifetimes are erased from an object, so a cast could not check them.
    fn is_cast_target(&self) -> bool {
        let generics = &self.block.generics;
        self.class.generics.lifetimes().chain(generics.lifetimes()).next().is_none()
            && generics.type_params().all(|parameter| is_static(parameter, generics))
    }

    /// Whether its tables say which instance of the generic class they belong to.
    pub(super) fn has_instance_id(&self) -> bool {
        self.class.is_template() && self.is_cast_target()
    }
}

fn is_static(parameter: &TypeParam, generics: &Generics) -> bool {
    let later = generics.where_clause.iter().flat_map(|clause| &clause.predicates).filter_map(
        |predicate| match predicate {
            WherePredicate::Type(predicate)
                if parameter.ident == crate::tokens::display(&predicate.bounded_ty) =>
            {
                Some(&predicate.bounds)
            }
            _ => None,
        },
    );
    parameter.bounds.iter().chain(later.flatten()).any(
        |bound| matches!(bound, TypeParamBound::Lifetime(lifetime) if lifetime.ident == "static"),
    )
}

fn deref(model: &Model) -> Option<TokenStream> {
    // Bases that never answered may form a cycle, which method lookup would follow for ever.
    let (Member { ident, ty, .. }, _) = model.bases.first()?;
    let header = model.impl_for_struct(quote!(::core::ops::Deref for));
    Some(quote! {
        #header {
            type Target = #ty;
            #[inline(always)]
            fn deref(&self) -> &#ty { &self.#ident }
        }
    })
}

/// `Send` or `Sync`, checked on each field and on the fields of each base.
fn thread_safety(model: &Model, name: &str) -> TokenStream {
    let (runtime, must_be, check) =
        (&model.runtime, format_ident!("MustBe{name}"), format_ident!("__{}", name.to_uppercase()));
    let bases = model
        .bases
        .iter()
        .map(|(Member { ty, .. }, _)| (ty, quote!(<#ty as #runtime::Storage>::State)));
    let fields = model.class.fields.iter().map(|Member { ty, .. }| (ty, quote!(#ty)));
    let checks = bases.chain(fields).map(|(written, ty)| {
        let bounded = located(quote!(#runtime::#must_be<#ty>), written.span());
        quote!(let _: #bounded;)
    });
    let name = format_ident!("{name}");
    let (marker, inherent) =
        (model.impl_for_struct(quote!(::core::marker::#name for)), model.impl_for_struct(quote!()));
    quote! {
        unsafe #marker {}
        #inherent {
            #[allow(dead_code)]
            const #check: () = { #(#checks)* };
        }
    }
}

/// A plain struct initialises a base by value.
fn pod_constructor(model: &Model) -> TokenStream {
    let (public, runtime, name) = (&model.public, &model.runtime, &model.class.ident);
    quote! {
        unsafe impl #public::Ctor<#name> for #name {
            #[inline]
            unsafe fn construct(self, place: #public::Place<Self>) -> ::core::result::Result<(), ::core::convert::Infallible> {
                ::core::result::Result::Ok(unsafe { #runtime::write_plain(#public::Place::as_ptr(&place), self) })
            }
        }
    }
}
