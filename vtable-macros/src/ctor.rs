//! `ctor!`.

use crate::{
    errors::{Errors, near_name},
    parse::Struct,
    tokens::{as_group, is_ident, is_punct, local, located, name_of, refill},
};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    Attribute, Path, PathArguments,
    parse::{Parse, ParseStream},
    spanned::Spanned,
    token,
};

/// Tells each `ctor!(Self { … })` in a method's body what members the class has. `None` if that
/// changes nothing.
///
/// rustc forgets the grouping of a `macro_rules!` fragment among tokens that were put together anew,
/// so only the groups around such a call are rebuilt, and none that holds a longer fragment.
pub fn supply_members(body: &Group, class: &Struct) -> Option<Group> {
    let mut tokens: Vec<_> = body.stream().into_iter().collect();
    let is_fragment = |token| {
        as_group(token, Delimiter::None)
            .is_some_and(|group| group.stream().into_iter().nth(1).is_some())
    };
    if tokens.iter().any(is_fragment) {
        return None;
    }
    let mut is_changed = false;
    for index in 0..tokens.len() {
        let TokenTree::Group(group) = &tokens[index] else { continue };
        let nested = supply_members(group, class);
        let is_ctor = matches!(&tokens[..index], [.., name, bang] if is_punct(bang, '!') && is_ident(name, "ctor"));
        let supplied =
            is_ctor.then(|| with_members(nested.as_ref().unwrap_or(group), class)).flatten();
        if let Some(replacement) = supplied.or(nested) {
            (tokens[index], is_changed) = (replacement.into(), true);
        }
    }
    is_changed.then(|| refill(body, tokens.into_iter().collect()))
}

fn with_members(arguments: &Group, class: &Struct) -> Option<Group> {
    let [TokenTree::Ident(name), entries] = &arguments.stream().into_iter().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let is_own =
        (name == "Self" || *name == class.ident) && as_group(entries, Delimiter::Brace).is_some();
    // The bare name of a generic class is not a type.
    let name = if class.is_template() { Ident::new("Self", name.span()) } else { name.clone() };
    let members = class.members().map(|member| &member.ident);
    is_own.then(|| refill(arguments, quote!(@members [#(#members)*] #name #entries)))
}

struct Input {
    runtime: TokenTree,
    members: Option<Vec<String>>,
    class: Path,
    entries: Vec<Entry>,
}

struct Entry {
    attrs: Vec<Attribute>,
    name: Ident,
    value: TokenStream,
}

impl Parse for Input {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let runtime = input.parse()?;
        let members = input.peek(token::Bracket).then(|| input.parse::<Group>()).transpose()?;
        let members = members.map(|list| {
            list.stream()
                .into_iter()
                .map(|name| name.to_string().trim_start_matches("r#").into())
                .collect()
        });
        let mut class: Path = syn::parse2(input.parse::<Group>()?.stream())?;
        for segment in &mut class.segments {
            if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                arguments.colon2_token.get_or_insert_default();
            }
        }
        let mut entries = Vec::new();
        while !input.is_empty() {
            let entry;
            syn::braced!(entry in input);
            let (attrs, name): (_, Ident) = (entry.call(Attribute::parse_outer)?, entry.parse()?);
            let value = if entry.is_empty() { name.to_token_stream() } else { entry.parse()? };
            entries.push(Entry { attrs, name, value });
        }
        Ok(Self { runtime, members, class, entries })
    }
}

/// Puts the entries in the order of the members, which each must have one.
fn sort(entries: &mut [Entry], members: &[String], class: &Path) -> syn::Result<()> {
    let mut errors = Errors::default();
    let position =
        |entry: &Entry| members.iter().position(|member| *member == name_of(&entry.name));
    let is_missing = |member: &&str| entries.iter().all(|entry| name_of(&entry.name) != *member);
    let missing: Vec<&str> = members.iter().map(String::as_str).filter(is_missing).collect();
    for unknown in
        entries.iter().filter(|entry| entry.attrs.is_empty() && position(entry).is_none())
    {
        let fix = near_name(&name_of(&unknown.name), missing.iter().copied())
            .map_or("remove this entry".into(), |near| format!("did you mean `{near}`?"));
        errors.on(
            &unknown.name,
            format!("the class has no direct base or field `{}`; {fix}", unknown.name),
        );
    }
    if errors.is_empty() && !missing.is_empty() {
        errors.on(
            class,
            format!(
                "this constructor needs an entry for every base and field; add `{}: …`",
                missing.join(": …`, `")
            ),
        );
    }
    entries.sort_by_cached_key(position);
    errors.into_result()
}

pub fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let Input { runtime: public, members, class, mut entries } = syn::parse2(input)?;
    let runtime = quote!(#public::__private);
    let order_check = match members.map(|members| sort(&mut entries, &members, &class)) {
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
            let names = entries.iter().map(|Entry { attrs, name, .. }| {
                let name = name_of(name);
                quote!(#(#attrs)* #name)
            });
            Some(
                quote_spanned!(class.span()=> const { #runtime::check_entry_order(<#class as #public::Class>::MEMBERS, &[#(#names),*]) };),
            )
        }
    };

    let [place, address, member, guard, guards, failure] =
        ["place", "address", "member", "guard", "guards", "failure"].map(local);
    let attrs: Vec<_> = entries.iter().map(|Entry { attrs, .. }| quote!(#(#attrs)*)).collect();
    let names: Vec<_> = entries.iter().map(|entry| &entry.name).collect();
    let inits = entries.iter().map(|Entry { name, value, .. }| {
        let init = Ident::new("init", name.span());
        let member = located(&member, name.span());
        quote!(#member.#init(#value))
    });
    // The users' expressions stay outside the `unsafe` blocks.
    Ok(quote! {
        #public::Constructor::<#class, _, _>::new(move |#place| {
            #[allow(unused_imports)]
            use #runtime::Convert as _;
            #order_check
            if false {
                let _ = #class {
                    #(#attrs #names: #runtime::never(),)*
                    __head: #runtime::never(),
                    __tail: #runtime::never(),
                    __align: #runtime::never(),
                };
            }
            #[allow(unused_variables)]
            let #address = #place.as_ptr();
            let #guards = ();
            #(
                #attrs let #member = unsafe { #runtime::member(&raw mut (*#address).#names) };
                #attrs let #guards = match #inits {
                    ::core::result::Result::Ok(#guard) => (#guard, #guards),
                    ::core::result::Result::Err(#failure) => return ::core::result::Result::Err(#failure.convert()),
                };
            )*
            ::core::result::Result::Ok(unsafe { #place.finish(#guards) })
        })
    })
}
