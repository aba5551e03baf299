//! Turns a model into Rust. No ABI rule lives here; they come from `vtable-abi`.

mod call;
mod depth;
mod docs;
mod export;
mod layout;
mod lifecycle;
mod methods;
mod partial;
mod shadow;
mod subobjects;
mod tables;
mod traits;

pub use export::symbols;
pub use layout::structure::structure;
pub use shadow::shadow;

use crate::{model::Model, tokens::replace_idents};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use tables::{assembly, construction, covariance, info};

pub fn class(model: &Model) -> TokenStream {
    let construction = construction::of(model);
    let (methods, rtti) = (methods::expand(model), assembly::rtti_of(model, &construction.groups));
    let (covariance, vtt) =
        (covariance::expand(model), construction::expand(model, &construction, &rtti));
    let (layout, info, tables, traits) = (
        layout::expand(model),
        info::expand(model, &rtti, &construction.groups),
        tables::expand(model, &rtti),
        traits::expand(model),
    );
    let partial = partial::expand(model);
    quote! {
        #methods
        #[allow(deprecated, private_bounds, private_interfaces, clippy::all, clippy::pedantic, clippy::restriction)]
        const _: () = { #layout #info #covariance #tables #vtt #partial #traits };
    }
}

fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

impl Model {
    /// `impl<…> Trait for Class<…>`, for every instance of the struct. `Trait for` may be empty.
    fn impl_for_struct(&self, trait_for: TokenStream) -> TokenStream {
        let (generics, _, bounds) = self.class.generics.split_for_impl();
        let ty = self.struct_type();
        quote!(impl #generics #trait_for #ty #bounds)
    }

    /// The same for the instances that the `#[methods]` block covers.
    fn impl_for_block(&self, trait_for: TokenStream) -> TokenStream {
        let (generics, _, bounds) = self.block.generics.split_for_impl();
        let ty = &self.block.self_type;
        quote!(impl #generics #trait_for #ty #bounds)
    }

    fn struct_type(&self) -> TokenStream {
        let (name, (_, arguments, _)) = (&self.class.ident, self.class.generics.split_for_impl());
        quote!(#name #arguments)
    }

    /// A type from the struct, for use outside its `impl`s.
    fn without_self(&self, ty: impl ToTokens) -> TokenStream {
        replace_idents(ty.into_token_stream(), &|ident, _| {
            (ident == "Self").then(|| self.struct_type())
        })
    }

    /// The same for use in constants and statics. Lifetimes affect neither layout nor code.
    fn as_static(&self, ty: impl ToTokens) -> TokenStream {
        let is_own =
            |name: &_| self.class.generics.lifetimes().any(|own| own.lifetime.ident == *name);
        replace_idents(self.without_self(ty), &|name, is_lifetime| {
            (is_lifetime && is_own(name)).then(|| quote!(static))
        })
    }

    fn abi(&self) -> TokenStream {
        let (runtime, abi) =
            (&self.runtime, quote::format_ident!("{}", format!("{:?}", self.target.abi)));
        quote!(#runtime::Abi::#abi)
    }
}
