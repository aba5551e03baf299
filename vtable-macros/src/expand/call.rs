//! Both ends of a call at the level of the ABI: calling a function pointer with a method's
//! signature, and defining a function that C++ can call so.

use crate::{
    model::{MethodFlags, Model},
    parse::Signature,
    tokens::{
        bare, find_ident, is_extern_function, is_primitive, is_scalar, is_void, local, located,
        name_elided, replace_idents,
    },
};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Lifetime, Type, spanned::Spanned};
use vtable_abi::{Convention, passing::Restriction};

pub struct Call<'a> {
    model: &'a Model,
    signature: &'a Signature,
    flags: MethodFlags,
    /// The result. A constructor has none.
    output: Option<&'a Type>,
    is_member: bool,
}

/// How a function hands over its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Return {
    Value,
    /// Through a pointer that follows `this` or else comes first, which it also returns.
    Pointer,
}

impl<'a> Call<'a> {
    pub fn new(model: &'a Model, signature: &'a Signature, flags: MethodFlags) -> Self {
        let is_constructor = signature.is_constructor();
        let output = signature.output.as_ref().filter(|_| !is_constructor);
        Self {
            model,
            signature,
            flags,
            output,
            is_member: is_constructor || signature.receiver.is_some(),
        }
    }

    /// `extern "…"`, or nothing for a slot that only Rust calls.
    pub fn abi(&self) -> TokenStream {
        match self.model.target.convention(self.flags.convention()) {
            _ if self.flags.is_rust => quote!(),
            Convention::Thiscall if self.is_member => quote!(extern "thiscall-unwind"),
            Convention::Stdcall => quote!(extern "stdcall-unwind"),
            _ => quote!(extern "C-unwind"),
        }
    }

    /// Only a constant can tell whether a type is an empty struct, so all that might be one travel
    /// as their `CppType::Passed`.
    fn is_converted(&self, ty: &Type) -> bool {
        !self.flags.is_rust && self.model.target.passes_empty_records() && !is_scalar(ty)
    }

