//! Covariant results: which slots exist, and so what number every slot has.

use crate::{
    expand::{methods::virtuals::hidden_name, number},
    model::{Model, Words},
    parse::{Method, Signature},
    tokens::{find_ident, local, located, name_elided, pointee, replace_idents},
};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use std::{cell::LazyCell, collections::BTreeSet};
use syn::{Lifetime, Type};
use vtable_abi::{
    Abi, ClassId,
    tables::{LostSlot, Member, Position, Slot, lost_slots},
};

/// Numbers the words of a class, given an expression for its `EXTRAS`.
pub struct Numbering<'a> {
    runtime: &'a TokenStream,
    words: &'a Words,
    extras: TokenStream,
}

impl<'a> Numbering<'a> {
    pub fn new(model: &'a Model, words: &'a Words, class: &TokenStream) -> Self {
        let public = &model.public;
        Self { runtime: &model.runtime, words, extras: quote!(<#class as #public::Class>::EXTRAS) }
    }

    /// For the class's own methods.
    pub fn own(model: &'a Model) -> Self {
        Self::new(model, &model.words, &quote!(Self))
    }

    /// For its `const _` block, where no parameter may count.
    pub fn shared(model: &'a Model) -> Self {
        Self { extras: quote!(__class::Shared::EXTRAS), ..Self::own(model) }
    }

    fn is_certain(&self, word: usize) -> bool {
        self.words.extras.first().is_none_or(|&first| word < self.words.word(first))
    }

    /// How many words really precede this one.
    pub fn word(&self, word: usize) -> TokenStream {
        let (Self { runtime, extras, .. }, literal) = (self, number(word));
        match self.is_certain(word) {
            true => literal.into_token_stream(),
            false => quote!(#runtime::words_before(#extras, #literal)),
        }
    }

    pub fn start(&self, table: usize) -> TokenStream {
        self.word(self.words.starts[table])
    }

    /// How many slots a table really has, out of `len`.
    pub fn len(&self, table: usize, len: usize) -> TokenStream {
        if self.words.extras.iter().all(|extra| extra.table != table) {
            return number(len).into_token_stream();
        }
        let (end, start) = (self.word(self.words.starts[table] + len), self.start(table));
        quote!((#end - #start))
    }

    /// The real index of a slot in its table.
    pub fn slot(&self, position: Position) -> TokenStream {
        self.uncertain_slot(position).unwrap_or_else(|| number(position.slot).into_token_stream())
    }

    /// The same, unless it is certain to be the one in `position`.
    pub fn uncertain_slot(&self, position: Position) -> Option<TokenStream> {
        let is_before =
            |extra: &Position| extra.table == position.table && extra.slot <= position.slot;
        self.words.extras.iter().any(is_before).then_some(())?;
        let (Self { runtime, extras, .. }, word) = (self, self.words.word(position));
        let start = self.start(position.table);
        Some(quote!((const { #runtime::slot_word(#extras, #word) - #start })))
    }
}

impl Model {
    /// The `Thunk` type that converts the result of one method to that of another, unless they are
    /// known to be the same.
    pub fn conversion(
        &self,
        from: Member,
        to: Member,
        class_of: impl Fn(usize) -> TokenStream,
    ) -> Option<TokenStream> {
        let [own, other] =
            [from, to].map(|it| &self.ancestry.hierarchy[it.class].methods[it.method]);
        own.may_be_covariant_with(other).then(|| {
            let (runtime, class, method) = (&self.runtime, class_of(from.subobject), from.method);
            let base = self.object().within(from.subobject, to.subobject);
            quote!(#runtime::Converted<#class, #method, #base>)
        })
    }
}

/// The class that a result points to, with `'__any` for each lifetime that the call decides.
pub fn with_any_lifetime(class: &Type, signature: &Signature) -> TokenStream {
    let any = Lifetime::new("'__any", Span::call_site());
    replace_idents(name_elided(class.to_token_stream(), &any), &|name, is_lifetime| {
        let is_own = signature.lifetimes.iter().any(|own| own.ident == *name);
        (is_lifetime && is_own).then(|| any.ident.to_token_stream())
    })
}

fn borrows_from_call(method: &Method) -> bool {
    let class = method.signature.as_ref().and_then(|signature| {
        Some(with_any_lifetime(pointee(signature.output.as_ref()?)?, signature))
    });
    class.is_some_and(|class| find_ident(class, &|name| name == "__any").is_some())
}

/// Has rustc infer and check each conversion, once.
fn conversions(model: &Model) -> TokenStream {
    let (runtime, mut impls) = (&model.runtime, TokenStream::new());
    for (index, (method, resolved)) in model.block.methods.iter().zip(&model.resolved).enumerate() {
        let bases = resolved.covariant().map(|(base, inner)| model.subobject_within(base, inner));
        for base in BTreeSet::from_iter(bases) {
            let [returns, signature] =
                ["returns", "signature"].map(|it| hidden_name(it, &resolved.summary.key));
            let (header, class) = (
                model.impl_for_block(quote!(#runtime::Converts<#index, #base> for)),
                model.class_of(base),
            );
            let (any, span) = (local("any"), method.ident.span());
            let infer = |any| {
                let arguments = located(quote!(<#class>::#signature, #any), span);
                quote!(Self::#returns(#arguments).conversion())
            };
            let (inferred, universal) = (infer(quote!(&&())), located(infer(quote!(#any)), span));
            let route = located(quote!(#runtime::route_of(|| #inferred)), span);
            // The route is found for one lifetime, but the caller may choose any.
            let check = borrows_from_call(method).then(|| {
                located(
                    quote!(let _ = |#any: &&'static ()| #runtime::must_convert(#universal);),
                    span,
                )
            });
            impls.extend(quote!(#[doc(hidden)] unsafe #header {
                const ROUTE: #runtime::Route = {
                    #[allow(unused_imports)]
                    use #runtime::ToBase as _;
                    #check
                    #route
                };
            }));
        }
    }
    impls
}

/// Whether a covariant slot has to exist.
fn is_needed(model: &Model, Position { table, slot: index }: Position) -> TokenStream {
    let (Model { public, runtime, .. }, table) = (model, &model.tables().tables[table]);
    if let Some(origin) = table.origin
        && index < model.all_tables[origin.class].tables[origin.table].slots.len()
    {
        let words = Words::new(&model.all_tables[origin.class], model.target.abi);
        let extra = words.extra(Position { table: origin.table, slot: index });
        let base = model.static_class_of(origin.subobject);
        return quote!(<#base as #public::Class>::EXTRAS[#extra].is_needed);
    }
    let slot = table.slots[index];
    let overridden = table.slots[slot.merges_with.unwrap_or(index)];
    // An earlier slot with the same result can answer for a class with type parameters.
    let method = |it: Member| &model.ancestry.hierarchy[it.class].methods[it.method];
    let is_alike = |it: &Member| {
        let (other, own) = (method(*it), method(slot.declared));
        (&other.key, other.result) == (&own.key, own.result)
    };
    let from = table.slots.iter().map(|slot| slot.declared).find(is_alike).unwrap_or(slot.declared);
    match model.conversion(from, overridden.declared, |at| model.static_class_of(at)) {
        Some(conversion) => quote!(#runtime::moves_pointer::<#conversion>()),
        None => quote!(false),
    }
}

pub fn expand(model: &Model) -> TokenStream {
    let (conversions, extras) = (conversions(model), extras(model));
    quote!(#conversions #extras)
}

fn extras(model: &Model) -> Option<TokenStream> {
    let Model { runtime, words, .. } = model;
    words.extras.first()?;
    let extras = words.extras.iter().map(|&position| {
        let slot = model.tables().tables[position.table].slots[position.slot].merges_with;
        let merges_with = words.word(Position { slot: slot.unwrap_or_default(), ..position });
        let (word, is_needed) = (words.word(position), is_needed(model, position));
        quote!(#runtime::Extra { word: #word, merges_with: #merges_with, is_needed: #is_needed })
    });
    let checks = conflict_checks(model).chain(lost_slot_checks(model));
    Some(quote! {
        impl __class::Shared {
            const EXTRAS: &'static [#runtime::Extra] = &[#(#extras),*];
        }
        const _: () = { #(#checks)* };
    })
}

fn exists(model: &Model, position: Position) -> TokenStream {
    let extra = model.words.extra(position);
    quote!(__class::Shared::EXTRAS[#extra].is_needed)
}

/// The method that a slot is for, as a message names it.
fn declarer(model: &Model, Position { table, slot }: Position) -> String {
    let Member { class, method, .. } = model.tables().tables[table].slots[slot].declared;
    format!("`{}::{}`", model.ancestry[class].name, model.ancestry.method(class, method).key)
}

fn refuse_if(model: &Model, condition: &TokenStream, message: &str) -> TokenStream {
    located(quote!(::core::assert!(!#condition, "{}", #message);), model.class.ident.span())
}

fn conflict_checks(model: &Model) -> impl Iterator<Item = TokenStream> {
    model.tables().conflicts.iter().map(|&(first, second)| {
        let [one, other] = [first, second].map(|it| declarer(model, it));
        let message = format!("the Microsoft ABI cannot give one virtual base the covariant results of both {one} and {other}; make one of them return the base's type");
        let [first, second] = [first, second].map(|it| exists(model, it));
        refuse_if(model, &quote!((#first && #second)), &message)
    })
}

/// Refuses a class that C++ knows if clang-cl would give an override of it another slot. Its table
/// then fails to extend that of a base, so there is nothing right to match.
fn lost_slot_checks(model: &Model) -> Vec<TokenStream> {
    if model.target.abi != Abi::Microsoft || !model.ancestry.is_named(model.id) {
        return Vec::new();
    }
    let (object, mut checks) = (model.object(), Vec::new());
    let reported = LazyCell::new(|| reported_by_bases(model));
    for (table, content) in model.tables().tables.iter().enumerate() {
        let is_own =
            |it: &&Position| it.table == table && content.slots[it.slot].declared.subobject == 0;
        let own: Vec<_> =
            model.words.extras.iter().filter(is_own).map(|&it| exists(model, it)).collect();
        let mut lost = if own.is_empty() { Vec::new() } else { lost_slots(&object, content) };
        lost.retain(|it| !reported.contains(&content.slots[it.slot].identity()));
        let asserts = lost.iter().map(|LostSlot { slot, is_lost_alone, reversed_by }| {
            let at = |&slot: &usize| Position { table, slot };
            let method = declarer(model, at(slot));
            let message = format!("clang-cl loses the covariant slot of {method} in this class, and misnumbers those after it; wherever several bases lead to the shared one, list first the one that has that method, in both languages");
            let (slot, others) = (exists(model, at(slot)), reversed_by.iter().map(|it| exists(model, at(it))));
            refuse_if(model, &quote!((#slot && #is_lost_alone != (false #(|| #others)*))), &message)
        });
        checks.extend(lost.first().map(|_| quote!(if #(#own)||* { #(#asserts)* })));
    }
    checks
}

/// The slots whose loss a base has refused, if they exist at all.
fn reported_by_bases(model: &Model) -> BTreeSet<(ClassId, usize)> {
    let mut reported = BTreeSet::new();
    for base in (0..model.id).filter(|&base| model.ancestry.is_named(base)) {
        let object = model.ancestry.hierarchy.object(base);
        for table in &model.all_tables[base].tables {
            let own = || table.slots.iter().filter(|slot| slot.declared.subobject == 0);
            let mut lost = lost_slots(&object, table);
            lost.retain(|it| it.is_lost_alone && it.reversed_by.is_empty());
            let slots = lost.iter().map(|it| &table.slots[it.slot]);
            let overridden =
                slots.filter(|slot| own().any(|it| it.merges_with == slot.merges_with));
            reported.extend(overridden.map(Slot::identity));
        }
    }
    reported
}
