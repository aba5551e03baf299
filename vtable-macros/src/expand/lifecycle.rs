//! The class's part in construction and destruction.

use super::{allocation, construction, covariance::Numbering, special, vptrs};
use crate::{
    model::Model,
    parse::{Method, Mode},
    tokens::{is_scalar, local},
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use vtable_abi::{
    DESTRUCTOR,
    tables::{Position, Role},
};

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
    let runtime = &model.runtime;
    let extras = model
        .words
        .extras
        .first()
        .map(|_| quote!(const EXTRAS: &'static [#runtime::Extra] = __class::Shared::EXTRAS;));
    [
        Some(vptrs::class_items(model)),
        construction::class_items(model),
        extras,
        destroy_members(model),
        destructor(model),
        deletion(model),
        quietness(model),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Whether an `extern` class's levels can do without its tables, and so without their symbols.
fn quietness(model: &Model) -> Option<TokenStream> {
    let Model { public, runtime, .. } = model;
    model.own().flags.is_extern.then_some(())?;
    let bases: Vec<_> = model.bases.iter().map(|(base, _)| &base.ty).collect();
    let (count, own) = (bases.len(), model.bases.iter().filter(|(it, _)| !it.is_virtual).count());
    let has_no_constructor = !model.block.methods.iter().any(Method::is_cpp_constructor);
    let has_no_body = model.destructor().is_none_or(|(method, _)| {
        method.body.as_ref().is_some_and(|body| body.stream().is_empty())
    });
    Some(quote! {
        const IS_BUILT_QUIETLY: bool = #has_no_constructor #(&& <#bases as #public::Class>::IS_BUILT_QUIETLY)*;
        const IS_DESTROYED_QUIETLY: bool = #has_no_body
            && #runtime::has_quiet_fields::<Self>(#own)
            #(&& <#bases as #public::Class>::IS_DESTROYED_QUIETLY)*;
        const SKIPS_DESTRUCTOR_LEVEL: bool = Self::IS_DESTROYED_QUIETLY
            || (#has_no_body && #count == 1 && #runtime::has_quiet_fields::<Self>(#own));
    })
}

/// Statements that destroy the virtual bases of a complete object at the end of the scope.
pub fn virtual_base_guards(model: &Model) -> TokenStream {
    let (public, [this, level]) = (&model.public, ["this", "level"].map(local));
    let guards = model.construction_order().map(|base| {
        let (guard, class) = (format_ident!("_virtual{}", base.subobject, span = this.span()), model.class_of(base.subobject));
        quote!(let #guard = unsafe { #public::Place::at_level(#this, #level).virtual_base::<#class>() }.guard();)
    });
    guards.collect()
}

/// Guards drop in reverse order, and the rest still do if one panics.
fn destroy_members(model: &Model) -> Option<TokenStream> {
    let (runtime, [this, level]) = (&model.runtime, ["this", "level"].map(local));
    let bases = model.bases.iter().map(|(base, _)| base).filter(|base| !base.is_virtual);
    let fields = model.class.data().filter(|field| !is_scalar(&field.ty));
    let names: Vec<_> = bases.chain(fields).map(|member| &member.ident).collect();
    let guards = (0..names.len()).map(|index| format_ident!("_member{index}", span = this.span()));
    let virtual_bases = virtual_base_guards(model);
    (!names.is_empty() || model.has_virtual_bases()).then(|| {
        quote! {
            #[inline]
            unsafe fn destroy_members(#this: *mut Self, #level: #runtime::Level) {
                #virtual_bases
                #(let #guards = unsafe { #runtime::member(&raw mut (*#this).#names, #level) }.guard();)*
            }
        }
    })
}

fn destructor(model: &Model) -> Option<TokenStream> {
    let (runtime, [this, level]) = (&model.runtime, ["this", "level"].map(local));
    let (method, flags) = model.destructor()?;
    if method.body.is_some() {
        return Some(quote! {
            #[inline(always)]
            fn destructor_body(&self, #this: #runtime::Dying) { self.__drop(#this) }
        });
    }
    let call = special::destructor(model, method, method.signature.as_ref()?, flags);
    Some(quote! {
        #[inline]
        unsafe fn destroy_at(#this: *mut Self, #level: #runtime::Level) { #call }
    })
}

fn deletion(model: &Model) -> Option<TokenStream> {
    let flags = model.own().flags;
    // A final class that C++ cannot name has no objects but ours.
    let is_bound = flags.is_final && !flags.is_named && !flags.is_extern;
    let slot = model.tables().tables.iter().enumerate().filter(|_| !is_bound).find_map(|(index, table)| {
        let deleting = table.slots.iter().position(|slot| matches!(slot.role, Role::DeletingDestructor | Role::ScalarDeletingDestructor))?;
        let (subobject, slot) = (table.subobject, Numbering::shared(model).slot(Position { table: index, slot: deleting }));
        Some(quote!(const DELETE: ::core::option::Option<(usize, usize)> = ::core::option::Option::Some((#subobject, #slot));))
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
