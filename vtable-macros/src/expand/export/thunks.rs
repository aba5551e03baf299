//! Itanium's thunks, which a C++ subclass puts in its own tables for what it does not override.
//!
//! Their symbols contain offsets, which only constants know, so they are labels in assembly.

use super::{
    identity::export_pattern,
    lifetime::destructor_member,
    linkage::{assembly, jump, label},
};
use crate::{expand::slots::Filling, interface::Declaration, model::Model};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use vtable_abi::{
    Abi, Os,
    names::{MemberName, Variant, thunk_symbol},
    tables::{Position, Role, Slot},
};

pub fn expand(model: &Model, declarations: &[Declaration<'_>]) -> Option<TokenStream> {
    (model.target.abi == Abi::Itanium).then_some(())?;
    let (mut code, mut operands, mut patterns) = (String::new(), Vec::new(), TokenStream::new());
    let mut exported = Vec::new();
    for (index, table) in model.tables().tables.iter().enumerate().skip(1) {
        for (at, slot) in table.slots.iter().enumerate() {
            let Some(target) = target_symbol(model, declarations, slot) else { continue };
            let function = Filling::own(model, Position { table: index, slot: at })
                .function(model, &model.object());
            let (offset, function) = (model.offset_of(table.subobject), without_cast(function));
            let symbol = thunk_symbol(&target, &format!("{{{}}}", operands.len()));
            code += &label(model, &symbol);
            code += &format!("{} {{{}}}\n", jump(model), operands.len() + 1);
            operands.extend([quote!(const #offset), quote!(sym #function)]);
            if model.target.os != Os::Windows && !exported.contains(&target) {
                patterns.extend(export_pattern(&thunk_symbol(&target, "*")));
                exported.push(target);
            }
        }
    }
    let symbol = format!("__vtable_thunks_{:016x}", model.own().id);
    let function = assembly(&symbol, &format_ident!("__thunks"), quote!(#code, #(#operands),*));
    (!code.is_empty())
        .then(|| quote!(#function #[allow(dead_code)] const __PATTERNS: () = { #patterns };))
}

/// The symbol of the function that a slot leads to, if this class defines it.
fn target_symbol(model: &Model, declarations: &[Declaration<'_>], slot: &Slot) -> Option<String> {
    let method = model.ancestry.method(slot.overrider.class, slot.overrider.method);
    (slot.overrider.subobject == 0 && !method.flags.is_pure).then_some(())?;
    Some(model.member_symbol(match slot.role {
        Role::Method => {
            let declaration = declarations.iter().find(|it| it.index == slot.overrider.method)?;
            declaration.member(declaration.name())
        }
        Role::CompleteDestructor => {
            destructor_member(model, MemberName::Destructor(Variant::Complete))
        }
        _ => destructor_member(model, MemberName::DeletingDestructor),
    }))
}

fn without_cast(address: TokenStream) -> TokenStream {
    match syn::parse2(address.clone()) {
        Ok(syn::Expr::Cast(cast)) => cast.expr.into_token_stream(),
        _ => address,
    }
}
