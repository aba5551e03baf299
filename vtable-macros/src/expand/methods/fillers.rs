//! The functions that go in the slots of a class's own methods.
//!
//! A body goes there as it is, unless the slot needs a thunk, a panic guard or another signature;
//! then `__entry_f` does, which is generic in its thunk. A body in C++ goes there by its symbol, or
//! else by a jump through C++'s own table.

use super::virtuals::Virtual;
use crate::{
    direct,
    expand::{
        call::{Return, function::symbol_address},
        tables::{forward, own_slots},
    },
    model::Model,
    parse::Kind,
    tokens::located,
};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use vtable_abi::tables::{Position, Role, Slot, Thunk};

/// C++'s table has only a vtordisp thunk for such a method, which is of no use from elsewhere.
const NEEDS_LINK_NAME: &str = "the Microsoft ABI needs its symbol for that; add `#[link_name]`";

fn overrider_at(
    model: &Model,
    Position { table, slot }: Position,
) -> Option<(Virtual<'_>, Filler)> {
    let table = &model.tables().tables[table];
    let slot = table.slots[slot];
    let is_own =
        slot.overrider.subobject == 0 && slot.role == Role::Method && slot.thunk != Thunk::Unused;
    let method = model.block.methods.get(slot.overrider.method).filter(|_| is_own)?;
    let method = Virtual::new(model, slot.overrider.method, method.signature.as_ref()?);
    let filler = method.filler_of(table.subobject, &slot);
    Some((method, filler))
}

