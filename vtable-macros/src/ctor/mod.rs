//! `ctor!`.

mod entries;
mod supply;

pub use supply::supply_members;

use crate::tokens::{is_punct, local, located, name_of, unwrapped};
use entries::{Entry, Members};
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{
    Expr, Path, PathArguments, UnOp,
    parse::{Parse, ParseStream},
    spanned::Spanned,
    token,
};

struct Input {
    runtime: TokenTree,
    members: Option<Members>,
    class: Path,
    entries: Vec<Entry>,
}

impl Parse for Input {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let runtime = input.parse()?;
        let members = input.peek(token::Bracket).then(|| input.parse()).transpose()?;
        let mut class: Path = syn::parse2(input.parse::<Group>()?.stream())?;
        for segment in &mut class.segments {
            if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                arguments.colon2_token.get_or_insert_default();
            }
        }
        let mut entries = Vec::new();
        while !input.is_empty() {
            entries.push(input.parse()?);
        }
        Ok(Self { runtime, members, class, entries })
    }
}

pub fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let Input { runtime: public, members, class, mut entries } = syn::parse2(input)?;
    let runtime = quote!(#public::__private);
    let order_check = match members.map(|members| entries::sort(&mut entries, &members, &class)) {
        Some(Ok(())) => None,
        Some(Err(error)) => {
            let error = error.into_compile_error();
            let uses = entries
                .iter()
                .map(|Entry { attrs, value, .. }| quote!(#(#attrs)* let _ = &#value;));
            return Ok(
                quote!({ #error #public::Constructor::<#class, _, _>::new(move |_| { #(#uses)* loop {} }) }),
            );
        }
        None => {
            entries::move_virtual_bases_first(&mut entries);
            let names = entries.iter().map(|Entry { attrs, name, .. }| {
                let name = name_of(name);
                quote!(#(#attrs)* #name)
            });
            Some(
                quote_spanned!(class.span()=> const { #runtime::check_entry_order(<#class as #public::Class>::MEMBERS, &[#(#names),*]) };),
            )
        }
    };

    let [place, address, level, checked, guards, proofs] =
        ["place", "address", "level", "checked", "guards", "proofs"].map(local);
    let borrows: Vec<_> = (entries.iter_mut().enumerate())
        .filter_map(|(index, entry)| borrow_now(entry, index, &class, &runtime))
        .collect();
    let fields = entries.iter().filter(|entry| entry.base.is_none());
    let fields =
        fields.map(|Entry { attrs, name, .. }| quote!(#(#attrs)* #name: #runtime::never()));
    let steps = entries.iter().map(|entry| step(entry, &runtime));
    // rustc checks the names in a literal that never runs. The users' expressions stay outside the
    // `unsafe` blocks.
    let constructor = quote! {
        #public::Constructor::<#class, _, _>::new(move |#place| {
            #[allow(unused_imports)]
            use #runtime::Convert as _;
            #order_check
            if false {
                #[allow(clippy::needless_update)]
                let _ = #class { #(#fields,)* __head: #runtime::never(), __tail: #runtime::never(), __align: #runtime::never(), ..#runtime::never() };
            }
            #[allow(unused_variables)]
            let (#address, #level, #checked) = unsafe { #place.start() };
            let (#guards, #proofs) = ((), ());
            #(#steps)*
            ::core::result::Result::Ok(unsafe { #place.finish(#checked, #proofs, #guards) })
        })
    };
    Ok(if borrows.is_empty() { constructor } else { quote!({ #(#borrows)* #constructor }) })
}

/// Evaluates an entry such as `&name` before the closure, which would otherwise take the variable
/// and leave the field dangling.
fn borrow_now(
    Entry { attrs, name, base, value, .. }: &mut Entry,
    index: usize,
    class: &Path,
    runtime: &TokenStream,
) -> Option<TokenStream> {
    fn is_place(expression: &Expr) -> bool {
        match expression {
            Expr::Path(_) => true,
            Expr::Field(it) => is_place(&it.base),
            Expr::Group(it) => is_place(&it.expr),
            Expr::Paren(it) => is_place(&it.expr),
            Expr::Unary(it) => matches!(it.op, UnOp::Deref(_)) && is_place(&it.expr),
            _ => false,
        }
    }
    let tokens = unwrapped(value.clone());
    (base.is_none() && is_punct(tokens.first()?, '&')).then_some(())?;
    let Expr::Reference(borrow) = syn::parse2(tokens.into_iter().collect()).ok()? else {
        return None;
    };
    is_place(&borrow.expr).then_some(())?;
    let (variable, object) = (local(&format!("borrow{index}")), local("object"));
    let borrow = std::mem::replace(value, located(&variable, borrow.span()));
    Some(quote! {
        #(#attrs)* let #variable = #runtime::field_type::<#class, _>(|#object| &#object.#name).coerce(#borrow);
    })
}

/// Builds one member, and adds its guard to the others.
fn step(
    Entry { attrs, name, base, value, is_always_built }: &Entry,
    runtime: &TokenStream,
) -> TokenStream {
    let [place, address, level, member, failure] =
        ["place", "address", "level", "member", "failure"].map(local);
    let [guard, guards, proof, proofs] = ["guard", "guards", "proof", "proofs"].map(local);
    let found = match base {
        Some(base) => quote!(#place.virtual_base::<#base>()),
        None => {
            quote!(#runtime::Member(#runtime::Field(&raw mut (*#address).#name), #level).place())
        }
    };
    let (init, at_name) = (Ident::new("init", name.span()), located(&member, name.span()));
    let mut built = quote!(#at_name.#init(#value));
    if !is_always_built {
        built = quote!(if #member.is_wanted { #built } else { #member.skip() });
    }
    quote! {
        #(#attrs)* let #member = unsafe { #found };
        #(#attrs)* let (#guards, #proofs) = match #built {
            ::core::result::Result::Ok((#guard, #proof)) => ((#guard, #guards), (#proof, #proofs)),
            ::core::result::Result::Err(#failure) => return ::core::result::Result::Err(#failure.convert()),
        };
    }
}
