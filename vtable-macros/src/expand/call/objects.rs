//! The part of a call that concerns objects by value: `ByValue<T>` and `-> impl Ctor<T>`.

use super::{Call, RawCall};
use crate::{
    direct,
    model::{MethodFlags, Model},
    parse::Parameter,
    tokens::{is_primitive, is_scalar, local, located, name_of},
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Type, spanned::Spanned};
use vtable_abi::passing::{ObjectArgument, ObjectResult};

impl<'a> Call<'a> {
    /// The parameters that are objects, with their classes.
    fn objects(&self) -> impl DoubleEndedIterator<Item = (&'a Ident, &'a Type)> + use<'a> {
        let parameters = self.signature.parameters.iter();
        parameters.filter_map(|parameter| Some((&parameter.name, parameter.class()?)))
    }

    /// How the parameters that are objects travel, if there are any.
    pub(super) fn object_argument(&self) -> Option<ObjectArgument> {
        let native = self.model.target.object_argument();
        let passing = if self.flags.is_rust { ObjectArgument::Lent } else { native };
        self.objects().next().map(|_| passing)
    }

    /// How the result travels, if it is an object.
    pub fn object_result(&self) -> Option<ObjectResult> {
        let native = self.model.target.object_result();
        let passing = if self.flags.is_rust { ObjectResult::AfterThis } else { native };
        self.signature.result_class().map(|_| passing)
    }

    pub fn has_shimmed_result(&self) -> bool {
        matches!(self.object_result(), Some(ObjectResult::Popped | ObjectResult::X8))
    }

    /// Statements that compile only if this target can pass the objects.
    pub(super) fn object_checks(&self) -> TokenStream {
        let runtime = &self.model.runtime;
        let mut checks = TokenStream::new();
        let written = self.signature.parameters.iter().filter(|it| it.class().is_some());
        // Nothing else may mention the name that the user imported.
        checks.extend(written.map(|Parameter { ty, .. }| quote!(let _: #ty;)));
        for class in self.objects().map(|(_, class)| class).chain(self.signature.result_class()) {
            let runtime = located(runtime, class.span());
            checks.extend(quote_spanned!(class.span()=> let _: #runtime::MustBePassable<#class>;));
        }
        if self.object_argument() != Some(ObjectArgument::Lent) {
            for (_, class) in self.objects() {
                let function = located(quote!(#runtime::check_microsoft_argument), class.span());
                let spelled = self.without_lifetimes(class);
                let check = quote_spanned!(class.span()=> #function::<#spelled>());
                checks.extend(self.at_compile_time(check, [class]));
            }
        }
        if let (Some(ObjectResult::X8), Some(result)) =
            (self.object_result(), &self.signature.output)
        {
            let function = located(quote!(#runtime::shims::check_floats), result.span());
            let list = self.argument_list(0, &self.signature.parameters);
            let types = self.signature.parameters.iter().filter(|it| !self.is_word(it));
            let check = quote_spanned!(result.span()=> #function::<#list>());
            checks.extend(self.at_compile_time(check, types.map(|parameter| &parameter.ty)));
        }
        let has_shim =
            self.has_shimmed_result() || self.object_argument() == Some(ObjectArgument::OnStack);
        if let Some(dots) = self.signature.variadic.filter(|_| has_shim) {
            let message = "on this target, Rust cannot combine `...` with these objects by value; call a form of the function that takes a `va_list`";
            checks.extend(syn::Error::new(dots, message).into_compile_error());
        }
        checks
    }

    fn is_word(&self, parameter: &Parameter) -> bool {
        match parameter.class() {
            Some(_) => self.object_argument() != Some(ObjectArgument::OnStack),
            None => is_scalar(&parameter.ty) && !is_primitive(&parameter.ty),
        }
    }

    /// The `Arguments` type for so many pointers and then these parameters.
    fn argument_list(&self, pointers: usize, parameters: &[Parameter]) -> TokenStream {
        let runtime = &self.model.runtime;
        let types = parameters.iter().map(|parameter| match parameter.class() {
            _ if self.is_word(parameter) => quote!(usize),
            Some(class) => {
                let class = self.without_lifetimes(class);
                quote!(#runtime::OnStack<#class>)
            }
            None => self.without_lifetimes(&parameter.ty),
        });
        let types = std::iter::repeat_n(quote!(usize), pointers).chain(types);
        types.fold(quote!(()), |earlier, last| quote!((#earlier, #last)))
    }

    /// What a caller passes for an object that [`Self::around_call`] has built.
    pub(super) fn passed_object(&self, name: &Ident, class: &Type) -> TokenStream {
        let (runtime, class) = (&self.model.runtime, self.without_lifetimes(class));
        match self.object_argument() {
            Some(ObjectArgument::Given) => quote!(#name.give()),
            Some(ObjectArgument::OnStack) => quote!(#runtime::OnStack::<#class>::ROOM),
            _ => quote!(#runtime::Alive::as_ptr(&#name)),
        }
    }

    /// Builds the arguments for `call`, and puts it off until a result that is an object has a
    /// place, whose address `call` finds in `out`.
    pub(super) fn around_call(&self, call: TokenStream) -> TokenStream {
        let Model { public, runtime, .. } = self.model;
        let [room, place, out] = ["room", "place", "out"].map(local);
        let is_deferred = self.object_argument() == Some(ObjectArgument::OnStack);
        let temporaries = self.objects().filter(|_| !is_deferred).map(|(name, _)| {
            quote! {
                let mut #room = #runtime::Room::uninit();
                let #name = #runtime::Alive::build(#name, #runtime::Room::as_mut_ptr(&mut #room));
            }
        });
        let call = self.keeping_result(temporaries.collect(), call);
        let Some(class) = self.signature.result_class() else { return call };
        let class = self.without_lifetimes(class);
        quote!(#public::Constructor::<#class, _, _>::new(move |#place| {
            let #out = #place.for_result();
            #call;
            ::core::result::Result::Ok(#place.finished())
        }))
    }

    /// Runs `call` in the scope of `arguments`. A result at `out` is destroyed if they panic.
    fn keeping_result(&self, arguments: TokenStream, call: TokenStream) -> TokenStream {
        let (runtime, [out, result]) = (&self.model.runtime, ["out", "result"].map(local));
        if arguments.is_empty() {
            call
        } else if self.object_result().is_none() {
            quote!({ #arguments #call })
        } else {
            quote!({
                let #result;
                { #arguments #call; #result = #runtime::Alive::at(#out); }
                ::core::mem::forget(#result)
            })
        }
    }

    /// What to call instead of `function`, with what arguments and result type, if it takes a shim.
    pub fn through_shim(&self, call: &RawCall) -> Option<RawCall> {
        let (runtime, parameters) = (&self.model.runtime, &self.signature.parameters);
        let (RawCall { function, arguments, .. }, out) = (call, local("out"));
        let (shims, pointers) = (quote!(#runtime::shims), arguments.len() - parameters.len());
        let abi = quote!(extern "C-unwind");
        if self.signature.variadic.is_some() {
            return None;
        }
        if self.has_shimmed_result() {
            let list = self.argument_list(pointers, parameters);
            let carried =
                [quote!(#out), function.clone()].map(|it| quote!(#shims::Carried::new(#it)));
            return Some(RawCall {
                function: quote!(#shims::call_for_object::<#list> as *const ()),
                arguments: arguments.iter().cloned().chain(carried).collect(),
                result: quote!(-> #shims::Returned),
                abi,
            });
        }
        self.object_argument().filter(|&passing| passing == ObjectArgument::OnStack)?;
        let (in_ecx, on_stack) = arguments.split_at(self.is_thiscall().into());
        let ecx = in_ecx
            .first()
            .map_or(quote!(::core::ptr::null()), |this| quote!(#runtime::reinterpret(#this)));
        let area = local("area");
        let builds = parameters.iter().enumerate().filter(|(_, it)| it.class().is_some());
        let builds = builds.map(|(index, Parameter { name, .. })| {
            let earlier = self.argument_list(pointers - in_ecx.len(), &parameters[..index]);
            quote!(#runtime::Alive::build(#name, #shims::Area::after::<#earlier, _>(&#area)))
        });
        let pending = quote!(&mut #shims::Pending::new(#function, #ecx, move |#area| ::core::mem::forget((#(#builds,)*))));
        Some(RawCall {
            function: quote!(#shims::call_with_objects as *const ()),
            arguments: [pending].into_iter().chain(on_stack.iter().cloned()).collect(),
            result: call.result.clone(),
            abi,
        })
    }

    /// The name of a virtual method's Rust body. With objects, `direct!` needs a function before it.
    pub fn body_name(&self, method: &Ident) -> Ident {
        if self.signature.has_objects() {
            format_ident!("__body_{}", name_of(method), span = method.span())
        } else {
            direct::body_name(method)
        }
    }

    /// Calls a Rust body that has objects with the parameters that a caller gave. Needs `unsafe`.
    pub fn invoke_body(&self, body: &Ident) -> TokenStream {
        let lent =
            Call::new(self.model, self.signature, MethodFlags { is_rust: true, ..self.flags });
        let this = self.signature.receiver.iter().map(|receiver| &receiver.self_token);
        let arguments = self.signature.parameters.iter().map(|it| lent.received(it));
        lent.around_call(self.placed(quote!(Self::#body(#(#this,)* #(#arguments),*))))
    }

    /// What a body is given for an object that a guard or a pointer of this name has.
    pub(super) fn received_object(&self, name: &Ident) -> TokenStream {
        let public = &self.model.public;
        quote!(#public::ByValue::__of(&#name))
    }

    /// Runs the constructor that a body returns, at `out`.
    fn placed(&self, call: TokenStream) -> TokenStream {
        let (runtime, out) = (&self.model.runtime, local("out"));
        match self.object_result() {
            Some(_) => quote!(::core::mem::forget(#runtime::Alive::build(#call, #out))),
            None => call,
        }
    }

    /// An entry function's parameter for an object.
    pub(super) fn object_parameter(&self, name: &Ident, class: &Type) -> TokenStream {
        let runtime = &self.model.runtime;
        match self.object_argument() {
            Some(ObjectArgument::Given) => quote!(mut #name: #runtime::Given),
            Some(ObjectArgument::OnStack) => quote!(mut #name: #runtime::OnStack<#class>),
            _ => quote!(#name: ::core::ptr::NonNull<#class>),
        }
    }

    /// An entry function's call of its body, between taking the arguments and placing the result.
    pub(super) fn around_body(&self, call: TokenStream) -> TokenStream {
        let runtime = &self.model.runtime;
        let form = match self.object_argument() {
            Some(ObjectArgument::Given) => quote!(Given),
            Some(ObjectArgument::OnStack) => quote!(OnStack),
            _ => return self.placed(call),
        };
        // A Microsoft callee destroys them from the left.
        let taken = self.objects().rev().map(|(name, class)| {
            let class = self.without_lifetimes(class);
            quote!(let #name: #runtime::Alive<#class> = #runtime::#form::take(&raw mut #name);)
        });
        self.keeping_result(taken.collect(), self.placed(call))
    }

    /// The function that C++ calls in place of `inner`, if the result takes a shim.
    pub(super) fn result_shim(
        &self,
        name: &Ident,
        inner: &Ident,
        generics: &[Ident],
    ) -> TokenStream {
        let runtime = &self.model.runtime;
        let list = self.argument_list(self.is_member.into(), &self.signature.parameters);
        quote! {
            #[unsafe(naked)]
            unsafe extern "C-unwind" fn #name<#(#generics: #runtime::Thunk),*>() { #runtime::shims::return_object!(#list, Self::#inner::<#(#generics),*>) }
        }
    }
}
