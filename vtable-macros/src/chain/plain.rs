//! `#[methods(unsafe(extern))]`: the C++ member functions of a plain struct.
//!
//! The functions without a body are declared again in a hidden `extern` class, which knows how the
//! target calls a member. The struct's own functions forward to those.

use crate::{
    errors::Errors,
    parse::{ClassOptions, Impl, Signature},
    tokens::{as_group, display, is_ident, is_punct, refill, replace_idents},
};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{
    Attribute, Type, Visibility,
    parse::{ParseStream, Parser},
};

struct Linked {
    attrs: Vec<Attribute>,
    vis: Visibility,
    name: Ident,
    signature: Signature,
    is_mutating: bool,
    is_constructor: bool,
}

/// Whether the options are `unsafe(extern)`, with at most a `crate = path`.
pub fn is_wanted(options: &TokenStream) -> bool {
    let text = display(options).replace(' ', "");
    let options = text.split_terminator(',').filter(|option| !option.starts_with("crate="));
    options.eq(["unsafe(extern)"])
}

pub fn methods(options: TokenStream, item: TokenStream) -> syn::Result<TokenStream> {
    let Impl { attrs, generics, self_type, .. } = Impl::parse_header(item.clone())?;
    if !generics.params.is_empty() {
        return Err(syn::Error::new_spanned(
            generics,
            "a symbol is one function; remove these parameters",
        ));
    }
    let contents =
        item.into_iter().last().and_then(|last| Some(as_group(&last, Delimiter::Brace)?.stream()));
    let (mut errors, mut kept, mut linked) = (Errors::default(), TokenStream::new(), Vec::new());
    let public = ClassOptions::parse(options, &mut errors).runtime;
    let tokens: Vec<_> = contents.into_iter().flatten().collect();
    let is_end =
        |token: &TokenTree| is_punct(token, ';') || as_group(token, Delimiter::Brace).is_some();
    for item in tokens.split_inclusive(is_end) {
        let is_function = item
            .iter()
            .take_while(|token| !is_punct(token, ':'))
            .any(|token| is_ident(token, "fn"));
        match item.split_last() {
            Some((end, head)) if is_function && is_punct(end, ';') => {
                linked.extend(errors.keep(Linked::parse.parse2(head.iter().cloned().collect())));
            }
            _ => kept.extend(item.iter().cloned()),
        }
    }
    let declarations = linked.iter().map(|function| function.declaration(&self_type));
    let forwarders = linked.iter().map(|function| function.forwarder(&public));
    let forwarding = (!linked.is_empty()).then(|| {
        quote! {
            const _: () = {
                #[#public::class(unsafe(extern), crate = #public)]
                struct __Members {}
                #[#public::methods]
                impl __Members { #(#declarations)* }
                #(#attrs)*
                impl #self_type { #(#forwarders)* }
            };
        }
    });
    Ok(quote!(#errors #(#attrs)* impl #self_type { #kept } #forwarding))
}

impl Linked {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (mut attrs, vis) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let is_mark = |attribute: &Attribute| {
            attribute.path().is_ident("method")
                && attribute.parse_args::<Ident>().is_ok_and(|option| option == "constructor")
        };
        let is_constructor = attrs.iter().any(is_mark);
        attrs.retain(|attribute| !is_mark(attribute));
        let mut head: Vec<_> = input.parse::<TokenStream>()?.into_iter().collect();
        let name: Ident = syn::parse2(
            head.iter().skip_while(|it| !is_ident(it, "fn")).nth(1).into_token_stream(),
        )?;
        let is_mutating = head.iter_mut().any(remove_mut_of_self);
        let signature: Signature = syn::parse2(head.into_iter().collect())?;
        let problem = if signature.variadic.is_some()
            || signature.receiver.as_ref().is_some_and(|it| it.is_raw)
        {
            "`...` and raw receivers need a `#[class(unsafe(extern))]`; declare the type as one"
        } else if is_constructor && (signature.receiver.is_some() || signature.output.is_none()) {
            "a constructor takes no `self` and returns `Self`"
        } else {
            return Ok(Self { attrs, vis, name, signature, is_mutating, is_constructor });
        };
        Err(syn::Error::new(name.span(), problem))
    }

    /// The attributes for the hidden class, or else those for callers. `cfg` goes to both.
    fn attributes(&self, hidden: bool) -> impl Iterator<Item = &Attribute> {
        self.attrs.iter().filter(move |attribute| {
            let is = |name| attribute.path().is_ident(name);
            is("cfg") || (is("link_name") || is("method") || is("cfg_attr")) == hidden
        })
    }

    /// A constructor is called as any member is, on the memory to fill.
    fn declaration(&self, self_type: &Type) -> TokenStream {
        let Signature { unsafety, lifetimes, receiver, parameters, output, .. } = &self.signature;
        let lifetime = receiver.as_ref().map(|receiver| &receiver.lifetime);
        let receiver =
            (receiver.is_some() || self.is_constructor).then(|| quote!(&#lifetime self,));
        let (names, types): (Vec<_>, Vec<_>) =
            parameters.iter().map(|it| (&it.name, &it.ty)).unzip();
        let (attrs, name, output) =
            (self.attributes(true), &self.name, output.iter().filter(|_| !self.is_constructor));
        let function = quote!(#(#attrs)* #unsafety fn #name<#(#lifetimes),*>(#receiver #(#names: #types),*) #(-> #output)*;);
        replace_idents(function, &|ident, _| (ident == "Self").then(|| self_type.to_token_stream()))
    }

    fn forwarder(&self, public: &TokenStream) -> TokenStream {
        let Signature { unsafety, lifetimes, receiver, parameters, output, .. } = &self.signature;
        let (attrs, vis, name, output) =
            (self.attributes(false), &self.vis, &self.name, output.iter());
        let names: Vec<_> = parameters.iter().map(|parameter| &parameter.name).collect();
        let types = parameters.iter().map(|parameter| match parameter.class() {
            Some(class) => quote!(impl #public::Ctor<#class>),
            None => parameter.ty.to_token_stream(),
        });
        let call =
            |this: TokenStream| quote!(__Members::#name(&*#this.cast::<__Members>(), #(#names),*));
        let (receiver, body) = match receiver {
            Some(receiver) => {
                let (this, lifetime) = (&receiver.self_token, &receiver.lifetime);
                match self.is_mutating {
                    true => {
                        (quote!(&#lifetime mut #this,), call(quote!(::core::ptr::from_mut(#this))))
                    }
                    false => {
                        (quote!(&#lifetime #this,), call(quote!(::core::ptr::from_ref(#this))))
                    }
                }
            }
            // What C++ leaves indeterminate must still be a value in Rust.
            None if self.is_constructor => {
                let call = call(quote!(::core::mem::MaybeUninit::as_mut_ptr(&mut __value)));
                (
                    quote!(),
                    quote!(let mut __value = ::core::mem::MaybeUninit::<Self>::zeroed(); #call; __value.assume_init()),
                )
            }
            None => (quote!(), quote!(__Members::#name(#(#names),*))),
        };
        quote! {
            #(#attrs)*
            #[inline]
            #[allow(unused_unsafe, clippy::multiple_unsafe_ops_per_block, clippy::undocumented_unsafe_blocks)]
            #vis #unsafety fn #name<#(#lifetimes),*>(#receiver #(#names: #types),*) #(-> #output)* { unsafe { #body } }
        }
    }
}

/// Turns `(&mut self, …)` into `(&self, …)`, and returns whether it did.
fn remove_mut_of_self(token: &mut TokenTree) -> bool {
    let Some(list) = as_group(token, Delimiter::Parenthesis) else { return false };
    let mut tokens: Vec<_> = list.stream().into_iter().collect();
    let found =
        tokens.windows(2).position(|pair| is_ident(&pair[0], "mut") && is_ident(&pair[1], "self"));
    let Some(at) = found else { return false };
    tokens.remove(at);
    *token = refill(list, tokens.into_iter().collect()).into();
    true
}
