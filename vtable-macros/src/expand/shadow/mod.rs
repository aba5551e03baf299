//! A `#[shadow]` block.

mod hook;
mod sites;

use crate::{
    errors::Errors,
    model::Model,
    parse::{Kind, Method},
    tokens::{find_ident, last_segment},
};
use hook::Hook;
use proc_macro2::TokenStream;
use quote::quote;
use sites::Shadowed;
use syn::Type;
use vtable_abi::Abi;

/// `model` has the ancestry of the shadowed `class`, and the block of the shadow.
pub fn shadow(model: Model, class: &Type, errors: &mut Errors) -> TokenStream {
    let (Model { public, runtime, block, .. }, shadowed) =
        (&model, Shadowed { model: &model, class });
    let (mut visible, mut hidden, mut sites) = (quote!(), quote!(), Vec::new());
    for method in &block.methods {
        let Method { attrs, vis, head, body, ident, .. } = method;
        let hook = match (method.kind, &method.signature) {
            (Kind::Override, Some(signature)) => Hook::new(&shadowed, method, signature),
            (Kind::New, _) => Err("a shadow adds no slots; write `#[overrides]`".into()),
            _ if body.is_none() => Err(format!("`{ident}` has no body; add one")),
            _ if is_meant_to_override(&shadowed, method) => Err(format!(
                "`{ident}` is a virtual method of the class; add `#[overrides]`, or choose another name"
            )),
            _ => {
                visible.extend(quote!(#(#attrs)* #vis #(#head)* #body));
                continue;
            }
        };
        match hook {
            Ok(hook) => {
                visible.extend(hook.body());
                hidden.extend(hook.items(&mut sites));
            }
            Err(message) => errors.on(ident, message),
        }
    }
    let watch = match model.target.abi {
        Abi::Itanium => quote!(destructor_watch),
        Abi::Microsoft => quote!(scalar_destructor_watch),
    };
    for site in shadowed.destructors() {
        let number = sites.len();
        let function = quote!(#runtime::#watch::<Self, #number> as *const ());
        sites.push(shadowed.describe(site, "drop", &function));
    }
    let (attrs, other_items) = (&block.attrs, &block.other_items);
    let [header, trait_header] =
        [quote!(), quote!(#public::Shadows for)].map(|name| model.impl_for_block(name));
    quote! {
        #(#attrs)* #header { #other_items #visible }
        #[allow(dead_code, deprecated, improper_ctypes_definitions, non_snake_case, non_upper_case_globals, private_interfaces, unreachable_code, unused_mut, unused_parens)]
        #[allow(clippy::all, clippy::pedantic, clippy::restriction)]
        const _: () = {
            #header { #hidden }
            unsafe #trait_header {
                type Class = #class;
                const SITES: &'static [#runtime::Site] = &[#(#sites),*];
            }
        };
    }
}

/// A forgotten attribute would silently leave the object as it is.
fn is_meant_to_override(shadowed: &Shadowed<'_>, method: &Method) -> bool {
    let class = last_segment(shadowed.class);
    let is_class = |name: &_| class.is_some_and(|class| class.ident == *name);
    shadowed.method(&method.name()).is_ok()
        && find_ident(method.head.iter().cloned().collect(), &is_class).is_some()
}
