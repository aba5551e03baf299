//! The class's part in construction and destruction.

use super::{allocation, call::Call, function::symbol_address, number, tables};
use crate::{
    model::{MethodFlags, Model},
    parse::{Method, Mode, Signature},
    tokens::{is_scalar, local},
};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use vtable_abi::{DESTRUCTOR, names::Special, tables::Role};

fn special_symbol(model: &Model, method: &Method, special: Special) -> TokenStream {
    let derived = || {
        model.ancestry.hierarchy[model.id]
            .name
            .symbol(special, method.options.access, model.target)
            .into_token_stream()
    };
    symbol_address(method.link_name.as_ref().map_or_else(derived, ToTokens::to_token_stream))
}

/// Constructors and destructors keep the default convention, whatever the class's is.
fn special_call<'a>(model: &'a Model, signature: &'a Signature, flags: MethodFlags) -> Call<'a> {
    Call::new(model, signature, MethodFlags { is_stdcall: false, is_cdecl: false, ..flags })
}

/// The body of a function that returns one of the C++ class's constructors.
pub fn cpp_constructor(
    model: &Model,
    method: &Method,
    signature: &Signature,
    flags: MethodFlags,
) -> TokenStream {
    let (public, place) = (&model.public, local("place"));
    let call = special_call(model, signature, flags);
    let invocation = call.invoke(
        &special_symbol(model, method, Special::DefaultConstructor),
        Some(quote!(#place.as_ptr())),
    );
    quote!(#public::Constructor::<Self, _, _>::new(move |#place| unsafe {
        #invocation;
        ::core::result::Result::Ok(#place.finished())
    }))
}

/// The user's `drop`, under a name and with a parameter that keep safe code from calling it.
pub fn destructor_body(model: &Model, method: &Method) -> Option<TokenStream> {
    let (runtime, attrs, body) = (&model.runtime, &method.attrs, method.body.as_ref()?);
    let this = &method.signature.as_ref()?.receiver.as_ref()?.self_token;
    Some(
        quote!(#(#attrs)* #[allow(clippy::unused_self)] fn __drop(&#this, _: #runtime::Dying) #body),
    )
}

/// The items of `impl Class` that set vptrs, destroy and delete.
pub fn class_items(model: &Model) -> TokenStream {
    if model.mode == Mode::Pod {
        return TokenStream::new();
    }
    [set_vptrs(model), destroy_members(model), destructor(model), deletion(model), quietness(model)]
        .into_iter()
        .flatten()
        .collect()
}

fn set_vptrs(model: &Model) -> Option<TokenStream> {
    let (runtime, this, reference) = (&model.runtime, local("this"), tables::reference(model));
    let offsets = model.tables().tables.iter().map(|table| model.offset_of(table.subobject));
    let public = &model.public;
    let starts = model.tables().address_points(model.target.abi).0.into_iter().map(number);
    model.is_dynamic().then(|| {
        quote! {
            const TABLES: &'static [#runtime::Word] = #reference;
            #[inline(always)]
            unsafe fn set_vptrs(#this: *mut Self) {
                unsafe { #(#runtime::set_vptr(#this.cast(), #offsets, <Self as #public::Class>::TABLES, #starts);)* }
            }
        }
    })
}

/// Whether an `extern` class's levels can do without its tables, and so without their symbols.
fn quietness(model: &Model) -> Option<TokenStream> {
    let Model { public, runtime, .. } = model;
    model.own().flags.is_extern.then_some(())?;
    let bases: Vec<_> = model.bases.iter().map(|(base, _)| &base.ty).collect();
    let count = bases.len();
    let has_no_constructor = !model.block.methods.iter().any(Method::is_cpp_constructor);
    let has_no_body = model.destructor().is_none_or(|(method, _)| {
        method.body.as_ref().is_some_and(|body| body.stream().is_empty())
    });
    Some(quote! {
        const IS_BUILT_QUIETLY: bool = #has_no_constructor #(&& <#bases as #public::Class>::IS_BUILT_QUIETLY)*;
        const IS_DESTROYED_QUIETLY: bool = #has_no_body
            && #runtime::has_quiet_fields::<Self>(#count)
            #(&& <#bases as #public::Class>::IS_DESTROYED_QUIETLY)*;
        const SKIPS_DESTRUCTOR_LEVEL: bool = Self::IS_DESTROYED_QUIETLY
            || (#has_no_body && #count == 1 && #runtime::has_quiet_fields::<Self>(1));
    })
}

/// Guards drop in reverse order, and the rest still do if one panics.
fn destroy_members(model: &Model) -> Option<TokenStream> {
    let (runtime, this) = (&model.runtime, local("this"));
    let fields = model.class.data().filter(|field| !is_scalar(&field.ty));
    let names: Vec<_> = model
        .bases
        .iter()
        .map(|(base, _)| base)
        .chain(fields)
        .map(|member| &member.ident)
        .collect();
    let guards = (0..names.len()).map(|index| format_ident!("_member{index}", span = this.span()));
    (!names.is_empty()).then(|| {
        quote! {
            #[inline]
            unsafe fn destroy_members(#this: *mut Self) {
                #(let #guards = unsafe { #runtime::member(&raw mut (*#this).#names) }.guard();)*
            }
        }
    })
}

fn destructor(model: &Model) -> Option<TokenStream> {
    let (runtime, this, (method, flags)) = (&model.runtime, local("this"), model.destructor()?);
    if method.body.is_some() {
        return Some(quote! {
            #[inline(always)]
            fn destructor_body(&self, #this: #runtime::Dying) { self.__drop(#this) }
        });
    }
    // C++'s destructor sets the vptrs and destroys the members itself.
    let call = special_call(model, method.signature.as_ref()?, flags);
    let symbol =
        special_symbol(model, method, Special::Destructor { is_virtual: flags.is_virtual });
    let invocation = call.invoke(&symbol, Some(quote!(#this)));
    Some(quote! {
        #[inline]
        unsafe fn destroy(#this: *mut Self) { unsafe { #invocation } }
    })
}

fn deletion(model: &Model) -> Option<TokenStream> {
    let flags = model.own().flags;
    // A final class that C++ cannot name has no objects but ours.
    let is_bound = flags.is_final && !flags.is_named && !flags.is_extern;
    let slot = model.tables().tables.iter().filter(|_| !is_bound).find_map(|table| {
        let deleting = table.slots.iter().position(|slot| matches!(slot.role, Role::DeletingDestructor | Role::ScalarDeletingDestructor))?;
        let (subobject, slot) = (table.subobject, number(deleting));
        Some(quote!(const DELETE: ::core::option::Option<(usize, isize)> = ::core::option::Option::Some((#subobject, #slot));))
    });

    let allocation = allocation::class_items(model);

    let mut methods = model.ancestry.summaries().flat_map(|class| &class.methods);
    let is_from_cpp = methods.any(|method| {
        method.key == DESTRUCTOR && method.flags.is_virtual && method.flags.is_from_cpp
    });
    let guard = is_from_cpp.then(|| {
        quote!(
            const GUARD_DESTRUCTOR: bool = true;
        )
    });
    Some(quote!(#slot #allocation #guard))
}
