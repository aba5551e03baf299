//! The class's part in construction and destruction.

mod allocation;
mod vptrs;

use super::{
    methods::special,
    partial,
    tables::{construction, covariance::Numbering},
};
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
        return quote! {
            const IS_BUILT_QUIETLY: bool = true;
            const IS_DESTROYED_QUIETLY: bool = true;
        };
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
        Some(partial::class_items(model)),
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

/// Says which levels need no vptrs. That spares stores that the optimiser cannot see to be dead
/// before `operator delete`, and spares an `extern` class the symbols in its tables.
fn quietness(model: &Model) -> Option<TokenStream> {
    let Model { public, runtime, .. } = model;
    let flags = model.own().flags;
    let bases: Vec<_> = model.bases.iter().map(|(base, _)| &base.ty).collect();
    let own = model.bases.iter().filter(|(base, _)| !base.is_virtual).count();
    let has_no_body = model.destructor_in_table().is_none() && model.block.has_empty_destructor();
    let has_no_constructor = !model.block.methods.iter().any(Method::is_cpp_constructor);
    let built = (flags.is_extern && has_no_constructor).then(|| {
        quote!(const IS_BUILT_QUIETLY: bool = true #(&& <#bases as #public::Class>::IS_BUILT_QUIETLY)*;)
    });
    let destroyed = if flags.is_inert {
        Some(quote!(
            const IS_DESTROYED_QUIETLY: bool = true;
        ))
    } else if has_no_body && allocation::is_known_to_cpp(model) {
        let fields = quote!(#runtime::has_quiet_fields::<Self>(#own));
        let skips = (flags.is_extern && bases.len() == 1)
            .then(|| quote!(const SKIPS_DESTRUCTOR_LEVEL: bool = #fields;));
        Some(quote! {
            const IS_DESTROYED_QUIETLY: bool = #fields #(&& <#bases as #public::Class>::IS_DESTROYED_QUIETLY)*;
            #skips
        })
    } else {
        None
    };
    (!flags.is_broken).then(|| quote!(#built #destroyed))
}

/// Statements that destroy the virtual bases of a complete object at the end of the scope.
pub fn virtual_base_guards(model: &Model) -> TokenStream {
    let (Model { public, runtime, .. }, [this, level]) = (model, ["this", "level"].map(local));
    let guards = model.construction_order().map(|base| {
        let (guard, class) = (format_ident!("_virtual{}", base.subobject, span = this.span()), model.class_of(base.subobject));
        quote!(let #guard = unsafe { #runtime::Guard::new(#public::Place::at_level(#this, #level).virtual_base::<#class>().life) };)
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
    let has_members = !names.is_empty() || model.has_virtual_bases();
    (has_members && !model.own().flags.is_inert).then(|| {
        quote! {
            #[inline]
            unsafe fn destroy_members(#this: *mut Self, #level: #runtime::Level) {
                #virtual_bases
                #(let #guards = unsafe { #runtime::Guard::new(#runtime::Member(#runtime::Field(&raw mut (*#this).#names), #level).place().life) };)*
            }
        }
    })
}

fn destructor(model: &Model) -> Option<TokenStream> {
    let (runtime, [this, level]) = (&model.runtime, ["this", "level"].map(local));
    if model.destructor_in_table().is_some() {
        return Some(quote! {
            #[inline]
            unsafe fn destroy_at(#this: *mut Self, _: #runtime::Level) { unsafe { #runtime::destroy_by_table(#this) } }
        });
    }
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
        let position = Position { table: index, slot: deleting };
        let (subobject, slot) = (table.subobject, Numbering::shared(model).slot(position));
        let real = model.has_partial_part().then(|| model.slot_index(position)).into_iter();
        Some(quote!(const DELETE: ::core::option::Option<(usize, usize)> = ::core::option::Option::Some((#subobject, #slot)); #(#[inline(always)] fn deleting_slot() -> usize { #real })*))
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
