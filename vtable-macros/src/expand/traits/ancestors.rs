//! The traits by which generic code finds the bases of a class.

use crate::{
    expand::{methods::virtuals::hidden_name, subobjects::path_to},
    model::{Model, Summary, inherited_methods},
    parse::Member,
    tokens::located,
};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use vtable_abi::{Abi, ClassId, DESTRUCTOR};

/// Names each direct and virtual base, and allows upcasts to the classes that occur once.
pub fn expand(model: &Model) -> TokenStream {
    let (object, asker, mut impls) = (model.object(), quote!(__Any), TokenStream::new());
    let direct = model.bases.iter().map(|(Member { ty, .. }, _)| ty.to_token_stream());
    let shared = (model.tables().virtual_bases.iter())
        .map(|base| model.follow(quote!(Self), path_to(&object, 0, base.subobject), &asker));
    for (index, ty) in direct.chain(shared).enumerate() {
        let header = model.impl_with_any(model.base_at(&asker, index));
        impls.extend(quote!(#[doc(hidden)] unsafe #header { type Class = #ty; }));
    }
    let occurrences = object.occurrences();
    let unique = object.iter().enumerate().filter(|(_, it)| occurrences[it.class] == 1);
    impls.extend(unique.map(|(subobject, it)| base_impl(model, "Contains", subobject, it.class)));
    impls.extend(virtual_bases(model));
    impls
}

impl Model {
    /// `impl Trait for Class`, with a further type parameter `__Any`.
    fn impl_with_any(&self, name: TokenStream) -> TokenStream {
        let (own, generics) = (self.struct_type(), &self.class.generics);
        let (with_any, bounds) = if generics.params.is_empty() {
            (quote!(<__Any>), &generics.where_clause)
        } else {
            let mut with_any = generics.clone();
            with_any.params.push(syn::parse_quote!(__Any));
            (with_any.split_for_impl().0.into_token_stream(), &generics.where_clause)
        };
        quote!(impl #with_any #name for #own #bounds)
    }
}

/// Names each virtual base for `ctor!`, and checks what the macros could only assume of them.
fn virtual_bases(model: &Model) -> Option<TokenStream> {
    model.has_virtual_bases().then_some(())?;
    let (runtime, object) = (&model.runtime, model.object());
    let impls = model
        .tables()
        .virtual_bases
        .iter()
        .map(|base| base_impl(model, "HasVirtual", base.subobject, base.class));

    // Instances of a generic class are told apart by how their arguments are spelt.
    let edges =
        (0..object.len()).flat_map(|at| object.bases(at).enumerate().map(move |it| (at, it)));
    let is_doubtful = |base: usize| {
        object.is_virtual(base) && model.ancestry[object[base].class].flags.is_generic
    };
    let same_types = edges.filter(|&(_, (_, base))| is_doubtful(base)).map(|(at, (index, base))| {
        let (owner, base) = (model.class_of(at), model.class_of(base));
        let check = quote!(#runtime::same_virtual_base(::core::marker::PhantomData::<*mut #base>, ::core::marker::PhantomData::<*mut <#owner as #runtime::BaseAt<Self, #index>>::Class>););
        located(check, model.class.ident.span())
    });

    // Methods of one Rust name share a vcall offset, which C++ gives to those of one signature.
    let mut same_signatures = TokenStream::new();
    let direct = model.bases.iter().enumerate().filter(|_| model.target.abi == Abi::Itanium);
    for (position, (member, class)) in direct.filter(|(_, (member, _))| member.is_virtual) {
        let own_part = model.ancestry.hierarchy.nonvirtual_count(*class);
        for (key, paths) in inherited_methods(&model.ancestry, &[*class]) {
            let firsts = paths.iter().filter_map(|path| path.declarations.last());
            let mut firsts = firsts.filter(|((_, at), _)| key != DESTRUCTOR && *at < own_part);
            let Some(&((_, first), result)) = firsts.next() else { continue };
            for &((_, other), _) in firsts.filter(|(_, other)| *other == result) {
                let ([first, other], name) = (
                    [first, other].map(|at| model.class_within(position, at)),
                    hidden_name("signature", key),
                );
                same_signatures.extend(located(
                    quote!(<#first>::#name.shares_offset_with(<#other>::#name);),
                    member.ty.span(),
                ));
            }
        }
    }
    let header = model.impl_for_block(quote!());
    Some(quote! {
        #(#impls)*
        #header {
            #[allow(dead_code)]
            const __VIRTUAL_BASES: () = { #(#same_types)* #same_signatures };
        }
    })
}

/// Implements a trait that takes a base's key and type, and gives its subobject.
fn base_impl(model: &Model, name: &str, subobject: usize, class: ClassId) -> TokenStream {
    let (runtime, name, Summary { id, flags, .. }) =
        (&model.runtime, format_ident!("{name}"), &model.ancestry[class]);
    let header = if flags.is_generic {
        let class = model.class_of(subobject);
        model.impl_for_struct(quote!(#runtime::#name<#runtime::Key<#id>, #class> for))
    } else {
        model.impl_with_any(quote!(#runtime::#name<#runtime::Key<#id>, __Any>))
    };
    quote!(#[doc(hidden)] unsafe #header { const SUBOBJECT: usize = #subobject; })
}