/// The `*const ()` for a slot of the class's own tables that runs a method of its own. `None` if
/// it has to convert the result.
pub fn own_function(model: &Model, position: Position, step: &TokenStream) -> Option<TokenStream> {
    let (method, filler) = overrider_at(model, position)?;
    let address = |name: Ident| quote!(Self::#name as *const ());
    Some(match filler {
        Filler::Abort => address(method.hidden_name("abort")),
        Filler::Body => address(direct::body_name(&method.method.ident)),
        Filler::Symbol => symbol_address(&method.method.link_name),
        Filler::Forwarder => forward::forwarder(model, position),
        Filler::Entry => method.entry_address(step),
        Filler::Converter => return None,
    })
}

/// Defines what [`own_function`] needs, and the functions from which subclasses make thunks.
pub fn slot_functions(model: &Model) -> TokenStream {
    let (mut items, mut has_entry) = (TokenStream::new(), vec![false; model.block.methods.len()]);
    for (table, contents) in
        model.tables().tables.iter().enumerate().filter(|_| !model.is_partial())
    {
        let mut has_jump = false;
        for (method, filler) in
            own_slots(contents).filter_map(|slot| overrider_at(model, Position { table, slot }))
        {
            has_jump |= filler == Filler::Forwarder;
            has_entry[method.index] |= filler == Filler::Entry;
        }
        items.extend(has_jump.then(|| forward::jump(model, table)));
    }
    for (index, method) in model.block.methods.iter().enumerate() {
        let signature = method
            .signature
            .as_ref()
            .filter(|_| method.kind != Kind::Plain && !method.is_destructor());
        items.extend(signature.map(|it| Virtual::new(model, index, it).entries(has_entry[index])));
    }
    items
}

#[derive(PartialEq, Eq)]
enum Filler {
    Forwarder,
    Abort,
    Body,
    Symbol,
    Entry,
    Converter,
}

impl Virtual<'_> {
    pub(super) fn slot_has_vtordisp(&self) -> bool {
        let Position { table, slot } = self.call_site().0;
        self.model.tables().tables[table].slots[slot].thunk != Thunk::Fixed
    }

    /// Why a function of ours cannot pass a call on to the body in C++, if it cannot.
    fn obstacle(&self) -> Option<&'static str> {
        if self.method.body.is_some() || self.aborts() {
            None
        } else if self.flags.is_variadic || self.signature.has_objects() {
            Some("Rust cannot pass its arguments on; override it")
        } else {
            (self.method.link_name.is_none() && self.slot_has_vtordisp()).then_some(NEEDS_LINK_NAME)
        }
    }

    /// What goes in a slot of the table of `subobject`.
    fn filler_of(&self, subobject: usize, slot: &Slot) -> Filler {
        let declared =
            &self.model.ancestry.hierarchy[slot.declared.class].methods[slot.declared.method];
        let is_converted = self.model.ancestry.hierarchy[self.model.id].methods[self.index]
            .may_be_covariant_with(declared);
        let is_direct = slot.thunk == Thunk::Fixed && !is_converted;
        let is_in_cpp = self.method.body.is_none();
        if self.aborts() {
            Filler::Abort
        } else if self.method.link_name.is_some() && is_direct && subobject == self.call_site().1 {
            Filler::Symbol
        } else if is_in_cpp && (self.method.link_name.is_none() || self.obstacle().is_some()) {
            Filler::Forwarder
        } else if is_converted {
            Filler::Converter
        } else if is_direct && subobject == 0 && self.fits_slot() {
            Filler::Body
        } else {
            Filler::Entry
        }
    }

    fn entry_name(&self, returns: Return) -> Ident {
        self.hidden_name(match returns {
            Return::Value => "entry",
            Return::Pointer => "entryout",
            Return::Converted => "entrybase",
        })
    }

    /// The `*const ()` of the entry function with this thunk.
    fn entry_address(&self, step: &TokenStream) -> TokenStream {
        let [by_value, by_pointer] = [Return::Value, Return::Pointer].map(|returns| {
            let name = self.entry_name(returns);
            quote!(Self::#name::<#step> as *const ())
        });
        match self.call.possibly_indirect().map(|ty| self.call.is_record(ty)) {
            Some(is_record) => quote!(if #is_record { #by_pointer } else { #by_value }),
            None => by_value,
        }
    }

    /// The functions that slots need besides the body. A subclass that moves a virtual base may
    /// need a thunk that this class has no use for, so those are generic.
    fn entries(&self, has_entry: bool) -> TokenStream {
        let (runtime, class, method) =
            (&self.model.runtime, &self.model.own().name, self.method.name());
        let is_lent = self.model.has_virtual_bases() && !self.model.own().flags.is_final;
        let has_body = !self.aborts() && self.obstacle().is_none();
        let wanted = [
            (Return::Value, has_entry || is_lent),
            (Return::Pointer, (has_entry || is_lent) && self.call.possibly_indirect().is_some()),
            (Return::Converted, self.is_covariant()),
        ];
        let mut items = TokenStream::new();
        for (returns, _) in wanted.into_iter().filter(|&(_, is_wanted)| is_wanted && has_body) {
            let guard = self.is_guarded().then(|| quote!(#runtime::PanicGuard(#class, #method)));
            let body = self.call.body_name(&self.method.ident);
            items.extend(self.call.entry(&self.entry_name(returns), &body, None, guard, returns));
        }
        let abort = self.hidden_name("abort");
        if self.aborts() {
            // Like its tables, the functions of an `extern` class exist only where they are used.
            let lazily = self.model.own().flags.is_extern.then(|| quote!(#[inline]));
            items.extend(quote!(#lazily extern "C" fn #abort() -> ! { #runtime::pure_virtual_call(#class, #method) }));
        }
        let address = |entry: TokenStream| match self.obstacle() {
            _ if self.aborts() => quote!(Self::#abort as *const ()),
            Some(fix) => {
                let message = format!(
                    "a subclass needs a thunk to the C++ body of `{class}::{method}`, but {fix}"
                );
                located(quote!(::core::panic!("{}", #message)), self.method.ident.span())
            }
            None => entry,
        };
        if is_lent {
            let (name, address) =
                (self.hidden_name("slot"), address(self.entry_address(&quote!(__Step))));
            items.extend(
                quote!(pub const fn #name<__Step: #runtime::Thunk>() -> *const () { #address }),
            );
        }
        if self.is_covariant() {
            let (name, entry) = (self.hidden_name("converted"), self.entry_name(Return::Converted));
            let address = address(quote!(Self::#entry::<__Step, __Conversion> as *const ()));
            items.extend(quote!(pub const fn #name<__Step: #runtime::Thunk, __Conversion: #runtime::Thunk>() -> *const () { #address }));
        }
        items
    }
}
