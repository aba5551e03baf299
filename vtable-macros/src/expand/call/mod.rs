//! A method's signature at the level of the ABI, and calls of a function pointer that has it.

mod checks;
mod entry;
pub mod function;
mod objects;

use crate::{
    model::{MethodFlags, Model},
    parse::Signature,
    tokens::{bare, find_ident, is_scalar, local, name_elided, replace_idents},
};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Lifetime, Type};
use vtable_abi::{Convention, passing::ObjectResult};

pub struct Call<'a> {
    pub(super) model: &'a Model,
    pub(super) signature: &'a Signature,
    pub(super) flags: MethodFlags,
    /// The result, unless it is an object that is built in place.
    output: Option<&'a Type>,
    pub(super) is_member: bool,
    pub(super) detour: Option<Detour>,
}

/// What the entry function of a shadow does around its body.
pub(super) struct Detour {
    pub prologue: TokenStream,
    /// The arguments that take the place of the object.
    pub receiver: TokenStream,
    pub epilogue: TokenStream,
}

/// A call of a function pointer, in the terms of the ABI.
pub(super) struct RawCall {
    pub function: TokenStream,
    pub abi: TokenStream,
    pub arguments: Vec<TokenStream>,
    /// `-> Type`, or nothing.
    pub result: TokenStream,
}

/// How a function hands over its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Return {
    Value,
    /// Through a pointer that follows `this` or else comes first, which it also returns.
    Pointer,
    /// As the address of a base of what it points to, which a second type parameter leads to.
    Converted,
}

impl<'a> Call<'a> {
    pub fn new(model: &'a Model, signature: &'a Signature, flags: MethodFlags) -> Self {
        let is_constructor = signature.is_constructor();
        let output = signature.output.as_ref().filter(|_| signature.built_class().is_none());
        Self {
            model,
            signature,
            flags,
            output,
            is_member: is_constructor || signature.receiver.is_some(),
            detour: None,
        }
    }

    /// `extern "…"`, or nothing for a slot that only Rust calls.
    pub fn abi(&self) -> TokenStream {
        match self.convention() {
            _ if self.flags.is_rust => quote!(),
            _ if self.is_thiscall() => quote!(extern "thiscall-unwind"),
            Convention::Stdcall => quote!(extern "stdcall-unwind"),
            _ => quote!(extern "C-unwind"),
        }
    }

    fn convention(&self) -> Convention {
        self.model.target.convention(self.flags.convention().with_variadic(self.flags.is_variadic))
    }

    pub(super) fn is_thiscall(&self) -> bool {
        self.is_member && self.convention() == Convention::Thiscall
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
        !self.signature.has_objects()
            && self.possibly_indirect().is_none()
            && !self.types().any(|ty| self.is_converted(ty))
    }

    fn types(&self) -> impl Iterator<Item = &'a Type> + use<'a> {
        self.signature.parameters.iter().map(|parameter| &parameter.ty).chain(self.output)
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
    pub(super) fn without_lifetimes(&self, ty: &Type) -> TokenStream {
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
        self.around_call(self.invoke_prepared(function, this))
    }

    fn invoke_prepared(&self, function: &TokenStream, this: Option<TokenStream>) -> TokenStream {
        let out = local("out");
        let call = |out: Option<TokenStream>, result: TokenStream| {
            let parameters = self.signature.parameters.iter().map(|it| match it.class() {
                Some(class) => self.passed_object(&it.name, class),
                None => self.to_passed(&it.ty, it.name.to_token_stream()),
            });
            let arguments = self.leading(this.clone(), out).chain(parameters).collect();
            let call = RawCall { function: function.clone(), abi: self.abi(), arguments, result };
            self.emit(self.through_shim(&call).unwrap_or(call))
        };
        if self.object_result().is_some() {
            return call((!self.has_shimmed_result()).then(|| quote!(#out)), quote!());
        }
        let in_registers = match self.output {
            None => call(None, quote!()),
            Some(ty) if matches!(bare(ty), Type::Never(_)) => call(None, quote!(-> !)),
            Some(ty) => self.to_declared(ty, call(None, quote!(-> _))),
        };
        let Some(ty) = self.possibly_indirect() else { return in_registers };
        let filled = self.to_declared(ty, quote!(#out.assume_init()));
        let (is_record, by_pointer) = (
            self.is_record(ty),
            call(Some(quote!(::core::mem::MaybeUninit::as_mut_ptr(&mut #out))), quote!(-> *mut ())),
        );
        quote! {
            if #is_record {
                let mut #out = ::core::mem::MaybeUninit::uninit();
                #by_pointer;
                #filled
            } else {
                #in_registers
            }
        }
    }

    /// `this` and the result's address, in the order in which they precede the other arguments.
    pub(super) fn leading(
        &self,
        this: Option<TokenStream>,
        out: Option<TokenStream>,
    ) -> impl Iterator<Item = TokenStream> + use<> {
        let order = match self.object_result() {
            Some(ObjectResult::First | ObjectResult::Popped) => [out, this],
            _ => [this, out],
        };
        order.into_iter().flatten()
    }

    pub(super) fn emit(
        &self,
        RawCall { function, abi, arguments, result }: RawCall,
    ) -> TokenStream {
        let (runtime, types) = (&self.model.runtime, arguments.iter().map(|_| quote!(_)));
        let dots = self.signature.variadic.map(|_| quote!(...));
        let function = quote!(::core::mem::transmute::<*const (), unsafe #abi fn(#(#types,)* #dots) #result>(#function));
        match self.signature.variadic.map(|_| Signature::rest()) {
            Some(rest) => quote!(#runtime::call_variadic!(#function, (#(#arguments),*), #rest)),
            None => quote!(#function(#(#arguments),*)),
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

    fn receiver_lifetime(&self) -> Lifetime {
        let named = self.signature.receiver.as_ref().and_then(|receiver| receiver.lifetime.clone());
        named.unwrap_or_else(|| Lifetime::new("'__this", Span::call_site()))
    }

    /// The lifetimes to declare, the type of `this`, and the result with its borrow of `this`.
    fn with_erased_receiver(&self) -> (TokenStream, TokenStream, Option<TokenStream>) {
        let (runtime, borrow) = (&self.model.runtime, self.receiver_lifetime());
        let fresh = Some(&borrow).filter(|borrow| borrow.ident == "__this");
        let lifetimes = fresh.into_iter().chain(&self.signature.lifetimes);
        let output = self.output.or(self.signature.result_class());
        let output = output.map(|ty| match self.is_member {
            true => name_elided(ty.to_token_stream(), &borrow),
            false => ty.to_token_stream(),
        });
        (quote!(#(#lifetimes,)*), quote!(#runtime::This<#borrow>), output)
    }

    /// The signature as a type, which is the same in every class that overrides it properly.
    pub fn as_type(&self) -> TokenStream {
        let (lifetimes, this, output) = self.with_erased_receiver();
        let (public, is_object) = (&self.model.public, self.object_result().is_some());
        let output = output.map(|ty| if is_object { quote!(#public::Place<#ty>) } else { ty });
        let (types, output) =
            (self.signature.parameters.iter().map(|parameter| &parameter.ty), output.into_iter());
        quote!(for<#lifetimes> fn(#this, #(#types),*) #(-> #output)*)
    }
}
