//! Finds `self.base.f()` inside the override of `f`. In C++ that spelling would be `Base::f()`;
//! here it is a virtual call, which comes straight back.

use super::Ancestry;
use crate::{
    errors::Errors,
    parse::{Kind, Method, Struct},
    tokens::{as_group, is_ident, is_punct, name_of},
};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use std::collections::HashSet;

pub fn check(methods: &[Method], class: &Struct, ancestry: &Ancestry, errors: &mut Errors) {
    let mut base_fields: HashSet<String> = ancestry
        .summaries()
        .flat_map(|class| &class.bases)
        .map(|base| base.field.clone())
        .collect();
    base_fields.extend(class.bases.iter().map(|base| name_of(&base.ident)));
    for field in &class.fields {
        base_fields.remove(&name_of(&field.ident));
    }
    for method in methods.iter().filter(|method| method.kind == Kind::Override) {
        if let Some(body) = &method.body {
            Finder { method: &method.ident, base_fields: &base_fields, errors }
                .scan(body.stream(), false);
        }
    }
}

struct Finder<'a> {
    method: &'a Ident,
    base_fields: &'a HashSet<String>,
    errors: &'a mut Errors,
}

impl Finder<'_> {
    fn scan(&mut self, stream: TokenStream, is_direct: bool) {
        let tokens: Vec<_> = stream.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => {
                    let is_direct = matches!(&tokens[..index], [.., name, bang] if is_punct(bang, '!') && is_ident(name, "direct"));
                    self.scan(group.stream(), is_direct);
                }
                TokenTree::Ident(ident) if !is_direct && ident == "self" => {
                    self.check_call(&tokens[index + 1..])
                }
                _ => {}
            }
        }
    }

    fn check_call(&mut self, mut after_self: &[TokenTree]) {
        let mut path = String::from("self");
        while let [dot, TokenTree::Ident(name), rest @ ..] = after_self
            && is_punct(dot, '.')
        {
            if rest.first().is_some_and(|next| as_group(next, Delimiter::Parenthesis).is_some()) {
                if name == self.method && path != "self" {
                    let message = format!(
                        "this is a virtual call, so `{name}` calls itself; write `direct!({path}.{name}(…))` for the base's body, or `self.{name}(…)` to recurse"
                    );
                    self.errors.on(name, message);
                }
                return;
            } else if !self.base_fields.contains(&name_of(name)) {
                return;
            }
            path = format!("{path}.{name}");
            after_self = rest;
        }
    }
}
