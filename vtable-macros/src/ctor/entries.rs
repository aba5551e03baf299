//! The entries of a `ctor!`, and their order.

use crate::{
    errors::{Errors, near_name},
    tokens::name_of,
};
use proc_macro2::{Group, Ident, TokenStream};
use quote::ToTokens;
use syn::{
    Attribute, LitStr, Path, Token,
    ext::IdentExt,
    parse::{Parse, ParseStream},
    token,
};

pub struct Entry {
    pub attrs: Vec<Attribute>,
    /// The field, or the keyword `virtual`.
    pub name: Ident,
    /// The class that follows `virtual`.
    pub base: Option<Path>,
    pub value: TokenStream,
    /// Whether the class is known to build it at every level.
    pub is_always_built: bool,
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let entry;
        syn::braced!(entry in input);
        let (attrs, name) = (entry.call(Attribute::parse_outer)?, Ident::parse_any(&entry)?);
        let base = entry.parse::<Group>()?.stream();
        if (name == "virtual") == base.is_empty() || (!base.is_empty() && entry.is_empty()) {
            let message =
                "write `field: value`, or `virtual Class: constructor` for a virtual base";
            return Err(syn::Error::new(name.span(), message));
        }
        if name_of(&name).starts_with("__gap") {
            return Err(syn::Error::new(name.span(), "this field is padding; remove the entry"));
        }
        let base = (!base.is_empty()).then(|| syn::parse2(base)).transpose()?;
        let value = if entry.is_empty() { name.to_token_stream() } else { entry.parse()? };
        Ok(Self { attrs, name, base, value, is_always_built: false })
    }
}

/// What a class needs entries for, in the order of construction.
pub struct Members {
    /// An abstract class never builds its virtual bases.
    may_omit_virtual_bases: bool,
    list: Vec<Member>,
}

struct Member {
    /// An indirect virtual base has none.
    field: Option<String>,
    /// The Rust name of its class, if it is a virtual base.
    virtual_class: Option<String>,
}

impl Parse for Members {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let members;
        syn::bracketed!(members in input);
        let may_omit_virtual_bases = members.parse::<Option<Token![?]>>()?.is_some();
        let mut list = Vec::new();
        while !members.is_empty() {
            let (virtual_class, field) = if members.peek(token::Paren) {
                let base;
                syn::parenthesized!(base in members);
                (Some(base.parse::<LitStr>()?.value()), base.parse::<Option<Ident>>()?)
            } else {
                (None, Some(members.parse()?))
            };
            list.push(Member { field: field.as_ref().map(name_of), virtual_class });
        }
        Ok(Self { may_omit_virtual_bases, list })
    }
}

impl Member {
    fn is_named_by(&self, entry: &Entry) -> bool {
        match entry.base.as_ref().and_then(|base| base.segments.last()) {
            Some(class) => self.virtual_class == Some(name_of(&class.ident)),
            None => self.field == Some(name_of(&entry.name)),
        }
    }

    fn spelling(&self) -> String {
        let indirect = || format!("virtual {}", self.virtual_class.as_deref().unwrap_or_default());
        self.field.clone().unwrap_or_else(indirect)
    }
}

/// Puts the entries in the order of the members, which each must have one.
pub fn sort(entries: &mut Vec<Entry>, members: &Members, class: &Path) -> syn::Result<()> {
    let list = &members.list;
    let mut is_free = vec![true; list.len()];
    let mut take = |entry: &Entry, fits: &dyn Fn(&Member) -> bool| {
        // One field may have an entry for each `cfg`.
        let may_repeat = entry.base.is_none() || !entry.attrs.is_empty();
        let fitting = || (0..list.len()).filter(|&at| fits(&list[at]));
        let at = fitting().find(|&at| is_free[at]).or_else(|| fitting().find(|_| may_repeat))?;
        is_free[at] = false;
        Some(at)
    };
    let mut places: Vec<_> =
        entries.iter().map(|it| take(it, &|member| member.is_named_by(it))).collect();
    // A renamed class takes the next free place. Its type is checked later.
    for (entry, place) in entries.iter().zip(&mut places).filter(|(it, _)| it.base.is_some()) {
        *place = place.or_else(|| take(entry, &|member| member.virtual_class.is_some()));
    }

    let is_needed =
        |member: &Member| member.virtual_class.is_none() || !members.may_omit_virtual_bases;
    let missing =
        list.iter().zip(is_free).filter(|(member, is_free)| *is_free && is_needed(member));
    let missing: Vec<String> = missing.map(|(member, _)| member.spelling()).collect();
    let mut errors = Errors::default();
    for (unknown, _) in
        entries.iter().zip(&places).filter(|(it, at)| it.attrs.is_empty() && at.is_none())
    {
        if let Some(base) = &unknown.base {
            errors.on(
                base,
                "the class has no such virtual base, or another entry builds it; remove this entry",
            );
            continue;
        }
        let fix = near_name(&name_of(&unknown.name), missing.iter().map(String::as_str))
            .map_or("remove this entry".into(), |near| format!("did you mean `{near}`?"));
        errors.on(
            &unknown.name,
            format!("the class has no direct base or field `{}`; {fix}", unknown.name),
        );
    }
    if errors.is_empty() && !missing.is_empty() {
        let missing = missing.join(": …`, `");
        errors.on(
            class,
            format!("this constructor needs an entry for every base and field; add `{missing}: …`"),
        );
    }

    let mut placed: Vec<_> = places.into_iter().zip(entries.drain(..)).collect();
    placed.sort_by_key(|(place, _)| *place);
    entries.extend(placed.into_iter().map(|(place, entry)| Entry {
        is_always_built: place.is_some_and(|at| list[at].virtual_class.is_none()),
        ..entry
    }));
    errors.into_result()
}

/// Without the members, only this much is certain: no indirect virtual base is built last.
pub fn move_virtual_bases_first(entries: &mut [Entry]) {
    let trailing = entries.iter().rev().take_while(|entry| entry.base.is_some()).count();
    entries.rotate_right(trailing);
}
