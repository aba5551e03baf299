//! What a partial class states, and the real tables behind it and its subclasses.

use super::{
    call::function::symbol_address,
    option,
    tables::{covariance::Numbering, forward},
};
use crate::{
    direct,
    model::Model,
    parse::{Kind, Method, Stated},
    tokens::{local, located},
};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use std::{collections::BTreeSet, iter, ptr};
use vtable_abi::{
    Abi, DESTRUCTOR,
    tables::{Position, Role},
};

/// A `resolve(…)`, with the member that has it and what it finds.
type Resolver<'a> = (&'a Stated, Option<&'a Method>, &'static str);

fn resolvers(model: &Model) -> impl Iterator<Item = Resolver<'_>> {
    let tables = model.partial.tables.iter().map(|it| (it, None, "table"));
    let end = model.partial.slots.iter().map(|it| (it, None, "number of slots"));
    let of_methods = model.block.methods.iter().flat_map(|method| {
        let slot = method.options.slot.iter().map(move |it| (it, Some(method), "slot"));
        slot.chain(method.options.address.iter().map(move |it| (it, Some(method), "address")))
    });
    tables.chain(end).chain(of_methods).filter(|(stated, ..)| stated.is_resolved)
}

fn index_of(model: &Model, stated: &Stated) -> usize {
    resolvers(model).take_while(|(other, ..)| !ptr::eq(*other, stated)).count()
}

