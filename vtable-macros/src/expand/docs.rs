//! What rustdoc says of a class beyond the user's own text.

use crate::{
    model::Model,
    parse::{Member, Struct},
    tokens::{last_segment, name_of},
};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, ExprLit, Lit, Visibility};

/// A section that lists the bases, to follow the struct's text.
pub fn bases(class: &Struct) -> Option<TokenStream> {
    class.bases.first()?;
    let bases = class.bases.iter().map(|Member { ident, ty, is_virtual, .. }| {
        let base = last_segment(ty).map(|last| name_of(&last.ident)).unwrap_or_default();
        let kind = if *is_virtual { "virtual, " } else { "" };
        format!("- `{base}` ({kind}field `{}`)", name_of(ident))
    });
    let lines = [String::new(), "# Bases".into()].into_iter().chain(bases);
    beside(&class.attrs, &class.vis, || lines.collect())
}

/// What kind of virtual method it is, to precede the method's text.
pub fn virtual_method(model: &Model, index: usize) -> Option<TokenStream> {
    let (method, resolved) = (&model.block.methods[index], &model.resolved[index]);
    beside(&method.attrs, &method.vis, || {
        let flags = resolved.summary.flags;
        let mut note = match (flags.is_pure, flags.is_final) {
            (true, _) => "Pure virtual",
            (false, true) => "Virtual and final",
            (false, false) => "Virtual",
        }
        .to_owned();
        let mut overridden: Vec<_> = (resolved.overridden.iter())
            .map(|&((base, inner), _)| {
                let class = model.ancestry.hierarchy.object(model.bases[base].1)[inner].class;
                format!("`{}::{}`", model.ancestry[class].rust_name, method.name())
            })
            .collect();
        overridden.sort();
        overridden.dedup();
        if !overridden.is_empty() {
            note += &format!("; overrides {}", overridden.join(", "));
        }
        vec![format!("*{note}.*")]
    })
}

/// An attribute that only rustdoc sees, so that `missing_docs` still judges the user's text.
fn beside(
    attrs: &[Attribute],
    vis: &Visibility,
    lines: impl FnOnce() -> Vec<String>,
) -> Option<TokenStream> {
    let texts: Vec<_> = attrs.iter().filter_map(doc_text).collect();
    if texts.is_empty() && matches!(vis, Visibility::Inherited) {
        return None;
    }
    // rustdoc removes only the indentation that all lines share, and takes the rest for code.
    let written = texts.iter().flat_map(|text| text.lines()).filter(|it| !it.trim().is_empty());
    let indent = " ".repeat(written.map(|it| it.len() - it.trim_start().len()).min().unwrap_or(0));
    let lines = lines().into_iter().map(|line| format!("{indent}{line}"));
    Some(quote!(#[cfg_attr(doc, #(doc = #lines),*)]))
}

fn doc_text(attribute: &Attribute) -> Option<String> {
    let pair = attribute.meta.require_name_value().ok().filter(|it| it.path.is_ident("doc"))?;
    match &pair.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}
