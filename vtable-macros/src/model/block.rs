//! Fits the `#[methods]` block to its struct, and repairs it after mistakes.

use super::Resolved;
use crate::{
    direct,
    errors::Errors,
    parse::{Impl, Method, Request, Struct},
    tokens::{display, is_ident, last_segment},
};
use quote::quote;
use syn::{GenericParam, PathArguments};

pub fn accept(request: &Request, class: &Struct, errors: &mut Errors) -> Option<Impl> {
    let (name, empty) = (&class.ident, class.empty_block());
    if request.methods.is_empty() {
        let (generics, arguments, _) = class.generics.split_for_impl();
        let header = format!("impl{} {name}{}", display(generics), display(arguments));
        errors.on(name, format!("every class needs one `#[methods]` block; add `#[methods] {header} {{}}` to this module"));
    }
    let item = if request.methods.is_empty() { &empty } else { &request.methods };
    let mut block = Impl::parse(item.clone(), errors)?;

    let is_bare = last_segment(&block.self_type)
        .is_some_and(|last| matches!(last.arguments, PathArguments::None));
    if is_bare && class.generics.params.iter().any(|parameter| !has_default(parameter)) {
        let Impl { generics, self_type, .. } = Impl::parse_header(empty).ok()?;
        let header = format!("impl{} {}", display(&generics), display(&self_type));
        errors.on(&block.self_type, format!("`{name}` has parameters; write `{header}`"));
        (block.generics, block.self_type) = (generics, self_type);
    }
    if let Some(fields) = &class.tuple_fields {
        errors.on(
            fields,
            format!("a class's fields need names; write `struct {name} {{ name: Type }}`"),
        );
        stub_bodies(&mut block, errors);
    }
    Some(block)
}

fn has_default(parameter: &GenericParam) -> bool {
    match parameter {
        GenericParam::Type(parameter) => parameter.default.is_some(),
        GenericParam::Const(parameter) => parameter.default.is_some(),
        GenericParam::Lifetime(_) => false,
    }
}

/// For a class that lacks members which its bodies may mention.
pub fn stub_bodies(block: &mut Impl, errors: &Errors) {
    for method in block.methods.iter_mut().filter(|method| method.body.is_some()) {
        method.stub_body(errors);
    }
}

/// Gives `direct!` something to call for each method that should have been virtual.
pub fn add_direct_stubs(block: &mut Impl, resolved: &[Resolved], errors: &Errors) {
    for (method, _) in block.methods.iter().zip(resolved).filter(|(_, found)| found.lacks_slot) {
        let Method { vis, head, ident, .. } = method;
        let name_at = head.iter().position(|token| is_ident(token, "fn")).map_or(0, |at| at + 1);
        let (before, after) = (&head[..name_at], &head[name_at + 1..]);
        let (name, error) = (direct::body_name(ident), errors.echo());
        block.other_items.extend(quote! {
            #[allow(dead_code, unused_variables)]
            #vis #(#before)* #name #(#after)* { #error }
        });
    }
}
