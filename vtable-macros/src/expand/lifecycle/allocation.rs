//! Where complete objects of the class get their memory.

use crate::{
    model::{Model, Summary},
    parse::{Method, OPERATOR_DELETE, OPERATOR_NEW},
    tokens::{local, located},
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// The items of `impl Class` that choose the allocator.
pub fn class_items(model: &Model) -> TokenStream {
    let runtime = &model.runtime;
    let cpp_heap = is_on_cpp_heap(model).then(|| {
        quote!(
            const CPP_HEAP: bool = true;
        )
    });
    let new = operator(model, OPERATOR_NEW)
        .map(|value| quote!(const OPERATOR_NEW: #runtime::OperatorNew = #value;));
    let delete = operator(model, OPERATOR_DELETE)
        .map(|value| quote!(const OPERATOR_DELETE: #runtime::OperatorDelete = #value;));
    quote!(#cpp_heap #new #delete)
}

/// Whether C++ can name the class or one of its bases.
pub fn is_known_to_cpp(model: &Model) -> bool {
    model.ancestry.summaries().any(|it| it.flags.is_named || it.flags.is_extern)
}

fn is_on_cpp_heap(model: &Model) -> bool {
    if model.target.abi == model.native_abi {
        return is_known_to_cpp(model);
    }
    // Another toolchain's heap is out of reach, so this refuses the classes that always end there.
    let cpp_frees = !model.has_virtual_destructor()
        || model.block.methods.iter().any(Method::is_cpp_constructor);
    model.own().flags.is_extern && !model.is_abstract() && cpp_frees
}

/// The constant for the operator that C++'s name lookup would find, if it would find one.
fn operator(model: &Model, name: &str) -> Option<TokenStream> {
    if let Some(own) = model.block.methods.iter().find(|method| method.name() == name) {
        return adapter(own);
    }
    let declares = |class: &Summary| class.methods.iter().any(|method| method.key == name);
    model.ancestry.summaries().any(declares).then_some(())?;
    let object = model.object();
    let all = (0..object.len()).filter(|&at| declares(&model.ancestry[object[at].class]));
    let is_hidden = |at: usize| all.clone().any(|other| other != at && object.contains(other, at));
    let mut found = all.clone().filter(|&at| !is_hidden(at)).map(|at| (object[at].class, at));
    let (class, subobject) = found.next()?;
    if let Some((other, _)) = found.find(|&(other, _)| other != class) {
        let [own, first, second] = [model.id, class, other].map(|it| &model.ancestry[it].name);
        let message = format!(
            "`{own}` inherits `{name}` from both `{first}` and `{second}`; give it one of its own"
        );
        return Some(located(quote!(::core::panic!(#message)), model.class.ident.span()));
    }
    let (public, base) = (&model.public, model.class_of(subobject));
    let constant = format_ident!("{}", name.to_uppercase());
    Some(quote!(<#base as #public::Class>::#constant))
}

/// Calls the operator with as many arguments as it takes.
fn adapter(method: &Method) -> Option<TokenStream> {
    let (name, taken) = (&method.ident, method.signature.as_ref()?.parameters.len());
    let [memory, size, align] = ["_memory", "_size", "_align"].map(local);
    let closure = if name == OPERATOR_NEW {
        let arguments = &[&size, &align][..taken];
        quote!(|#size, #align| <*mut _>::cast(unsafe { Self::#name(#(#arguments),*) }))
    } else {
        let arguments = &[&size, &align][..taken - 1];
        quote!(|#memory, #size, #align| unsafe { Self::#name(#memory.cast(), #(#arguments),*) })
    };
    Some(quote!(::core::option::Option::Some(#closure)))
}
