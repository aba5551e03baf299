//! The tables: their descriptions, and the words built from those.

pub mod assembly;
pub mod construction;
pub mod covariance;
pub mod forward;
pub mod info;
mod slots;

use super::{number, option};
use crate::model::Model;
use assembly::quoted;
use covariance::Numbering;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use slots::Filling;
use vtable_abi::{
    Abi, DESTRUCTOR, Object, Os,
    own_slot::{OwnSlot, SlotKind},
    rtti::Rtti,
    tables::{Origin, Position, Role, Slot, Table, Thunk},
};

pub const TABLES: &str = "__TABLES";

/// The slots of a table that are no copies of its origin's.
pub fn own_slots(table: &Table) -> impl Iterator<Item = usize> {
    (0..table.slots.len()).filter(|&slot| !table.slots[slot].is_inherited)
}

fn own_fillings(model: &Model, table: usize) -> impl Iterator<Item = Filling> {
    own_slots(&model.tables().tables[table])
        .map(move |slot| Filling::own(model, Position { table, slot }))
}

/// The word of slot 0 of a table. The instance of a generic class follows the first.
pub fn start(model: &Model, table: usize) -> TokenStream {
    let start = Numbering::shared(model).start(table);
    if table > 0 && model.has_instance_id() { quote!((#start + 1)) } else { start }
}

/// The subobjects that `ClassInfo::base` numbers.
fn listed_bases(model: &Model, object: &Object<'_>) -> Vec<usize> {
    object.bases(0).chain(model.tables().virtual_bases.iter().map(|base| base.subobject)).collect()
}

/// A `TableInfo` for each table.
pub fn descriptions(model: &Model) -> Vec<TokenStream> {
    let (runtime, object) = (&model.runtime, model.object());
    let (numbering, bases) = (Numbering::shared(model), listed_bases(model, &object));
    let method_of =
        |slot: &Slot| model.ancestry.method(slot.overrider.class, slot.overrider.method);
    let name_of = |slot: &Slot| match &*method_of(slot).key {
        DESTRUCTOR => "drop".to_owned(),
        key => key.to_owned(),
    };
    let describe_slot = |Filling { slot, position, .. }: Filling| {
        let kind = match slot.role {
            _ if slot.thunk == Thunk::Unused => SlotKind::Unused,
            Role::Method if method_of(&slot).flags.is_pure => SlotKind::Pure,
            Role::Method => SlotKind::Method,
            Role::CompleteDestructor => SlotKind::CompleteDestructor,
            Role::DeletingDestructor => SlotKind::DeletingDestructor,
            Role::ScalarDeletingDestructor => SlotKind::ScalarDeletingDestructor,
        };
        let pack =
            |index| number(OwnSlot { index, name_len: name_of(&slot).len(), kind }.pack() as usize);
        position.map(|position| match numbering.uncertain_slot(position) {
            Some(index) => {
                let rest = pack(0);
                quote!(#rest + #index as u32)
            }
            None => pack(position.slot).into_token_stream(),
        })
    };
    let describe_thunk = |(index, filling): (usize, Filling)| {
        let overrider = filling.slot.overrider;
        let this = model.all_tables[overrider.class].this_of(overrider.method, model.target.abi);
        let thunk = filling.thunk(model, &object);
        (thunk.is_some() || overrider.subobject != 0).then_some(())?;
        let record = match overrider.subobject {
            0 => quote!(Self),
            base => {
                let class = model.static_class_of(base);
                quote!(<#class as #runtime::Storage>)
            }
        };
        let within = if this == 0 { quote!(0) } else { quote!(#record::RECORD.offset_of(#this)) };
        let (index, class) = (number(index), &model.ancestry[overrider.class].name);
        let thunk = thunk.unwrap_or_else(|| quote!(#runtime::Stay));
        Some(
            quote!(#runtime::OwnThunk(#index, #class, <#thunk as #runtime::Thunk>::ADJUSTMENT, #within)),
        )
    };
    let describe = |(index, table): (usize, &Table)| {
        let (start, len) = (start(model, index), numbering.len(index, table.slots.len()));
        let (offsets, subobject) = (number(table.offsets.len()), table.subobject);
        let route = match subobject {
            0 => quote!(HERE),
            _ => quote!(to(Self::RECORD, #subobject)),
        };
        let origin = option(table.origin.map(|Origin { subobject, table, .. }| {
            let (base, table) =
                (bases.iter().position(|&it| it == subobject).map(number), number(table));
            quote!((#base, #table))
        }));
        let own = own_fillings(model, index).map(describe_slot);
        let names: String = own_fillings(model, index).map(|it| name_of(&it.slot)).collect();
        let thunks = own_fillings(model, index).enumerate().filter_map(describe_thunk);
        quote!(#runtime::TableInfo {
            start: #start, len: #len, offsets: #offsets, route: #runtime::Route::#route,
            origin: #origin, own: &[#(#own),*], names: #names, thunks: &[#(#thunks),*],
        })
    };
    model.tables().tables.iter().enumerate().map(describe).collect()
}

/// The address of an RTTI record, as a `*const u8`.
pub fn record_address(label: &str) -> TokenStream {
    quote!({ unsafe extern "C" { #[link_name = #label] static RTTI: u8; } &raw const RTTI })
}

/// The `Prefix` of a table whose subobjects are numbered as in the class of `level`.
pub fn prefix(object: &Object<'_>, level: usize, table: &Table, start: TokenStream) -> TokenStream {
    let embed = |subobject| object.embed(level, subobject);
    let subobjects = [0, table.subobject].into_iter().chain(table.offsets.iter().copied());
    let bytes: Vec<_> = subobjects.flat_map(|it| (embed(it) as u16).to_be_bytes()).collect();
    let bytes = Literal::byte_string(&bytes);
    quote!((#start, #bytes))
}

/// Adds the numbers that virtual bases put before Itanium's tables.
pub fn with_prefixes(
    model: &Model,
    words: TokenStream,
    prefixes: impl Iterator<Item = TokenStream>,
) -> TokenStream {
    if !model.has_virtual_bases() || model.target.abi != Abi::Itanium {
        return words;
    }
    let (runtime, count) = (&model.runtime, model.ancestry.hierarchy.subobject_count(model.id));
    quote!(#runtime::with_prefixes(#words, &#runtime::offsets::<#count>(<Self as #runtime::Storage>::RECORD), &[#(#prefixes),*]))
}

/// Whether the tables are a static. Those of a template cannot be, and those of an `extern` class
/// refer to C++ symbols that only its subclasses should need.
fn is_static(model: &Model) -> bool {
    !model.class.is_template() && !model.own().flags.is_extern
}

/// Defines an array of words for the class.
pub fn define(
    model: &Model,
    name: &str,
    len: &TokenStream,
    value: &TokenStream,
    symbol: Option<String>,
) -> TokenStream {
    let (runtime, header) = (&model.runtime, model.impl_for_block(quote!()));
    let name = format_ident!("{name}");
    let definition = is_static(model).then(|| {
        let ty = model.as_static(quote!(Self));
        let rest = quote!([#runtime::Word; #len] = <#ty>::#name;);
        match symbol {
            Some(symbol) => with_symbol(model, &symbol, &name, &rest),
            None => quote!(static #name: #rest),
        }
    });
    quote!(#header { const #name: [#runtime::Word; #len] = #value; } #definition)
}

/// Defines the static `name` and a symbol for it. Another class may have the same symbol, and our
/// constructors must never get that class's tables.
fn with_symbol(model: &Model, symbol: &str, name: &Ident, rest: &TokenStream) -> TokenStream {
    if !model.own().flags.is_final {
        return quote!(static #name: #rest #[unsafe(export_name = #symbol)] static __FOR_CPP: #rest);
    }
    // Casts compare this address, so a copy will not do. The anchor brings the definition out of
    // its archive, where a second one is an error, and no other shared library can replace it.
    let protect = (model.target.os == Os::Linux).then(|| {
        let directive = format!(".protected {}", quoted(model.target, symbol));
        quote!(
            mod __protect {
                ::core::arch::global_asm!(#directive);
            }
        )
    });
    quote! {
        #[unsafe(export_name = #symbol)]
        static #name: #rest
        #[used]
        static __ANCHOR: u8 = 0;
        #protect
    }
}

/// The address of what [`define`] defined.
pub fn reference(model: &Model, name: &str) -> TokenStream {
    let name = format_ident!("{name}");
    if is_static(model) { quote!(&#name) } else { quote!(&Self::#name) }
}

pub fn expand(model: &Model, rtti: &Rtti) -> Option<TokenStream> {
    let (Model { runtime, public, .. }, tables, object) =
        (model, &model.tables().tables, model.object());
    tables.first()?;
    let words = Numbering::shared(model).word(model.words.count);
    if model.is_partial() {
        // Its functions are in the real tables.
        return Some(define(model, TABLES, &words, &quote!([#runtime::Word::NULL; #words]), None));
    }
    let bases = listed_bases(model, &object).into_iter().map(|base| {
        let class = model.static_class_of(base);
        let is_origin = |table: &Table| table.origin.is_some_and(|origin| origin.subobject == base);
        if tables.iter().any(is_origin) {
            quote!(<#class as #public::Class>::TABLES)
        } else {
            quote!(&[])
        }
    });
    let records = rtti.table_records.iter().map(|label| record_address(label));
    let fillings = (0..tables.len()).flat_map(|table| own_fillings(model, table));
    let functions = fillings.map(|filling| filling.function(model, &object));
    let assembled = quote!(#runtime::assemble(
        &__class::INFO,
        &[#(#bases),*],
        &[#(#records),*],
        &[#(#functions),*],
        <Self as #public::Class>::INSTANCE,
    ));
    let prefixes =
        tables.iter().enumerate().map(|(at, it)| prefix(&object, 0, it, start(model, at)));
    let read_word = |class: usize, ty| {
        model.all_tables[class].tables.first().map(|_| quote!(<#ty as #public::Class>::TABLES[0]))
    };
    let value = model.after_ancestors(&read_word, with_prefixes(model, assembled, prefixes));
    let len = if model.has_instance_id() { quote!(#words + 1) } else { words };
    Some(define(model, TABLES, &len, &value, table_symbol(model)))
}

/// clang casts to a final class by comparing the vptr with the class's table symbol, and an
/// inline constructor of an exported class stores it.
fn table_symbol(model: &Model) -> Option<String> {
    let flags = model.own().flags;
    ((flags.is_final || flags.is_exported) && flags.is_named && model.target.abi == Abi::Itanium)
        .then(|| model.table_symbols().swap_remove(0).symbol)
        .filter(|_| !model.has_partial_part())
}

impl Model {
    pub(super) fn table_symbols(&self) -> Vec<vtable_abi::names::TableSymbol> {
        vtable_abi::names::table_symbols(
            &self.ancestry.hierarchy,
            &self.all_tables,
            self.id,
            self.target,
        )
    }
}