    /// The result type, if only a constant can tell whether it comes through a pointer.
    pub fn possibly_indirect(&self) -> Option<&'a Type> {
        let target = self.model.target;
        let has_rule = if self.is_member {
            target.members_return_records_indirectly()
        } else {
            target.returns_odd_records_indirectly()
        };
        self.output.filter(|ty| has_rule && !self.flags.is_rust && !is_scalar(ty))
    }

    /// Whether a function with the Rust signature and [`Self::abi`] is what C++ expects.
    pub fn is_verbatim(&self) -> bool {
        self.possibly_indirect().is_none() && !self.types().any(|ty| self.is_converted(ty))
    }

    fn types(&self) -> impl Iterator<Item = &'a Type> + use<'a> {
        self.signature.parameters.iter().map(|parameter| &parameter.ty).chain(self.output)
    }

    /// Statements that compile only if every type can cross to C++.
    pub fn type_checks(&self) -> TokenStream {
        let runtime = &self.model.runtime;
        let parameters = self.signature.parameters.iter().map(|parameter| &parameter.ty);
        let doubtful = parameters
            .chain(self.output.filter(|ty| !is_void(ty)))
            .filter(|ty| !self.flags.is_rust && !is_primitive(ty) && !is_extern_function(ty));
        doubtful
            .map(|ty| (ty, located(runtime, ty.span())))
            .map(|(ty, runtime)| quote_spanned!(ty.span()=> let _: #runtime::MustBeCppType<#ty>;))
            .chain(self.argument_checks())
            .collect()
    }

    /// Statements that compile only if this target can pass each argument.
    fn argument_checks(&self) -> Vec<TokenStream> {
        let restriction = Restriction::of(self.model.target).filter(|_| !self.flags.is_rust);
        let Some(restriction) = restriction else { return Vec::new() };
        let (runtime, restriction) = (&self.model.runtime, format_ident!("{restriction:?}"));
        let types: Vec<_> =
            self.signature.parameters.iter().map(|parameter| &parameter.ty).collect();
        let word = quote!(#runtime::Anatomy::integer::<usize>());
        let is_word = |ty: &Type| is_scalar(ty) && !is_primitive(ty);
        let anatomy = |ty: &Type| if is_word(ty) { word.clone() } else { self.anatomy(ty) };
        let check = |(index, ty): (usize, &&Type)| {
            let function = located(quote!(#runtime::check_argument), ty.span());
            let (argument, result) = (anatomy(ty), self.output.map_or(word.clone(), anatomy));
            let this = self.is_member.then(|| word.clone());
            let before = this.into_iter().chain(types[..index].iter().map(|ty| anatomy(ty)));
            let arguments =
                quote!(#runtime::Restriction::#restriction, #argument, &[#(#before),*], #result);
            let check = quote_spanned!(ty.span()=> #function(#arguments));
            // `cargo check` evaluates only an item, but an item cannot name the class's parameters.
            let mut named = types[..=index].iter().chain(&self.output).filter(|ty| !is_word(ty));
            if named.any(|ty| self.depends_on_class(ty)) {
                quote!(const { #check };)
            } else {
                quote!(const _: () = #check;)
            }
        };
        types.iter().enumerate().filter(|(_, ty)| !is_scalar(ty)).map(check).collect()
    }

    fn depends_on_class(&self, ty: &Type) -> bool {
        let generics = &self.model.block.generics;
        let is_parameter = |name: &Ident| {
            name == "Self"
                || generics.type_params().any(|own| own.ident == *name)
                || generics.const_params().any(|own| own.ident == *name)
        };
        find_ident(ty.to_token_stream(), &is_parameter).is_some()
    }

    /// The type, for a constant.
    fn without_lifetimes(&self, ty: &Type) -> TokenStream {
        let of_block = || self.model.block.generics.lifetimes().map(|own| &own.lifetime);
        let is_own = |name: &Ident| {
            of_block().chain(&self.signature.lifetimes).any(|own| own.ident == *name)
        };
        replace_idents(ty.to_token_stream(), &|name, is_lifetime| {
            (is_lifetime && is_own(name)).then(|| quote!(_))
        })
    }

    /// A constant expression: the `Anatomy` of a type. It leaves errors to [`Self::type_checks`].
    fn anatomy(&self, ty: &Type) -> TokenStream {
        let (runtime, ty) = (&self.model.runtime, self.without_lifetimes(ty));
        quote!({
            #[allow(unused_imports)]
            use #runtime::CppDefaults as _;
            #runtime::Probe::<#ty>::ANATOMY
        })
    }

    /// A constant expression: whether the result is a struct that comes through a pointer.
    pub fn is_record(&self, ty: &Type) -> TokenStream {
        let anatomy = self.anatomy(ty);
        let question = if self.is_member { quote!(is_record) } else { quote!(is_odd_record) };
        quote!(const { (#anatomy).#question() })
    }

    /// Calls `function`, a `*const ()`, with `this` and the method's parameters. Needs `unsafe`.
    pub fn invoke(&self, function: &TokenStream, this: Option<TokenStream>) -> TokenStream {
        let (abi, out) = (self.abi(), local("out"));
        let call = |out: Option<TokenStream>, result: TokenStream| {
            let parameters =
                self.signature.parameters.iter().map(|parameter| {
                    self.to_passed(&parameter.ty, parameter.name.to_token_stream())
                });
            let arguments: Vec<_> = this.iter().cloned().chain(out).chain(parameters).collect();
            let types = arguments.iter().map(|_| quote!(_));
            quote!(::core::mem::transmute::<*const (), unsafe #abi fn(#(#types),*) #result>(#function)(#(#arguments),*))
        };
        let by_value = match self.output {
            None => call(None, quote!()),
            Some(ty) if matches!(bare(ty), Type::Never(_)) => call(None, quote!(-> !)),
            Some(ty) => self.to_declared(ty, call(None, quote!(-> _))),
        };
        let Some(ty) = self.possibly_indirect() else { return by_value };
        let filled = self.to_declared(ty, quote!(#out.assume_init()));
        let (is_record, by_pointer) =
            (self.is_record(ty), call(Some(quote!(#out.as_mut_ptr())), quote!(-> *mut ())));
        quote! {
            if #is_record {
                let mut #out = ::core::mem::MaybeUninit::uninit();
                #by_pointer;
                #filled
            } else {
                #by_value
            }
        }
    }

    fn to_passed(&self, ty: &Type, value: TokenStream) -> TokenStream {
        self.convert(ty, value, |declared, passed| quote!(#declared, #passed))
    }

    fn to_declared(&self, ty: &Type, value: TokenStream) -> TokenStream {
        self.convert(ty, value, |declared, passed| quote!(#passed, #declared))
    }

    fn convert(
        &self,
        ty: &Type,
        value: TokenStream,
        from_and_to: fn(TokenStream, TokenStream) -> TokenStream,
    ) -> TokenStream {
        if !self.is_converted(ty) {
            return value;
        }
        let (runtime, declared) = (&self.model.runtime, self.without_lifetimes(ty));
        let types = from_and_to(declared.clone(), self.passed(ty, declared));
        quote!(#runtime::reinterpret::<#types>(#value))
    }

    /// Where it can, this avoids `CppType`, so that only [`Self::type_checks`] reports a wrong type.
    fn passed(&self, ty: &Type, spelled: TokenStream) -> TokenStream {
        let Model { public, runtime, .. } = self.model;
        if !self.is_converted(ty) {
            spelled
        } else if self.depends_on_class(ty) {
            quote!(<#spelled as #public::CppType>::Passed)
        } else {
            let ty = self.without_lifetimes(ty);
            quote!(<#spelled as #runtime::Travels<{ ::core::mem::size_of::<#ty>() == 0 }>>::As)
        }
    }

    /// The lifetimes to declare, the type of `this`, and the result with its borrow of `this`.
    fn with_erased_receiver(&self) -> (TokenStream, TokenStream, Option<TokenStream>) {
        let runtime = &self.model.runtime;
        let named = self.signature.receiver.as_ref().and_then(|receiver| receiver.lifetime.clone());
        let fresh = named.is_none().then(|| Lifetime::new("'__this", Span::call_site()));
        let lifetimes = fresh.iter().chain(&self.signature.lifetimes);
        let borrow = named.as_ref().or(fresh.as_ref());
        let output =
            self.output.zip(borrow).map(|(ty, borrow)| name_elided(ty.to_token_stream(), borrow));
        (quote!(#(#lifetimes),*), quote!(#runtime::This<#borrow>), output)
    }

    /// The signature as a type, which is the same in every class that overrides it properly.
    pub fn as_type(&self) -> TokenStream {
        let (lifetimes, this, output) = self.with_erased_receiver();
        let (types, output) =
            (self.signature.parameters.iter().map(|parameter| &parameter.ty), output.into_iter());
        quote!(for<#lifetimes> fn(#this, #(#types),*) #(-> #output)*)
    }

    /// Defines a slot's function. It steps back `offset` bytes to `Self` and calls `body`.
    pub fn entry(
        &self,
        name: &Ident,
        body: &Ident,
        offset: &TokenStream,
        guard: Option<TokenStream>,
        returns: Return,
    ) -> TokenStream {
        let (abi, [this, out, result, guard_name]) =
            (self.abi(), ["this", "out", "result", "guard"].map(local));
        let (lifetimes, this_type, output) = self.with_erased_receiver();
        let parameters = self.signature.parameters.iter().map(|parameter| {
            let (name, ty) =
                (&parameter.name, self.passed(&parameter.ty, parameter.ty.to_token_stream()));
            quote!(#name: #ty)
        });
        let arguments = self
            .signature
            .parameters
            .iter()
            .map(|parameter| self.to_declared(&parameter.ty, parameter.name.to_token_stream()));
        let owner = if self.flags.is_raw { quote!(owner_raw) } else { quote!(owner) };
        let mut value = quote!(Self::#body(#this.#owner(#offset), #(#arguments),*));
        if let Some(guard) = guard {
            value = quote!({ let #guard_name = #guard; let #result = #value; ::core::mem::forget(#guard_name); #result });
        }
        let mut output = self.output.zip(output).map(|(ty, spelled)| {
            value = self.to_passed(ty, value.clone());
            self.passed(ty, spelled)
        });
        let mut out_parameter = None;
        if returns == Return::Pointer {
            output = output.map(|ty| quote!(*mut #ty));
            out_parameter = Some(quote!(#out: #output,));
            value = quote!({ #out.write(#value); #out });
        }
        let output = output.into_iter();
        // A template's checks run only in functions that are used, and Rust may never call this one.
        let checks =
            if self.model.class.is_template() { self.argument_checks() } else { Vec::new() };
        quote! {
            unsafe #abi fn #name<#lifetimes>(#this: #this_type, #out_parameter #(#parameters),*) #(-> #output)* {
                #(#checks)*
                unsafe { #value }
            }
        }
    }
}
