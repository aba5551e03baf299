//! Collects errors so that expansion can go on with a repaired class and cause no more of them.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use std::fmt::Display;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn at(&mut self, span: Span, message: impl Display) {
        self.0.push(syn::Error::new(span, message));
    }

    pub fn on(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    /// The latest error again. rustc shows it once, and checks nothing that depends on the
    /// expression or type that it stands for.
    pub fn echo(&self) -> TokenStream {
        let latest = self.0.last().and_then(|error| error.into_iter().next());
        latest.map(syn::Error::into_compile_error).unwrap_or_default()
    }

    /// The latest error, for a later stage to report.
    pub fn take_latest(&mut self) -> TokenStream {
        self.0.pop().map(syn::Error::into_compile_error).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_result(self) -> syn::Result<()> {
        let combined = self.0.into_iter().reduce(|mut all, next| {
            all.combine(next);
            all
        });
        combined.map_or(Ok(()), Err)
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(syn::Error::to_compile_error));
    }
}

/// Several errors are not one expression until they are in a block.
pub fn into_expression(error: syn::Error) -> TokenStream {
    let errors = error.into_compile_error();
    quote!({ #errors })
}

/// The candidate that `written` is most likely a misspelling of.
pub fn near_name<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let distance = |candidate: &str| {
        strsim::damerau_levenshtein(&written.to_lowercase(), &candidate.to_lowercase())
    };
    let nearest = candidates.into_iter().min_by_key(|candidate| distance(candidate))?;
    (distance(nearest) <= written.len().div_ceil(3)).then_some(nearest)
}
