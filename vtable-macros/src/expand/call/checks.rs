//! Statements and functions that compile only if a signature can be what it claims.

use super::Call;
use crate::{
    parse::by_value,
    tokens::{is_extern_function, is_primitive, is_scalar, is_void, located},
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Type, spanned::Spanned};
use vtable_abi::passing::Restriction;

impl Call<'_> {
    /// Statements that compile only if every type can cross to C++.
    pub fn type_checks(&self) -> TokenStream {
        let runtime = &self.model.runtime;
        let parameters = self.signature.parameters.iter().filter(|it| it.class().is_none());
        let doubtful = parameters
            .map(|parameter| &parameter.ty)
            .chain(self.output.filter(|ty| !is_void(ty)))
            .filter(|ty| !self.flags.is_rust && !is_primitive(ty) && !is_extern_function(ty));
        doubtful
            .map(|ty| (ty, located(runtime, ty.span())))
            .map(|(ty, runtime)| quote_spanned!(ty.span()=> let _: #runtime::MustBeCppType<#ty>;))
            .chain(self.argument_checks())
            .chain([self.object_checks()])
            .collect()
    }

    /// Statements that compile only if this target can pass each argument.
    pub(super) fn argument_checks(&self) -> Vec<TokenStream> {
        let restriction = Restriction::of(self.model.target).filter(|_| !self.flags.is_rust);
        let Some(restriction) = restriction else { return Vec::new() };
        let (runtime, restriction) = (&self.model.runtime, format_ident!("{restriction:?}"));
        let types: Vec<_> =
            self.signature.parameters.iter().map(|parameter| &parameter.ty).collect();
        let word = quote!(#runtime::Anatomy::integer::<usize>());
        let is_word = |ty: &Type| (is_scalar(ty) && !is_primitive(ty)) || by_value(ty).is_some();
        let anatomy = |ty: &Type| if is_word(ty) { word.clone() } else { self.anatomy(ty) };
        let check = |(index, ty): (usize, &&Type)| {
            let function = located(quote!(#runtime::check_argument), ty.span());
            let (argument, result) = (anatomy(ty), self.output.map_or(word.clone(), anatomy));
            let this = self.is_member.then(|| word.clone());
            let out = self.object_result().map(|_| word.clone());
            let before =
                this.into_iter().chain(out).chain(types[..index].iter().map(|ty| anatomy(ty)));
            let arguments =
                quote!(#runtime::Restriction::#restriction, #argument, &[#(#before),*], #result);
            let check = quote_spanned!(ty.span()=> #function(#arguments));
            let named = types[..=index].iter().chain(&self.output).filter(|ty| !is_word(ty));
            self.at_compile_time(check, named.copied())
        };
        let doubtful = |(_, ty): &(usize, &&Type)| !is_scalar(ty) && !is_word(ty);
        types.iter().enumerate().filter(doubtful).map(check).collect()
    }

    /// A statement that evaluates `check`, which mentions these types.
    pub(super) fn at_compile_time<'t>(
        &self,
        check: TokenStream,
        types: impl IntoIterator<Item = &'t Type>,
    ) -> TokenStream {
        // `cargo check` evaluates only an item, but an item cannot name the class's parameters.
        if types.into_iter().any(|ty| self.depends_on_class(ty)) {
            quote!(const { #check };)
        } else {
            quote!(const _: () = #check;)
        }
    }

    /// A function that compiles only if the parameters imply the bounds that the result needs. A
    /// body may assume those, and a caller who sees another result type has not proved them.
    pub fn result_check(&self, name: &Ident) -> Option<TokenStream> {
        // Elided lifetimes are all that of `self`.
        self.output.filter(|ty| ty.to_token_stream().to_string().contains('\''))?;
        let ((lifetimes, _, output), borrow) =
            (self.with_erased_receiver(), self.receiver_lifetime());
        let types = self.signature.parameters.iter().map(|parameter| &parameter.ty);
        let check =
            quote!(let _result: ::core::option::Option<#output> = ::core::option::Option::None);
        let check = located(check, name.span());
        Some(quote!(fn #name<#lifetimes>(_: &#borrow Self, #(_: #types),*) { #check; }))
    }
}
