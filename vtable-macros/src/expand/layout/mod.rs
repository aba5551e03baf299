//! The constants that lay the class out, and the sizes of its hidden fields.

mod debug;
pub mod structure;

use super::{option, partial};
use crate::{
    model::Model,
    parse::{Member, Mode},
    tokens::{display, instance_of, is_marker, is_primitive, is_scalar, located, name_of},
};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use vtable_abi::{Abi, ClassId, Os, tables::VirtualBase};

pub fn expand(model: &Model) -> TokenStream {
    let Model { runtime, class, .. } = model;
    let (name, id) = (&model.own().name, model.own().id);
    // The head's size must be a constant, so it comes from the fields that no parameter affects.
    let fixed: Vec<_> = class.fixed_data().collect();
    let all: Vec<_> = class.data().collect();
    let is_fixed = fixed.len() == all.len();
    let (shared_type, shared_plan) = plan(model, &fixed, &|ty| model.as_static(ty));
    let shared_plan = model
        .after_ancestors(&|_, ty| Some(quote!(<#ty as #runtime::Storage>::RECORD)), shared_plan);

    let names = all.iter().map(|field| &field.ident);
    let verify = quote!(verify::<Self>([#(::core::mem::offset_of!(Self, #names)),*], __class::Shared::RECORD));
    // Bases and fields are copied apart. rustc follows every pointer in a constant afresh, so two
    // into one plan would double its work at each level.
    let record_of = |plan: TokenStream| quote!(&#runtime::Record { name: #name, id: #id, metrics: #plan.metrics, bases: &{ #plan.bases }, virtual_bases: &{ #plan.virtual_bases }, fields: &{ #plan.fields } });
    let mut shared_record = record_of(quote!(Self::PLAN));
    if model.has_virtual_bases() {
        // It does not follow a pointer to a static, which keeps diamonds from doubling its work.
        let value = record_of(quote!(__class::Shared::PLAN));
        shared_record = quote!({ static RECORD: #runtime::Record<'static> = *#value; &RECORD });
    }
    let markers = class.fields.iter().map(|field| &field.ty).filter(|ty| is_marker(ty));
    let (instance_plan, record) = if is_fixed {
        (None, quote!(__class::Shared::PLAN.#verify; __class::Shared::RECORD))
    } else {
        let (ty, plan) = plan(model, &all, &|ty| ty.to_token_stream());
        let (header, record) = (model.impl_for_struct(quote!()), record_of(quote!(Self::__PLAN)));
        // Here no tail fills the padding, where a subclass may put its fields.
        let message = "a field of a type with this name must take no room; rename the type";
        let markers = markers.clone().map(|ty| {
            located(
                quote!(::core::assert!(::core::mem::size_of::<#ty>() == 0, #message)),
                ty.span(),
            )
        });
        (
            Some(quote!(#header { const __PLAN: #ty = #plan; })),
            quote!(#(#markers;)* Self::__PLAN.#verify; #record),
        )
    };

    let record =
        located(quote!(#(#runtime::scalar::<#markers>("", "");)* #record), class.ident.span());

    let (state_item, state) = state(model, is_fixed);
    let (rounding, tail) = if is_fixed {
        (quote!(()), quote!({ __class::Shared::PLAN.tail() }))
    } else {
        (state.clone(), quote!(0))
    };
    let vfptr_shift = match model.target.abi {
        Abi::Itanium => quote!(0),
        Abi::Microsoft => quote!({ __class::Shared::RECORD.metrics.vfptr_shift }),
    };
    let hidden_types = match model.mode {
        Mode::Pod => quote!(
            type Head = ();
            type Tail = ();
            type Align = ();
        ),
        _ => quote! {
            type Head = #runtime::Head<#rounding, #vfptr_shift, { __class::Shared::PLAN.head() }>;
            type Tail = #runtime::Bytes<#tail>;
            type Align = <#runtime::Align<{ __class::Shared::RECORD.metrics.base_align }> as #runtime::AlignTo>::Marker;
        },
    };
    let header = model.impl_for_struct(quote!(#runtime::Storage for));
    let no_drop = (model.mode != Mode::Pod)
        .then(|| quote_spanned!(class.ident.span()=> #runtime::Probe::<Self>::DROP.refuse();));
    let base_count = class.bases.iter().filter(|base| !base.is_virtual).count();
    let (complete, gaps) = (complete(model, is_fixed), gaps(model));
    let primary_checks = primary_checks(model);
    let member_types = class.data().map(|field| &field.ty).filter(|ty| !is_scalar(ty));
    let verify_now = (!class.is_template()).then(|| model.as_static(quote!(Self))).into_iter();
    quote! {
        #[allow(unused_imports)]
        use #runtime::ProbeDefaults as _;
        impl __class::Shared {
            const PLAN: #shared_type = #shared_plan;
            const RECORD: &'static #runtime::Record<'static> = #shared_record;
        }
        #instance_plan
        #state_item
        #gaps
        #primary_checks
        #[doc(hidden)]
        unsafe #header {
            #hidden_types
            #complete
            const OBJECTS: usize = #base_count #(+ #runtime::Probe::<#member_types>::OBJECTS)*;
            type State = #state;
            type Key = #runtime::Key<#id>;
            const RECORD: &'static #runtime::Record<'static> = { #no_drop #record };
        }
        #(const _: &#runtime::Record<'_> = <#verify_now as #runtime::Storage>::RECORD;)*
    }
}

/// The items of `impl Storage` that concern virtual bases.
fn complete(model: &Model, is_fixed: bool) -> TokenStream {
    if !model.has_virtual_bases() {
        return quote!(
            type Complete = Self;
        );
    }
    let (runtime, is_final, slack) = (&model.runtime, model.own().flags.is_final, !is_fixed);
    quote! {
        type Complete = #runtime::WithVirtualBases<
            Self,
            <#runtime::Align<{ __class::Shared::RECORD.metrics.align }> as #runtime::AlignTo>::Marker,
            { __class::Shared::PLAN.virtual_bytes(#slack) },
        >;
        const IS_FINAL: bool = #is_final;
    }
}

fn gaps(model: &Model) -> TokenStream {
    let runtime = &model.runtime;
    let gaps = model.class.after_gaps().filter(|_| model.mode != Mode::Pod).map(|(index, _)| {
        let header = model.impl_for_struct(quote!(#runtime::Gap<#index> for));
        quote!(#[doc(hidden)] unsafe #header { type Bytes = #runtime::Bytes<{ __class::Shared::PLAN.gap(#index) }>; })
    });
    gaps.collect()
}

/// Refuses a class whose primary base C++ may choose differently. Only clang serves Apple targets,
/// and a field of size zero probably has no counterpart. A base that had the same choice has
/// reported it.
fn primary_checks(model: &Model) -> TokenStream {
    let Model { ancestry, all_tables, id, .. } = model;
    let (own, tables) = (&model.class.ident, model.tables());
    let is_checked = |class: ClassId, candidate: &(ClassId, bool)| {
        all_tables[class].primary_candidates.contains(candidate)
            && match ancestry.hierarchy.has_data(candidate.0) {
                true => ancestry.is_named(class),
                false => model.target.os == Os::Apple,
            }
    };
    let is_new = |it: &&_| is_checked(*id, it) && !(0..*id).any(|earlier| is_checked(earlier, it));
    let checks = tables.primary_candidates.iter().filter(is_new).map(|&(class, is_nearly_empty)| {
        let index = tables.virtual_bases.iter().position(|base| base.class == class);
        let base = &ancestry[class].rust_name;
        let message = match ancestry.hierarchy.has_data(class) {
            true => format!("the fields of the virtual base `{base}` take no room, so C++ may lay out `{own}` differently; write a marker's type as `PhantomData<…>`, which C++ does not see"),
            false => format!("on Apple targets `{own}` cannot have the virtual base `{base}`, whose empty bases make clang depart from the ABI; give `{base}` a field, or `{own}` a non-virtual base with a virtual method, in both languages"),
        };
        let metrics = quote!(__class::Shared::RECORD.virtual_bases[#index].base.record.metrics);
        let check = quote!(::core::assert!(#metrics.is_only_vptr() == #is_nearly_empty, #message));
        let check = located(check, own.span());
        quote!(const _: () = #check;)
    });
    checks.collect()
}

/// A `VirtualBase` for each. An indirect one is copied from the first direct base that has it.
fn virtual_bases(
    model: &Model,
    describe: &dyn Fn(&(Member, ClassId)) -> TokenStream,
) -> Vec<TokenStream> {
    let (runtime, hierarchy) = (&model.runtime, &model.ancestry.hierarchy);
    let inherited = |class: ClassId| {
        model.bases.iter().find_map(|base| {
            let index = hierarchy.virtual_bases(base.1).iter().position(|&it| it == class)?;
            let base = describe(base);
            Some(quote!(#base.record.virtual_bases[#index].base))
        })
    };
    let virtual_base = |it: &VirtualBase| {
        let VirtualBase { class, entry, shares, has_vtordisp, .. } = *it;
        let (position, rank) =
            (model.position_of(it), hierarchy.construction_rank(model.id, class));
        let base =
            position.map(|position| describe(&model.bases[position])).or_else(|| inherited(class));
        let [position, shares] = [position, shares].map(option);
        quote!(#runtime::VirtualBase { base: #base, position: #position, rank: #rank, entry: #entry, shares: #shares, has_vtordisp: #has_vtordisp })
    };
    model.tables().virtual_bases.iter().map(virtual_base).collect()
}

/// The type and value of a `Plan` with these fields.
fn plan(
    model: &Model,
    fields: &[&Member],
    spell: &dyn Fn(&syn::Type) -> TokenStream,
) -> (TokenStream, TokenStream) {
    let runtime = &model.runtime;
    let (abi, pointer_size, min_align) =
        (model.abi(), model.target.pointer_size(), model.class.min_align);
    let has_vptr = model.tables().tables.first().is_some_and(|table| table.subobject == 0);
    let (is_empty, is_pod) = (model.ancestry.hierarchy.is_empty(model.id), model.mode == Mode::Pod);
    let describe = |(base, class): &(Member, ClassId)| {
        let (ty, id, instance) =
            (spell(&base.ty), model.ancestry[*class].id, instance_of(&base.ty));
        located(quote!(#runtime::base::<#ty>(#id, #instance)), base.ty.span())
    };
    let bases: Vec<_> =
        model.bases.iter().filter(|(base, _)| !base.is_virtual).map(describe).collect();
    let virtual_bases = virtual_bases(model, &describe);
    let counts = [bases.len(), fields.len(), virtual_bases.len()];
    let fields = fields.iter().map(|field| {
        let (ty, name, type_name, instance) =
            (spell(&field.ty), name_of(&field.ident), display(&field.ty), instance_of(&field.ty));
        if is_scalar(&field.ty) {
            located(quote!(#runtime::scalar::<#ty>(#name, #type_name)), field.ty.span())
        } else {
            quote!(#runtime::field::<#ty>(#name, #type_name, #runtime::Probe::<#ty>::RECORD, #instance))
        }
    });
    let packing = model.class.packing.map_or(quote!(None), |bytes| quote!(Some(#bytes)));
    let shape = quote!(#runtime::Shape {
        abi: #abi,
        pointer_size: #pointer_size,
        has_vptr: #has_vptr,
        is_empty: #is_empty,
        is_pod: #is_pod,
        min_align: #min_align,
        packing: ::core::option::Option::#packing,
    });
    let stated = (model.is_partial() && !model.has_virtual_bases())
        .then(|| partial::stated_layout(model))
        .into_iter();
    (
        quote!(#runtime::Plan<#(#counts),*>),
        quote!(#runtime::Plan::new(#shape, [#(#bases),*], [#(#fields),*], [#(#virtual_bases),*]) #(.partial(#stated))*),
    )
}

/// A type made of all fields, and its definition. A struct hides field types that are private.
fn state(model: &Model, is_fixed: bool) -> (Option<TokenStream>, TokenStream) {
    let Model { runtime, class, .. } = model;
    let bases =
        model.bases.iter().map(|(Member { ty, .. }, _)| quote!(<#ty as #runtime::Storage>::State));
    if is_fixed && class.fields.iter().all(|field| is_primitive(&field.ty)) {
        // Their names may be aliases of anything.
        let fields = class.fields.iter().map(|field| &field.ty);
        return (None, quote!((#(#bases,)* #(#fields,)*)));
    }
    let (generics, arguments, bounds) = class.generics.split_for_impl();
    let (own, fields) =
        (model.struct_type(), class.fields.iter().map(|field| model.without_self(&field.ty)));
    let definition = quote! {
        #[allow(dead_code, missing_debug_implementations, unnameable_types)]
        #[repr(C)]
        pub struct __State #generics (::core::marker::PhantomData<fn() -> *const #own>, #(#bases,)* #(#fields,)*) #bounds;
    };
    (Some(definition), quote!(__State #arguments))
}