/// A `SlotNumber`, for the class's `const _` block.
fn slot_number(model: &Model, stated: &Stated) -> TokenStream {
    let (runtime, expression, index) =
        (&model.runtime, &stated.expression, index_of(model, stated));
    match stated.is_resolved {
        true => quote!(#runtime::SlotNumber::found(&__RESOLVERS[#index])),
        false => quote!(#runtime::SlotNumber::fixed(#expression)),
    }
}

impl Model {
    /// The real index of a slot of the class's own tables.
    pub(super) fn slot_index(&self, position: Position) -> TokenStream {
        let (public, table) = (&self.public, position.table);
        let dense = Numbering::own(self).slot(position);
        match self.has_partial_part() {
            true => {
                quote!((const { <Self as #public::Class>::INFO.slot_number(#table, #dense) }).get())
            }
            false => dense,
        }
    }

    /// What a resolver finds, as a `*const ()`.
    fn resolved_address(&self, stated: &Stated) -> TokenStream {
        let (public, index) = (&self.public, index_of(self, stated));
        quote!((const { <Self as #public::Class>::INFO.resolver(#index) }).address())
    }

    /// The function that a method's `address` or `link_name` leads to, as a `*const ()`.
    pub(super) fn linked_address(&self, method: &Method) -> Option<TokenStream> {
        let resolved = method.options.address.as_ref().map(|it| self.resolved_address(it));
        resolved.or_else(|| method.link_name.as_ref().map(symbol_address))
    }
}

/// The arguments that `Plan::partial` takes after those of `Plan::new`.
pub fn stated_layout(model: &Model) -> TokenStream {
    let value = |stated: &Option<Stated>| option(stated.as_ref().map(|it| &it.expression));
    let bases = model.bases.iter().map(|(base, _)| value(&base.at));
    let (fields, size) = (model.class.data().map(|it| value(&it.at)), value(&model.partial.size));
    let runtime = &model.runtime;
    quote!(#runtime::Stated { bases: &[#(#bases),*], fields: &[#(#fields),*], size: #size })
}

/// The virtual methods that are called through the first table, each with its slot there.
fn in_first_table(model: &Model) -> impl Iterator<Item = (&Method, Position)> {
    let sites = model.block.methods.iter().zip(&model.tables().call_sites);
    sites.filter_map(|(method, site)| Some((method, site.filter(|site| site.table == 0)?)))
}

/// A reference to the `Partial` for its `ClassInfo`.
pub fn description(model: &Model) -> Option<TokenStream> {
    model.is_partial().then_some(())?;
    let (runtime, numbering) = (&model.runtime, Numbering::shared(model));
    let slots = in_first_table(model).filter_map(|(method, site)| {
        let (dense, number) =
            (numbering.slot(site), slot_number(model, method.options.slot.as_ref()?));
        Some(quote!((#dense, #number)))
    });
    let end = option(model.partial.slots.as_ref().map(|it| slot_number(model, it)));
    let destructor = option(model.destructor_in_table().map(|position| {
        let (table, dense) = (position.table, numbering.slot(position));
        quote!((#table, #dense))
    }));
    let resolvers = resolvers(model).next().map_or(quote!(&[]), |_| quote!(&__RESOLVERS));
    Some(quote!(&const {
        #runtime::Partial { slots: &[#(#slots),*], end: #end, destructor: #destructor, resolvers: #resolvers }
    }))
}

/// The items for the class's `const _` block.
pub fn expand(model: &Model) -> Option<TokenStream> {
    let runtime = &model.runtime;
    if !model.is_partial() {
        return has_real_tables(model).then(
            || quote!(static __INHERITED: #runtime::Inherited = #runtime::Inherited::new();),
        );
    }
    let define = |(stated, method, what): Resolver<'_>| {
        let class = &model.own().name;
        let member = method.map_or(class.clone(), |it| format!("{class}::{}", it.name()));
        let found = if what.contains("slot") { quote!(FoundNumber) } else { quote!(FoundAddress) };
        let (found, expression) =
            (located(quote!(#runtime::#found::found), stated.span), &stated.expression);
        quote!(#runtime::Resolver::new(#member, #what, || #found(#expression)))
    };
    let resolvers: Vec<_> = resolvers(model).map(define).collect();
    let count = resolvers.len();
    let resolvers = (count > 0)
        .then(|| quote!(static __RESOLVERS: [#runtime::Resolver; #count] = [#(#resolvers),*];));
    let checks = (!model.own().flags.is_broken).then(|| checks(model));
    Some(quote!(#resolvers #checks))
}

/// Constants that fail at the token of each number that cannot be right.
fn checks(model: &Model) -> TokenStream {
    let (runtime, numbering) = (&model.runtime, Numbering::shared(model));
    let mut checks = TokenStream::new();
    let mut require = |span: Span, check: TokenStream| {
        let function = located(quote!(#runtime::require), span);
        checks.extend(quote_spanned!(span=> const _: () = #function(#check);));
    };
    let (record, info) = (quote!(__class::Shared::RECORD), quote!(__class::INFO));
    for (index, (base, _)) in model.bases.iter().enumerate() {
        if let Some(Stated { span, .. }) = base.at {
            require(span, quote!(#record.check_base(#index)));
        }
    }
    for (index, field) in model.class.data().enumerate() {
        if let Some(Stated { span, expression, .. }) = &field.at {
            require(*span, quote!(#record.check_field(#index, #expression)));
        }
    }
    if let Some(Stated { span, expression, .. }) = &model.partial.size {
        require(*span, quote!(#record.check_size(#expression)));
    }
    if let Some(Stated { span, .. }) = model.partial.slots {
        require(span, quote!(#info.check_table_end()));
    }
    for (method, site) in in_first_table(model) {
        let (stated, dense) = (method.options.slot.as_ref(), numbering.slot(site));
        let is_pair = model.tables().tables[0].slots[site.slot].role == Role::CompleteDestructor;
        let (width, is_override) = (1 + usize::from(is_pair), method.kind == Kind::Override);
        let number = option(stated.map(|it| slot_number(model, it)));
        let span = stated.map_or(method.ident.span(), |it| it.span);
        require(span, quote!(#info.check_slot((#dense, #width), #number, #is_override)));
    }
    checks
}

/// Whether its objects get C++'s tables or copies of them, and not those that we assemble.
pub fn has_real_tables(model: &Model) -> bool {
    let count = model.tables().tables.len();
    (0..count).any(|table| model.is_partial() || model.real_origin(table).is_some())
}

/// The body of `set_vptrs`.
pub fn set_vptrs(model: &Model) -> TokenStream {
    let (Model { public, runtime, .. }, this) = (model, local("this"));
    let set = |table: usize| {
        let address = match model.is_partial() {
            true => quote!(<Self as #public::Class>::real_table(#table)),
            false => quote!(__INHERITED.table::<Self>(#table)),
        };
        quote!(#runtime::set_real_vptr::<Self, #table>(#this, #address);)
    };
    (0..model.tables().tables.len()).map(set).collect()
}

/// Slot 0 of the table that C++ made for a table of the class, or for the one that it extends.
fn real_table(model: &Model, table: usize) -> Option<TokenStream> {
    let (Model { public, runtime, .. }, own) = (model, model.own());
    if !model.is_partial() {
        let origin = model.real_origin(table)?;
        let (base, theirs) = (model.class_of(origin.subobject), origin.table);
        return Some(quote!(<#base as #public::Class>::real_table(#theirs)));
    }
    if let Some(stated) = model.partial.tables.get(table) {
        let address = model.resolved_address(stated);
        return Some(quote!(#address.cast()));
    }
    if !own.flags.is_named {
        let name = &own.name;
        return Some(quote!(#runtime::no_table(#name)));
    }
    let symbol = forward::data_address(model, &model.table_symbols()[table].symbol);
    let symbol = quote!((unsafe { #symbol }).cast_const().cast());
    Some(match model.target.abi {
        Abi::Itanium => quote!(#runtime::in_table_group::<Self, #table>(#symbol)),
        Abi::Microsoft => symbol,
    })
}

/// The items of `impl Class`.
pub fn class_items(model: &Model) -> TokenStream {
    let zeroed = model.partial.is_zeroed.then(|| {
        quote!(
            const IS_ZEROED: bool = true;
        )
    });
    let has_partial_part = model.has_partial_part().then(|| {
        quote!(
            const HAS_PARTIAL_PART: bool = true;
        )
    });
    let flags = quote!(#zeroed #has_partial_part);
    if !has_real_tables(model) {
        return flags;
    }
    let (runtime, table) = (&model.runtime, local("table"));
    let arms = (0..model.tables().tables.len())
        .filter_map(|index| real_table(model, index).map(|address| quote!(#index => #address,)));
    let needs = if model.is_partial() {
        let is_needed = |(_, method, what): &Resolver<'_>| {
            method.map_or(*what == "table", Method::is_destructor)
        };
        let needed = resolvers(model).filter(is_needed).map(|(it, ..)| model.resolved_address(it));
        quote!(#(#needed;)*)
    } else {
        quote!(__INHERITED.table::<Self>(0);)
    };
    quote! {
        #flags
        #[inline(always)]
        fn prepare() { #needs }
        #[inline]
        #[allow(unused_unsafe)]
        fn real_table(#table: usize) -> *const #runtime::Word {
            match #table { #(#arms)* _ => ::core::ptr::null() }
        }
    }
}

/// Keeps `direct!` from reaching a base's body of a method that the class may override unseen.
pub fn hidden_overrides(model: &Model) -> TokenStream {
    let (runtime, ancestry) = (&model.runtime, &model.ancestry);
    let first_base = |class| ancestry.hierarchy[class].bases.first().map(|base| base.class);
    // A partial base hides those of its own bases.
    let next = |&class: &_| first_base(class).filter(|_| !ancestry[class].flags.is_partial);
    let bases = iter::successors(first_base(model.id).filter(|_| model.is_partial()), next);
    let methods = bases.flat_map(|base| &ancestry[base].methods).filter(|method| {
        method.flags.is_virtual
            && method.key != DESTRUCTOR
            && model.own().methods.iter().all(|own| own.key != method.key)
    });
    let hide = |key: &String| {
        let name = direct::body_name(&format_ident!("{key}"));
        quote!(pub fn #name(&self) -> ! where for<'__any> Self: #runtime::Redeclared<'__any> { loop {} })
    };
    methods.map(|method| &method.key).collect::<BTreeSet<_>>().into_iter().map(hide).collect()
}
