//! The `macro_rules!` that the chain is made of, each with its fallback.

use super::fallback::{close, deferred, stand_in, unless_closed};
use crate::{
    model::Model,
    parse::{Mode, Struct},
    tokens::name_of,
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Visibility;

/// A name that `#[class]` and `#[methods]` can both derive.
fn shared_name(class: &Ident, role: &str) -> Ident {
    format_ident!("__{}_{role}", name_of(class), span = class.span())
}

fn struct_macro(class: &Ident) -> Ident {
    shared_name(class, "struct")
}

/// Closed by `#[class]`.
fn class_gate(class: &Ident) -> Ident {
    shared_name(class, "is_a_class")
}

/// Closed by the carrier of that base.
fn base_gate(id: u64, index: usize) -> Ident {
    format_ident!("__base{index}_{id:016x}")
}

/// Defines a macro that is named `alias` in the whole module, and is as visible as `vis`.
///
/// It lives in a module of its own, because rustc checks every later attribute and macro call
/// against each `macro_rules!` in textual scope, which takes quadratic time.
fn define(hidden: &Ident, vis: &Visibility, alias: &Ident, rules: TokenStream) -> TokenStream {
    let module = format_ident!("{hidden}_scope");
    let (export, inner) = match vis {
        Visibility::Public(_) => (quote!(#[macro_export]), quote!(pub)),
        _ => (quote!(), quote!(pub(crate))),
    };
    quote! {
        #[allow(non_local_definitions, non_snake_case, unreachable_pub, unused, clippy::redundant_pub_crate)]
        mod #module {
            #[doc(hidden)]
            #export
            macro_rules! #hidden { #rules }
            #inner use #hidden;
        }
        #[doc(hidden)]
        #[allow(unreachable_pub, unused_imports)]
        #vis use #module::#hidden as #alias;
    }
}

/// The first link: hands the block to the struct's macro.
pub fn from_methods(id: u64, class: &Ident, block: &TokenStream) -> TokenStream {
    // Only `#[class]` is told another path, and only fallbacks use this one.
    let runtime = quote!(::vtable_rt);
    let (target, gate) = (struct_macro(class), class_gate(class));

    // rustc reports a second block as a second definition of this name, and keeps the first.
    let only_block = shared_name(class, "takes_only_one_methods_block");
    let extra = deferred(&runtime, quote!($other), "stub", quote!({} $($block)*));
    let own = format_ident!("__block_{id:016x}");
    let rules = quote! {
        (#own $($block:tt)*) => { #target! { [] $($block)* } };
        ($other:ident $($block:tt)*) => { #extra };
    };
    let definition = define(&own, &Visibility::Inherited, &only_block, rules);

    let message = format!(
        "`{class}` is not a class of this module; add `#[class]` to its struct, or move this block beside it"
    );
    let error = syn::Error::new(class.span(), message).into_compile_error();
    let stub =
        deferred(&runtime, format_ident!("__stub_{id:016x}"), "stub", quote!({ #error } #block));
    let (closed, stand_in) = (close(&runtime, &gate), stand_in(&runtime, id, &target));
    let no_class = unless_closed(&runtime, &gate, quote!(#stub #closed #stand_in));
    quote!(#definition #only_block! { #own #block } #no_class)
}

/// Without a `#[methods]` block to call it, the macro is called with none.
fn define_struct_macro(
    runtime: &TokenStream,
    id: u64,
    class: &Ident,
    body: TokenStream,
) -> TokenStream {
    let (name, methods_gate) = (struct_macro(class), format_ident!("__methods_{id:016x}"));
    let (is_class, has_methods) =
        (close(runtime, class_gate(class)), close(runtime, &methods_gate));
    let rules = quote!(([] $($block:tt)*) => { #has_methods #body });
    let definition =
        define(&format_ident!("__struct_{id:016x}"), &Visibility::Inherited, &name, rules);
    let no_methods = unless_closed(runtime, &methods_gate, quote!(#name! { [] }));
    quote!(#definition #is_class #no_methods)
}

/// The struct's macro: adds the `declaration` to the block and calls the first base's carrier.
pub fn from_struct(
    runtime: &TokenStream,
    id: u64,
    class: &Struct,
    declaration: &TokenStream,
) -> TokenStream {
    let mode = Mode::Class;
    let request = quote!(#mode #id #declaration $($block)*);
    let paths: Vec<_> = class.bases.iter().map(|base| base.macro_path()).collect();
    define_struct_macro(runtime, id, &class.ident, call_in_turn(runtime, id, &paths, &request))
}

/// Passes `request` through these carriers to the last link.
pub fn call_in_turn(
    runtime: &TokenStream,
    id: u64,
    paths: &[TokenStream],
    request: &TokenStream,
) -> TokenStream {
    let last = quote!(#runtime::__private::with_target! { [] #request });
    let Some((first, rest)) = paths.split_first() else { return last };
    let (gate, gates) = (base_gate(id, 0), (1..).map(|index| base_gate(id, index)));
    let rest = rest.iter().zip(gates).map(|(path, gate)| quote!([#path] #gate));
    let fallback = unless_closed(runtime, &gate, last);
    quote!(#first! { [[#runtime] #gate #(#rest)*] #request } #fallback)
}

/// The struct's macro for an item that cannot be a class.
pub fn from_refused(
    runtime: &TokenStream,
    id: u64,
    name: &Ident,
    error: TokenStream,
) -> TokenStream {
    let stub = format_ident!("__stub_{id:016x}");
    let body = deferred(runtime, stub, "stub", quote!({ #error } $($block)*));
    define_struct_macro(runtime, id, name, body)
}

/// A macro under the class's own name, which adds its summaries to a subclass's request and calls
/// the next base's carrier or the last link.
pub fn carrier(model: &Model) -> TokenStream {
    let Struct { vis, ident, .. } = &model.class;
    carrier_of(vis, ident, model.own().id, &model.ancestry.encode())
}

/// The same for any type and text.
pub fn carrier_of(vis: &Visibility, ident: &Ident, id: u64, summaries: &str) -> TokenStream {
    let hidden = format_ident!("__class_{}_{id:016x}", name_of(ident));
    let runtime = quote!($($runtime)*);
    let closed = close(&runtime, quote!($own));
    let last = quote!(#runtime::__private::with_target! { [] #summaries $($request)* });
    let fallback = unless_closed(&runtime, quote!($gate), last.clone());
    let rules = quote! {
        ([[$($runtime:tt)*] $own:ident] $($request:tt)*) => { #closed #last };
        ([[$($runtime:tt)*] $own:ident [$($next:tt)*] $gate:ident $($chain:tt)*] $($request:tt)*) => {
            #closed
            $($next)*! { [[#runtime] $gate $($chain)*] #summaries $($request)* }
            #fallback
        };
    };
    define(&hidden, vis, ident, rules)
}

/// What the carrier of a base that never answered would have defined.
pub fn instead_of_base(model: &Model, index: usize) -> TokenStream {
    instead_of(&model.public, model.own().id, index, &model.class.bases[index].macro_path())
}

/// The same for the carrier at `path`, in any chain.
pub fn instead_of(runtime: &TokenStream, id: u64, index: usize, path: &TokenStream) -> TokenStream {
    let closed = close(runtime, base_gate(id, index));
    // Nothing can be defined in another module, so rustc reports a longer path as well.
    let name = syn::parse2::<Ident>(path.clone()).ok();
    let stand_in = name.map(|name| stand_in(runtime, id, &name));
    quote!(#closed #stand_in)
}
