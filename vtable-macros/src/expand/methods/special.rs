//! Calls of the constructors and the destructor that C++ defines.

use crate::{
    expand::{
        call::{Call, function::symbol_address},
        lifecycle,
    },
    model::{MethodFlags, Model},
    parse::{Method, Parameter, Signature},
    tokens::local,
};
use proc_macro2::TokenStream;
use quote::quote;
use vtable_abi::{
    Abi,
    names::{Special, Variant},
};

struct SpecialCall<'a> {
    model: &'a Model,
    method: &'a Method,
    signature: &'a Signature,
    flags: MethodFlags,
    special: Special,
}

impl SpecialCall<'_> {
    /// The symbol as it is written or derived, or else that of the variant that is asked for.
    fn symbol(&self, variant: Option<Variant>) -> TokenStream {
        let Self { model, method, .. } = self;
        if let Some(address) = method.options.address.as_ref().and(model.linked_address(method)) {
            return address;
        }
        let name = &model.ancestry.hierarchy[model.id].name;
        let derived = || name.symbol(self.special, method.options.access, model.target);
        let symbol = method.link_name.as_ref().map_or_else(derived, |name| name.value());
        let Some(variant) = variant else { return symbol_address(symbol) };
        if let Some(symbol) = name.with_variant(&symbol, variant, model.target) {
            return symbol_address(symbol);
        }
        let message = "a class with virtual bases has two symbols for this member, and the other cannot be derived from this one; give `#[class]` the `name` that this symbol has";
        syn::Error::new(method.ident.span(), message).into_compile_error()
    }

    /// Calls it on `this`, with a `hidden` argument of some type at some position.
    fn invoke(
        &self,
        variant: Option<Variant>,
        this: &TokenStream,
        hidden: Option<(usize, TokenStream, TokenStream)>,
    ) -> TokenStream {
        let (mut signature, name) = (self.signature.clone(), local("hidden"));
        let binding = hidden.map(|(position, ty, value)| {
            let parameter = Parameter {
                pattern: quote!(#name),
                name: name.clone(),
                ty: syn::parse_quote!(#ty),
            };
            signature.parameters.insert(position, parameter);
            quote!(let #name = #value;)
        });
        // They keep the default convention, whatever the class's is.
        let flags = MethodFlags { is_stdcall: false, is_cdecl: false, ..self.flags };
        let call = Call::new(self.model, &signature, flags)
            .invoke(&self.symbol(variant), Some(this.clone()));
        quote!({ #binding #call })
    }

    /// Itanium has one function for a complete object, and one that takes a VTT for a base.
    fn by_level(&self, this: &TokenStream, level: &TokenStream) -> TokenStream {
        let base = self.invoke(
            Some(Variant::Base),
            this,
            Some((0, quote!(*const u8), quote!(#level.vtt()))),
        );
        if self.model.is_abstract() {
            return base;
        }
        let complete = self.invoke(Some(Variant::Complete), this, None);
        quote!(if #level.is_complete() #complete else #base)
    }
}

/// The body of a function that returns one of the C++ class's constructors.
pub fn constructor(
    model: &Model,
    method: &Method,
    signature: &Signature,
    flags: MethodFlags,
) -> TokenStream {
    let call =
        SpecialCall { model, method, signature, flags, special: Special::DefaultConstructor };
    let (public, place) = (&model.public, local("place"));
    let (this, level) = (quote!(#place.as_ptr()), quote!(#place.level()));
    let invocation = match model.target.abi {
        _ if !model.has_virtual_bases() => call.invoke(None, &this, None),
        Abi::Itanium => call.by_level(&this, &level),
        Abi::Microsoft => {
            let position =
                if signature.variadic.is_some() { 0 } else { signature.parameters.len() };
            call.invoke(
                None,
                &this,
                Some((position, quote!(i32), quote!(#level.is_complete() as i32))),
            )
        }
    };
    quote!(#public::Constructor::<Self, _, _>::new(move |#place| unsafe {
        #invocation;
        ::core::result::Result::Ok(#place.finished())
    }))
}

/// The body of `destroy_at`. C++'s destructor sets the vptrs and destroys the members itself.
pub fn destructor(
    model: &Model,
    method: &Method,
    signature: &Signature,
    flags: MethodFlags,
) -> TokenStream {
    let special = Special::Destructor { is_virtual: flags.is_virtual };
    let call = SpecialCall { model, method, signature, flags, special };
    let [this, level] = ["this", "level"].map(local).map(|name| quote!(#name));
    let (guards, invocation) = match model.target.abi {
        _ if !model.has_virtual_bases() => (None, call.invoke(None, &this, None)),
        Abi::Itanium => (None, call.by_level(&this, &level)),
        // Microsoft's leaves the virtual bases to its caller, and may expect the address of one.
        Abi::Microsoft => {
            let index = model.block.methods.iter().take_while(|it| !it.is_destructor()).count();
            let offset = model.offset_of(model.tables().this_of(index, Abi::Microsoft));
            let this = quote!(#this.wrapping_byte_add(#offset));
            (Some(lifecycle::virtual_base_guards(model)), call.invoke(None, &this, None))
        }
    };
    quote!(#guards unsafe { #invocation })
}
